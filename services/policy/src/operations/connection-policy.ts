import { CONNECTIONS, toolId } from '@toolgate/contracts/connector';
import { found, ToolgateError } from '@toolgate/contracts/errors';
import { applyPatch, type OutputOf, type Patch } from '@toolgate/contracts/operation';
import {
  CONNECTION_POLICIES,
  ConnectionPolicy,
  forgetConnection,
  getConnectionPolicy,
  TOOL_SETTINGS,
  updateConnectionPolicy,
} from '@toolgate/contracts/policy';
import type { Caller } from '@toolgate/contracts/primitives';
import { recordOfId, type Change, type ServiceContext } from '@toolgate/service';
import { limitsOf } from '../rulebook/internal-connections';
import type { Rulebook } from '../rulebook/rulebook';
import { assertNamesExist } from './references';

function assertMayAllowPersonalData(caller: Caller, hasConfirmed: boolean | undefined): void {
  if (caller.role !== 'owner') {
    throw new ToolgateError('forbidden', { why: 'Only an owner can allow personal data.' });
  }
  if (!hasConfirmed) {
    throw new ToolgateError('invalid_request', {
      why: 'Allowing personal data needs your confirmation.',
      next_step:
        'Check that the vendor’s terms and data processing agreement cover it, and that the data ' +
        'may be stored abroad. Then send confirm_terms: true.',
    });
  }
}

/** Its person may narrow a personal connection, and never lift what protects the workspace. */
function assertFitsPersonal({ allow_personal_data, limits }: Patch<ConnectionPolicy>): void {
  if (!allow_personal_data && limits === undefined) return;
  const why = 'A personal connection is never sent personal data, and keeps the usual limits.';
  throw new ToolgateError('forbidden', { why, next_step: 'Ask an admin for a shared one.' });
}

export function noteConsent(change: Change, workspace: string, connection: string): void {
  change.note(workspace, { action: 'personal_data.allowed', target: connection });
}

export async function removeSettingsOf(
  change: Change,
  workspace: string,
  connection: string,
): Promise<void> {
  for (const id of (await change.list(TOOL_SETTINGS, workspace, toolId(connection, ''))).keys()) {
    await change.set(TOOL_SETTINGS, { workspace, id }, undefined);
  }
  await change.set(CONNECTION_POLICIES, { workspace, id: connection }, undefined);
}

export function serveConnectionPolicy(context: ServiceContext, rulebook: Rulebook): void {
  const { models, records } = context;

  function toView(
    workspace: string,
    id: string,
    policy: ConnectionPolicy,
  ): OutputOf<typeof getConnectionPolicy> {
    const limits = limitsOf(models.get(CONNECTIONS, workspace, id), policy.limits);
    return { ...policy, limits, locked: rulebook.of(workspace).planLockReasonOf(id) };
  }

  context.versions.define(getConnectionPolicy, recordOfId(CONNECTION_POLICIES));
  context.serve(getConnectionPolicy, ({ id }, { workspace }) => {
    found(models.get(CONNECTIONS, workspace, id), `connection "${id}"`);
    return toView(workspace, id, rulebook.of(workspace).policyOf(id));
  });

  context.serve(updateConnectionPolicy, async ({ id, confirm_terms, ...patch }, caller) => {
    const { workspace } = caller;
    const connection = found(models.get(CONNECTIONS, workspace, id), `connection "${id}"`);
    if (connection.personal_to !== undefined) assertFitsPersonal(patch);
    assertNamesExist(models, workspace, patch);
    const policy = await records.change(caller, async (change) => {
      const before = await change.get(CONNECTION_POLICIES, workspace, id);
      const after = applyPatch(ConnectionPolicy, before, patch);
      if (after.allow_personal_data && !before?.allow_personal_data) {
        assertMayAllowPersonalData(caller, confirm_terms);
        noteConsent(change, workspace, id);
      }
      await change.set(CONNECTION_POLICIES, { workspace, id }, after);
      return after;
    });
    return toView(workspace, id, policy);
  });

  context.serve(forgetConnection, async ({ id }, caller) => {
    await records.change(caller, (change) => removeSettingsOf(change, caller.workspace, id));
    return {};
  });
}
