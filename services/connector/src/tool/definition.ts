import type { JsonObject } from '@toolgate/contracts/json';
import type { EmailKind, Permission, Risk } from '@toolgate/contracts/primitives';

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
