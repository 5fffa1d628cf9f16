import { ToolgateError } from '@toolgate/contracts/errors';
import type { Person } from '@toolgate/contracts/workspace';

export function isSameEmail(left: string | undefined, right: string | undefined): boolean {
  return left?.toLowerCase() === right?.toLowerCase();
}

/** People sign in by their address. Only a new one is checked, so that stored duplicates still open. */
export function refuseTakenEmail(
  people: ReadonlyMap<string, Person>,
  { before, after }: { before?: Person; after: Person },
): void {
  const { id, email } = after;
  if (email === undefined || isSameEmail(before?.email, email)) return;
  const holder = [...people.values()].find((it) => it.id !== id && isSameEmail(it.email, email));
  if (holder === undefined) return;
  throw new ToolgateError('conflict', {
    why: `The person "${holder.id}" has the address ${email} already.`,
    next_step: `Give each person an address of their own. To let "${holder.id}" in, invite them.`,
    fields: ['email'],
  });
}
