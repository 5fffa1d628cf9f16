import { ToolgateError } from '@toolgate/contracts/errors';
import { isDeeperThan, parseToPassOn, type PartOf } from '@toolgate/contracts/json';
import { MAX_NESTING } from '@toolgate/contracts/primitives';

export function parseJsonText(text: string, passedOn?: PartOf): unknown {
  let value: unknown;
  try {
    value = parseToPassOn(text, passedOn);
  } catch (error) {
    // The parser's own message would quote the body.
    throw new ToolgateError(error instanceof RangeError ? 'too_deep' : 'malformed_json');
  }
  if (isDeeperThan(MAX_NESTING, value)) throw new ToolgateError('too_deep');
  return value;
}
