import { ToolgateError } from '@toolgate/contracts/errors';
import { Role, type Caller } from '@toolgate/contracts/primitives';
import type { Person } from '@toolgate/contracts/workspace';

export function requireOwner(caller: Caller, deed: string): void {
  if (caller.role === 'owner') return;
  throw new ToolgateError('forbidden', {
    why: `Only an owner may ${deed}.`,
    next_step: 'Ask an owner.',
  });
}

/** An admin manages members, and an owner everybody. */
export function requireMayManage(caller: Caller, person: Person): void {
  if (person.role !== 'member') requireOwner(caller, 'add, change or remove an owner or admin');
}

/** Scopes and approver lists name people and roles alike, so such an id would grant the role. */
export function refuseIdOfOtherRole({ id, role }: Person): void {
  if (id === role || !Role.safeParse(id).success) return;
  throw new ToolgateError('invalid_request', {
    why: `The id "${id}" is the name of a role, so only a person with that role can have it.`,
    next_step: 'Add the person under another id.',
  });
}

export function ownersAmong(people: Map<string, Person>): Person[] {
  return [...people.values()].filter(({ role }) => role === 'owner');
}

export function requireOwnerLeft(before: Map<string, Person>, after: Map<string, Person>): void {
  if (ownersAmong(before).length === 0 || ownersAmong(after).length > 0) return;
  throw new ToolgateError('conflict', {
    why: 'The workspace’s last owner cannot be removed or given another role.',
    next_step: 'Make someone else an owner first.',
  });
}
