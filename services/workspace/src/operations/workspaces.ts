import { found, ToolgateError } from '@toolgate/contracts/errors';
import { applyPatch, pageThrough } from '@toolgate/contracts/operation';
import { DEPLOYMENT } from '@toolgate/contracts/primitives';
import {
  createWorkspace,
  deleteWorkspace,
  ERASURES,
  getAnyWorkspace,
  getWorkspace,
  listWorkspaces,
  PEOPLE,
  reissueOwnerToken,
  setWorkspacePlan,
  updateWorkspace,
  Workspace,
  WORKSPACES,
  type Person,
} from '@toolgate/contracts/workspace';
import type { Change, ServiceContext } from '@toolgate/service';
import { tokensOf } from '../credential/tokens';
import {
  changeWorkspace,
  mustGet,
  refuseDeletedWorkspace,
  refuseTakenId,
  WORKSPACE_KINDS,
  type Place,
} from '../records';
import { requireOffered } from '../rules/references';
import { ownersAmong, refuseIdOfOtherRole, requireOwner } from '../rules/roles';
import { updateAccount } from '../sign-in/account';
import { issueLink } from '../sign-in/links';
import { announceReset, endPersonalAccess } from '../sign-in/resets';
import { readOffers } from './offers';
import { noteStops } from './stops';

const placeOf = (id: string): Place => ({ workspace: id, id });

function pickOwner(owners: Person[], wanted: string | undefined): Person {
  if (wanted !== undefined) {
    const named = owners.find(({ id }) => id === wanted);
    return found(named, `owner "${wanted}" in this workspace`);
  }
  if (owners.length <= 1) return found(owners[0], 'owner in this workspace');
  throw new ToolgateError('invalid_request', {
    why: `The workspace has several owners: ${owners.map(({ id }) => id).join(', ')}.`,
    next_step: 'Name one of them in "person".',
  });
}

/** Each service erases its own part when it sees the tombstone, however much later that is. */
export async function eraseWorkspace(change: Change, workspace: string): Promise<void> {
  for (const kind of WORKSPACE_KINDS) {
    for (const id of (await change.list(kind, workspace)).keys()) {
      await change.set(kind, { workspace, id }, undefined, false);
    }
  }
  const tombstone = { workspace, at: new Date().toISOString() };
  await change.set(ERASURES, { workspace: DEPLOYMENT, id: workspace }, tombstone, false);
  change.note(DEPLOYMENT, { action: 'workspace.deleted', target: workspace });
}

export function serveOwnWorkspace(context: ServiceContext): void {
  const { serve, records } = context;

  serve(getWorkspace, (_, caller) => mustGet(records, WORKSPACES, placeOf(caller.workspace)));

  serve(updateWorkspace, (patch, caller) =>
    records.change(caller, async (change) => {
      const place = placeOf(caller.workspace);
      const before = await mustGet(change, WORKSPACES, place);
      const after = applyPatch(Workspace, before, patch);
      if (before.email.hold && !after.email.hold) {
        requireOwner(caller, 'switch the e-mail hold off');
      }
      await change.set(WORKSPACES, place, after);
      await noteStops(change);
      return after;
    }),
  );
}

/** The operations on any workspace, which are the operator’s. */
export function serveWorkspaces(context: ServiceContext): void {
  const { serve, records } = context;
  const { publicUrl } = context.settings;

  serve(listWorkspaces, async (paging) => {
    const workspaces = (await records.listEverywhere(WORKSPACES)).map(({ value }) => value);
    return pageThrough(workspaces, paging, ({ id }) => id);
  });

  serve(getAnyWorkspace, ({ id }) => mustGet(records, WORKSPACES, placeOf(id)));

  serve(createWorkspace, ({ owner: named, ...workspace }, caller) =>
    records.change(caller, async (change) => {
      const { id } = workspace;
      const owner: Person = { ...named, role: 'owner' };
      refuseIdOfOtherRole(owner);
      await refuseDeletedWorkspace(change, id);
      await refuseTakenId(change, WORKSPACES, placeOf(id));
      requireOffered(workspace, await readOffers(change));

      change.note(DEPLOYMENT, { action: 'workspace.created', target: id });
      await change.set(WORKSPACES, placeOf(id), workspace);
      await change.set(PEOPLE, { workspace: id, id: owner.id }, owner);
      const token = await (await tokensOf(change, id, owner.id)).issue({ source: 'api' });
      const link = await issueLink(change, { workspace: id, id: owner.id }, { publicUrl });
      return { workspace, token, link };
    }),
  );

  serve(setWorkspacePlan, ({ id, ...patch }, caller) =>
    records.change(caller, async (change) => {
      const after = applyPatch(Workspace, await mustGet(change, WORKSPACES, placeOf(id)), patch);
      requireOffered(after, await readOffers(change));
      await change.set(WORKSPACES, placeOf(id), after);
      return after;
    }),
  );

  serve(reissueOwnerToken, async ({ id: workspace, person }, operator) => {
    const caller = { ...operator, workspace };
    const reason = { by: operator.id, cause: 'token' as const };
    const { owner, token, link } = await changeWorkspace(context, caller, async (change) => {
      const owner = pickOwner(ownersAmong(await change.list(PEOPLE, workspace)), person);
      const place = { workspace, id: owner.id };
      await endPersonalAccess(change, place, reason);
      // Closes any open reset, or using the link would finish it and so revoke this token.
      await updateAccount(change, place, { new_email: undefined });
      const tokens = await tokensOf(change, workspace, owner.id);
      await tokens.revoke();
      const token = await tokens.issue({ source: 'api' });
      return { owner, token, link: await issueLink(change, place, { publicUrl }) };
    });
    await announceReset(context, { workspace, id: owner.id }, { ...reason, email: owner.email });
    return { ...token, link };
  });

  serve(deleteWorkspace, async ({ id }, operator) => {
    await changeWorkspace(context, { ...operator, workspace: id }, eraseWorkspace);
    return {};
  });
}
