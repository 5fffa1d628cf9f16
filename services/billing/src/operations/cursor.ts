import { ToolgateError } from '@toolgate/contracts/errors';

export function numberIn(cursor: string | undefined): number | undefined {
  if (cursor === undefined) return undefined;
  if (/^\d{1,15}$/.test(cursor)) return Number(cursor);
  throw new ToolgateError('invalid_request', { why: 'cursor: it is not one that this list gave.' });
}
