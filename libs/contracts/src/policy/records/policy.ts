import { z } from 'zod';
import { PeopleOrRoles } from '../../primitives/callers';
import { Id, ToolName } from '../../primitives/names';
import { recordKind } from '../../primitives/record-kind';
import { EmailKind, Mode, Permission, RateLimits, Risk } from '../../primitives/tools';

const Scope = {
  agents: z.array(Id).max(10_000).optional().describe('Only these agents. Every agent if absent.'),
  people: PeopleOrRoles.optional().describe('Only agents acting for these people or roles.'),
};

/** A field here is in the file, the API and exports at once. A check reads it from `tool.policy`. */
export const ConnectionPolicy = z.strictObject({
  ...Scope,
  limits: RateLimits.default({}).describe('30 a minute and 2,000 a day, unless set.'),
  allow_personal_data: z
    .boolean()
    .default(false)
    .describe('Lets e-mail addresses and phone numbers through.'),
  instructions: z
    .string()
    .max(2000)
    .optional()
    .describe('For agents, in their guide. It is never sent to the server.'),
  requires: z.array(Id).max(20).default([]).describe('Features that a plan or module must unlock.'),
});
export type ConnectionPolicy = z.infer<typeof ConnectionPolicy>;

export const Rule = z.strictObject({
  when: z.string().min(1).max(2000).describe('CEL over `args`, `agent` and `person`.'),
  mode: Mode.exclude(['allow']),
  why: z.string().max(200).optional().describe('Told to the agent and the approver.'),
});
export type Rule = z.infer<typeof Rule>;

/**
 * A tool's entry on the whitelist. What it leaves out comes from the entry for `*`, so no field has
 * a default. Each is in the file, the API and exports at once. A check reads it from `tool.setting`.
 */
export const ToolSetting = z.strictObject({
  enabled: z.boolean().optional().describe('`false` turns it off for the whole workspace.'),
  settings_only: z
    .boolean()
    .optional()
    .describe('`true` leaves it to `enabled`, `*` and teams whether the tool is on.'),
  available: z.boolean().optional().describe('`false` marks it as not available yet.'),
  ...Scope,
  mode: Mode.optional().describe('`allow` if absent, which lifts no other reason to wait.'),
  permission: Permission.optional().describe('Corrects what Toolgate proposed.'),
  risks: z.array(Risk).optional().describe('Corrects what Toolgate proposed.'),
  email_kind: z
    .enum([...EmailKind.options, 'none'])
    .optional()
    .describe('Corrects what Toolgate proposed.'),
  approvers: PeopleOrRoles.min(1).max(20).optional().describe('Only these may answer.'),
  rules: z.array(Rule).max(50).optional().describe('They add to the rules for `*`.'),
});
export type ToolSetting = z.infer<typeof ToolSetting>;

export const PersonalMode = z.strictObject({
  person: Id,
  tool: ToolName,
  mode: Mode.exclude(['allow']),
});
export type PersonalMode = z.infer<typeof PersonalMode>;

export const EVERY_TOOL = '*';

const owner = 'policy';

/** By connection id. */
export const CONNECTION_POLICIES = recordKind({
  name: 'connection_policy',
  owner,
  schema: ConnectionPolicy,
});

/** By `toolId`. */
export const TOOL_SETTINGS = recordKind({ name: 'tool_setting', owner, schema: ToolSetting });

/** By `<person>/<tool name>`. */
export const PERSONAL_MODES = recordKind({ name: 'personal_mode', owner, schema: PersonalMode });
