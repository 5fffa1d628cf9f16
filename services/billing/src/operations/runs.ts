import { getRun, listRuns, MONID, quoteCall } from '@toolgate/contracts/billing';
import { mayCollect, predates, type FinalStatus } from '@toolgate/contracts/calls';
import { CONNECTIONS } from '@toolgate/contracts/connector';
import { found } from '@toolgate/contracts/errors';
import { parseExact, stringifyExact, type JsonObject } from '@toolgate/contracts/json';
import { toPage } from '@toolgate/contracts/operation';
import type { Caller } from '@toolgate/contracts/primitives';
import { assertAgentIsOn, type ServiceContext } from '@toolgate/service';
import type { KeptResults } from '../calls/kept-results';
import { costOf } from '../calls/settlement';
import { idIn, type Reservation } from '../ledger/documents';
import type { Ledger } from '../ledger/ledger';
import type { Pricer } from '../price/pricer';

function isOpenTo(caller: Caller, run: Reservation): boolean {
  return mayCollect(caller, { ...run, received_at: run.at }) && !predates(run.at, caller);
}

/** Serves what agents ask of billing: prices ahead of a call, and their results after it. */
export function serveRuns(
  { models, serve }: ServiceContext,
  { ledger, pricer, results }: { ledger: Ledger; pricer: Pricer; results: KeptResults },
): void {
  const { reservations } = ledger.collections;

  serve(quoteCall, async ({ agent, endpoint_id: endpoint, arguments: given }, { workspace }) => {
    // Read back from text, as a real call's arguments are.
    const args = parseExact(stringifyExact(given)) as JsonObject;
    const quote = await pricer.quote(workspace, endpoint, args);
    const spender = { workspace, agent, endpoint, at: Date.now() };
    return {
      cost: quote.micros === undefined ? undefined : { quoted_micros: quote.micros },
      error: quote.error ?? (await ledger.whyCannotReserve(spender, quote.micros)),
    };
  });

  serve(listRuns, async ({ limit, cursor = '~' }, caller) => {
    const { workspace, id: agent } = caller;
    assertAgentIsOn(models, workspace, agent);
    const earlier = { $lt: idIn(workspace, cursor) };
    const runs = await reservations
      .find({ workspace, agent, _id: earlier, kept: { $exists: true } })
      .sort({ _id: -1 })
      .limit(limit + 1)
      .toArray();
    const { items, next_cursor } = toPage(runs, limit, ({ call_id }) => call_id);
    const open = items.filter((run) => isOpenTo(caller, run));
    const shown = open.map((run) => ({
      call_id: run.call_id,
      tool: run.tool,
      status: run.kept?.status as FinalStatus,
      at: new Date(run.at).toISOString(),
      note: run.note ?? 'The arguments are no longer kept.',
      cost: costOf(run),
    }));
    return { items: shown, next_cursor };
  });

  serve(getRun, async ({ call_id }, caller) => {
    const { workspace, id: agent } = caller;
    assertAgentIsOn(models, workspace, agent);
    const what = `kept result of "${call_id}"`;
    const stored = await reservations.findOne({ _id: idIn(workspace, call_id), agent });
    const run = found(stored && isOpenTo(caller, stored) ? stored : undefined, what);
    const badge = models.get(CONNECTIONS, workspace, MONID)?.badge ?? 'not_verified';
    return {
      id: call_id,
      tool: run.tool,
      ...found(run.kept, what),
      result: parseExact(found(await results.read(workspace, call_id), what)) as JsonObject,
      source: { connection: MONID, badge },
      cost: costOf(run),
    };
  });
}
