import { applyPatch, pageThrough, type ParsedInputOf } from '@toolgate/contracts/operation';
import type { Caller } from '@toolgate/contracts/primitives';
import {
  createPerson,
  FORMER_PEOPLE,
  getMe,
  getPerson,
  listPeople,
  PEOPLE,
  Person,
  reissueToken,
  removePerson,
  RESETS,
  updatePerson,
} from '@toolgate/contracts/workspace';
import type { Change, ServiceContext } from '@toolgate/service';
import { retirePersonId } from '../credential/consents';
import { replaceOwnToken, revokeOnPromotion, tokensOf } from '../credential/tokens';
import { changeWorkspace, mustGet, refuseTakenId, type Place } from '../records';
import { isSameEmail, refuseTakenEmail } from '../rules/emails';
import { unusedPersonId } from '../rules/person-id';
import {
  refuseIdOfOtherRole,
  requireMayManage,
  requireOwner,
  requireOwnerLeft,
} from '../rules/roles';
import { invite } from '../sign-in/invitations';
import { describeReset } from '../sign-in/reset-notice';
import { announceReset } from '../sign-in/resets';
import { unacceptedProviderOf } from '../sign-in/sso-settings';
import { followPerson, resetForNewEmail } from '../sign-in/upkeep';

async function rewrite(change: Change, place: Place, person: Person | undefined): Promise<void> {
  const before = await change.list(PEOPLE, place.workspace);
  if (person) refuseTakenEmail(before, { before: before.get(place.id), after: person });
  await change.set(PEOPLE, place, person);
  requireOwnerLeft(before, await change.list(PEOPLE, place.workspace));
  await followPerson(change, place, { before: before.get(place.id), after: person });
}

async function add(
  change: Change,
  caller: Caller,
  given: ParsedInputOf<typeof createPerson>,
): Promise<Person> {
  const { workspace } = caller;
  const present = await change.list(PEOPLE, workspace);
  const former = await change.list(FORMER_PEOPLE, workspace);
  const id = given.id ?? unusedPersonId(given, [...present.keys(), ...former.keys()]);
  const person = { ...given, id };
  requireMayManage(caller, person);
  refuseIdOfOtherRole(person);
  await refuseTakenId(change, PEOPLE, { workspace, id });
  if (former.has(id)) {
    requireOwner(caller, 'use a removed person’s id again, since their rights come with it');
  }
  await rewrite(change, { workspace, id }, person);
  return person;
}

export function servePeople(context: ServiceContext): void {
  const { serve, records, models } = context;

  serve(getMe, async (_, caller) => {
    const new_sso = await unacceptedProviderOf(records, caller);
    const person = { ...(await mustGet(records, PEOPLE, caller)), new_sso };
    const reset = await records.get(RESETS, caller.workspace, caller.id);
    // A reset caused by a removal concerns an earlier person of this id.
    if (reset === undefined || reset.cause === 'removal') return person;
    const { at, by, cause } = reset;
    return { ...person, last_reset: { at, by, cause, notice: describeReset(reset) } };
  });

  serve(getPerson, ({ id }, { workspace }) => mustGet(records, PEOPLE, { workspace, id }));

  serve(listPeople, (paging, { workspace }) =>
    pageThrough(models.list(PEOPLE, workspace).values(), paging, ({ id }) => id),
  );

  serve(createPerson, (given, caller) =>
    invite(context, caller, (change) => add(change, caller, given)),
  );

  serve(updatePerson, async ({ id, ...patch }, caller) => {
    const place = { workspace: caller.workspace, id };
    const { before, after, isReset } = await changeWorkspace(context, caller, async (change) => {
      const before = await mustGet(change, PEOPLE, place);
      const after = applyPatch(Person, before, patch);
      if (id !== caller.id) requireMayManage(caller, before);
      if (after.role !== before.role) {
        requireOwner(caller, 'change a role');
        refuseIdOfOtherRole(after);
      }
      const isReset =
        !isSameEmail(before.email, after.email) && (await resetForNewEmail(change, caller, before));
      await rewrite(change, place, after);
      await revokeOnPromotion(await tokensOf(change, place.workspace, id), after);
      return { before, after, isReset };
    });
    if (isReset) {
      await announceReset(context, place, { by: caller.id, cause: 'email', email: before.email });
    }
    return after;
  });

  serve(reissueToken, async ({ id }, caller) => {
    const { workspace } = caller;
    if (id === caller.id) {
      return changeWorkspace(context, caller, async (change) => {
        await mustGet(change, PEOPLE, caller);
        return replaceOwnToken(change, caller);
      });
    }
    requireOwner(caller, 'end someone else’s token');
    const { link } = await invite(context, caller, async (change) => {
      await (await tokensOf(change, workspace, id)).revoke();
      return { id, cause: 'token' };
    });
    return { link };
  });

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
