import { hash } from 'node:crypto';
import { parseExact, sortKeys, stringifyExact } from '@toolgate/contracts/json';

export function sha256(data: string | Buffer): string {
  return hash('sha256', data);
}

/** The same for equal arguments, whatever the order of their keys. */
export function digestArguments(json: string): string {
  return sha256(stringifyExact(sortKeys(parseExact(json))));
}
