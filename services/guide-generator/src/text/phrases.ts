import { ERRORS, type ErrorCode } from '@toolgate/contracts/errors';
import type { Home } from '@toolgate/contracts/guide-generator';
import type { Permission, RateLimits } from '@toolgate/contracts/primitives';
import type { View } from '../view/view';
import { bullets, code, counted } from './markdown';
import { shortName } from './quoting';

/** How a name that somebody typed is set off from the guide's own words. */
type Quoting = (text: string) => string;

export const PERMISSION_NAMES: Record<Permission, string> = {
  read: 'Read',
  write: 'Write',
  delete: 'Delete',
  spending: 'Spending',
};

export function companyOf({ workspace: { id, name, region } }: View): Home['company'] {
  return { id, name: shortName(name ?? id), region: region && shortName(region) };
}

export function whereItIs(view: View, quote: Quoting): string {
  const { name, region } = companyOf(view);
  const where = region ? `data region ${quote(region)}` : 'no data region set';
  return `You work for ${quote(name)} (${where}) through Toolgate.`;
}

export function whomItActsAs({ people }: View, quote: Quoting): string {
  const [person] = people;
  if (person === undefined) return 'You act for no person: owners and admins answer for you.';
  const who =
    people.length === 1
      ? `${quote(shortName(person.name ?? person.id))} (${person.role})`
      : `one of ${people.length} people, named in each call's on_behalf_of`;
  return `You act as ${who}, never with more access than they have.`;
}

export function describeLimits({ per_minute, per_day }: RateLimits): string {
  const parts = [
    per_minute && `${counted(per_minute, 'call')} a minute`,
    per_day && `${counted(per_day, 'call')} a day`,
  ];
  return parts.filter(Boolean).join(' and ');
}

export function errorList(codes: readonly ErrorCode[]): string {
  return bullets(
    codes.map((each) => `${code(each)}: ${ERRORS[each].why} Next: ${ERRORS[each].next_step}`),
  );
}
