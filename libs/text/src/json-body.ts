import { ToolgateError } from '@toolgate/contracts/errors';
import { isDeeperThan, parseExact } from '@toolgate/contracts/json';
import { MAX_NESTING } from '@toolgate/contracts/primitives';

export function parseJsonText(text: string): unknown {
  let value: unknown;
  try {
    value = parseExact(text);
  } catch (error) {
    // The parser's own message would quote the body.
    throw new ToolgateError(error instanceof RangeError ? 'too_deep' : 'malformed_json');
  }
  if (isDeeperThan(MAX_NESTING, value)) throw new ToolgateError('too_deep');
  return value;
}
