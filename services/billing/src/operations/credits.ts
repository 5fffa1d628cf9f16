import { newId } from '@toolgate/bus';
import {
  BILLING_SETTINGS,
  BillingSettings,
  getBillingSettings,
  grantCredits,
  MONID,
  updateBillingSettings,
} from '@toolgate/contracts/billing';
import { applyPart } from '@toolgate/contracts/config';
import { found, ToolgateError } from '@toolgate/contracts/errors';
import { applyPatch } from '@toolgate/contracts/operation';
import { toMicros, type Caller } from '@toolgate/contracts/primitives';
import { AGENTS } from '@toolgate/contracts/workspace';
import { applyFileRecords, type ServiceContext } from '@toolgate/service';
import { idIn } from '../ledger/documents';
import type { Ledger } from '../ledger/ledger';
import { settingsOf } from '../settings';
import { spendOf } from './spend';

/** The reference of the opening credits. It is no valid id, so an owner's cannot clash with it. */
const OPENING = '(opening)';

export function serveCredits(context: ServiceContext, ledger: Ledger): void {
  const { bus, models, records, serve } = context;
  const grantIdOf = (workspace: string, reference: string): string =>
    idIn(workspace, `grant ${reference}`);

  async function grantedUnder(workspace: string, reference: string): Promise<number | undefined> {
    const entry = await ledger.collections.entries.findOne({
      _id: grantIdOf(workspace, reference),
    });
    return entry?.micros;
  }

  async function grant(caller: Caller, reference: string, micros: number): Promise<void> {
    const { workspace, kind, id: by } = caller;
    const id = grantIdOf(workspace, reference);
    await ledger.move(workspace, { kind: 'grant', id, micros, by });
    if ((await grantedUnder(workspace, reference)) !== micros) {
      const why = 'This reference was used for a grant of another amount.';
      throw new ToolgateError('conflict', { why, next_step: 'Use a new reference.' });
    }
    const note = { id, workspace, at: Date.now(), actor: { kind, id: by }, target: reference };
    await bus.calls.publish({
      event: { type: 'noted', action: 'credits.granted', ...note },
      body: JSON.stringify({ after: { granted_micros: micros } }),
    });
  }

  serve(grantCredits, async ({ amount_usd, reference = newId('grant') }, caller) => {
    await grant(caller, reference, toMicros(amount_usd));
    return spendOf(context, ledger, caller.workspace);
  });

  context.versions.define(getBillingSettings, (_, source) =>
    source.records.get(BILLING_SETTINGS, source.caller.workspace, MONID),
  );

  serve(getBillingSettings, (_, { workspace }) => settingsOf(models, workspace));

  serve(updateBillingSettings, (patch, caller) => {
    const { workspace } = caller;
    for (const [agent, budget] of Object.entries(patch.agent_budgets_usd ?? {})) {
      if (budget !== null) found(models.get(AGENTS, workspace, agent), `agent "${agent}"`);
    }
    return records.change(caller, async (change) => {
      const stored = await change.get(BILLING_SETTINGS, workspace, MONID);
      const settings = applyPatch(BillingSettings, stored, patch);
      await change.set(BILLING_SETTINGS, { workspace, id: MONID }, settings);
      return settings;
    });
  });

  serve(applyPart.billing, async ({ config: { monid } }, caller) => {
    const { workspace } = caller;
    const entries = new Map(monid ? [[MONID, BillingSettings.strip().parse(monid)]] : []);
    const differences = await records.change(caller, (change) =>
      applyFileRecords(change, BILLING_SETTINGS, workspace, entries),
    );
    const opening = toMicros(monid?.opening_credits_usd ?? 0);
    const isDue = opening > 0 && (await grantedUnder(workspace, OPENING)) === undefined;
    if (isDue) await grant(caller, OPENING, opening);
    return { changes: differences.length + Number(isDue) };
  });
}
