import { Role } from '@toolgate/contracts/primitives';
import type { Person } from '@toolgate/contracts/workspace';

const MAX_STEM_LENGTH = 50;

/**
 * An id from the address or the name, since nobody should have to think one up. `used` must hold
 * the ids of removed people too: scopes, approver lists and `acts_for` may still name those.
 */
export function unusedPersonId(
  { email, name }: Pick<Person, 'email' | 'name'>,
  used: Iterable<string>,
): string {
  const words = (email?.split('@')[0] ?? name)?.toLowerCase().match(/[a-z0-9]+/g) ?? ['person'];
  const stem = words.join('-').slice(0, MAX_STEM_LENGTH).replace(/-$/, '');
  // Lists of approvers hold ids and roles alike.
  const taken = new Set([...used, ...Role.options]);
  let id = stem;
  for (let count = 2; taken.has(id); count += 1) id = `${stem}-${count}`;
  return id;
}
