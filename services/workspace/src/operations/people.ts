import {
  applyPatch,
  createPerson,
  FORMER_PEOPLE,
  getMe,
  getPerson,
  listPeople,
  pageThrough,
  PEOPLE,
  Person,
  reissueToken,
  removePerson,
  updatePerson,
} from '@toolgate/contracts';
import type { Change, ServiceContext } from '@toolgate/service';
import { retirePersonId } from '../credential/consents';
import { replaceToken, revokeOnPromotion, tokensOf } from '../credential/tokens';
import { changeWorkspace, mustGet, refuseTakenId, type Place } from '../records';
import {
  refuseIdOfOtherRole,
  requireMayManage,
  requireOwner,
  requireOwnerLeft,
} from '../rules/roles';
import { followPerson, requireMayChangeEmail } from '../sign-in/upkeep';

async function rewrite(change: Change, place: Place, person: Person | undefined): Promise<void> {
  const before = await change.list(PEOPLE, place.workspace);
  await change.set(PEOPLE, place, person);
  requireOwnerLeft(before, await change.list(PEOPLE, place.workspace));
  await followPerson(change, place, { before: before.get(place.id), after: person });
}

export function servePeople(context: ServiceContext): void {
  const { serve, records, models } = context;

  serve(getMe, (_, caller) => mustGet(records, PEOPLE, caller));

  serve(getPerson, ({ id }, { workspace }) => mustGet(records, PEOPLE, { workspace, id }));

  serve(listPeople, (paging, { workspace }) =>
    pageThrough(models.list(PEOPLE, workspace).values(), paging, ({ id }) => id),
  );

  serve(createPerson, (person, caller) =>
    changeWorkspace(context, caller, async (change, workspace) => {
      const place = { workspace, id: person.id };
      requireMayManage(caller, person);
      refuseIdOfOtherRole(person);
      await refuseTakenId(change, PEOPLE, place);
      if (await change.get(FORMER_PEOPLE, workspace, person.id)) {
        requireOwner(caller, 'use a removed person’s id again, since their rights come with it');
      }
      await change.set(PEOPLE, place, person);
      return { person, token: await replaceToken(change, caller, person.id) };
    }),
  );

  serve(updatePerson, ({ id, ...patch }, caller) =>
    changeWorkspace(context, caller, async (change, workspace) => {
      const before = await mustGet(change, PEOPLE, { workspace, id });
      const after = applyPatch(Person, before, patch);
      if (id !== caller.id) requireMayManage(caller, before);
      if (after.email !== before.email) await requireMayChangeEmail(change, caller, id);
      if (after.role !== before.role) {
        requireOwner(caller, 'change a role');
        refuseIdOfOtherRole(after);
      }
      await rewrite(change, { workspace, id }, after);
      await revokeOnPromotion(await tokensOf(change, workspace, id), after);
      return after;
    }),
  );

  serve(reissueToken, ({ id }, caller) =>
    changeWorkspace(context, caller, async (change, workspace) => {
      if (id !== caller.id) requireOwner(caller, 'replace someone else’s token');
      await mustGet(change, PEOPLE, { workspace, id });
      return replaceToken(change, caller, id);
    }),
  );

  // The id stays in `acts_for`: without it an agent would be unattended, which is wider.
  serve(removePerson, ({ id }, caller) =>
    changeWorkspace(context, caller, async (change, workspace) => {
      requireMayManage(caller, await mustGet(change, PEOPLE, { workspace, id }));
      await rewrite(change, { workspace, id }, undefined);
      await retirePersonId(change, { workspace, id });
      await (await tokensOf(change, workspace, id)).revoke();
      return {};
    }),
  );
}
