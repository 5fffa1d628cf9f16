import {
  parseExact,
  parseRounded,
  sortKeys,
  stringifyExact,
  type JsonObject,
} from '@toolgate/contracts/json';
import type { EmailKind, Permission, Risk } from '@toolgate/contracts/primitives';
import { sha256 } from '@toolgate/service';

/** A tool as its server describes it, in MCP's shape. Members that are not named here are kept. */
export interface ToolDefinition extends JsonObject {
  name: string;
  description?: string;
  inputSchema: JsonObject;
  annotations?: JsonObject;
}

export interface Classification {
  permission: Permission;
  risks: Risk[];
  email_kind?: EmailKind;
}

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
