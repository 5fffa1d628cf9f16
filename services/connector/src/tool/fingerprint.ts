import { parseExact, parseRounded, sortKeys, stringifyExact } from '@toolgate/contracts/json';
import { sha256 } from '@toolgate/service';
import type { ToolDefinition } from './definition';

/** SHA-256, in hex, of the whole definition. Only the order of keys is ignored. */
export function fingerprintOf(definition: ToolDefinition): string {
  return sha256(stringifyExact(sortKeys(definition)));
}

/** Whether a stored definition is the listed one, or that with long numbers rounded as they once were. */
export function isRoundingOf(storedJson: string, listedJson: string): boolean {
  const stored = fingerprintOf(parseExact(storedJson) as ToolDefinition);
  return [parseExact, parseRounded].some(
    (parse) => fingerprintOf(parse(listedJson) as ToolDefinition) === stored,
  );
}
