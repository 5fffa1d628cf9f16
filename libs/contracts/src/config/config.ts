import { z } from 'zod';
import { Channel } from '../approval/records/channel';
import { MonidConfig } from '../billing/records/paid';
import { ConnectionId, Id, Name, UpstreamName } from '../primitives/names';
import {
  FILE_SETUPS,
  hasOneKind,
  kindsIn,
  OAuthSetup,
  ONE_KIND,
  type Kind,
} from '../connector/kinds';
import { SessionMode, TimeoutSeconds } from '../connector/records/connection';
import { SecretSetting } from '../connector/records/vault';
import { ConnectionPolicy, ToolSetting } from '../policy/records/policy';
import { TriggerConfig, WorkflowConfig } from '../trigger/records/trigger';
import { SsoProvider } from '../workspace/records/sign-in';
import { AgentSettings, Offers, Person, Team, Workspace } from '../workspace/records/workspace';

const Secret = z
  .string()
  .min(32, 'Use 32 characters or more, or leave it out to have one generated')
  .max(512)
  .regex(/^[\x21-\x7e]*$/, 'Use visible ASCII characters only, with no spaces');

/** Connects an app of the catalogue with no more than its sign-in. */
export const APP_CHOICE = {
  app: Id.optional().describe('An app of the catalogue. Its address then need not be given.'),
  key: z
    .string()
    .trim()
    .max(4000)
    .regex(/^[\x20-\x7e]+$/, 'A key must be one line of ASCII')
    .optional()
    .describe('With `app`: its key, in place of a sign-in.'),
  oauth: OAuthSetup.optional().describe('With `app`: how people sign in.'),
};

/** An app may stand in for a set-up. */
export function isSetUp(connection: Partial<Record<Kind | 'app', unknown>>): boolean {
  return (
    hasOneKind(connection) || (connection.app !== undefined && kindsIn(connection).length === 0)
  );
}

export const ONE_SETUP = `${ONE_KIND}, or an "app"`;

export const ConnectionSetup = z.strictObject({
  id: ConnectionId,
  name: Name.optional(),
  ...APP_CHOICE,
  ...FILE_SETUPS,
  timeout_seconds: TimeoutSeconds.default(60),
  session: SessionMode.optional(),
});

export const ConnectionConfig = ConnectionSetup.extend(ConnectionPolicy.shape).extend({
  tools: z
    .record(UpstreamName, ToolSetting)
    .default({})
    .describe('The whitelist, by the server’s own tool names. `"*"` stands for every tool.'),
});
export type ConnectionConfig = z.infer<typeof ConnectionConfig>;

/** The configuration file, once `${NAME}` has been filled in. */
export const Config = z.strictObject({
  workspace: Workspace,
  people: z.array(Person.extend({ token: Secret.optional() })).default([]),
  agents: z.array(AgentSettings.extend({ key: Secret.optional() })).default([]),
  teams: z.array(Team).default([]),
  connections: z.array(ConnectionConfig.refine(isSetUp, ONE_SETUP)).default([]),
  secrets: z
    .array(SecretSetting)
    .default([])
    .describe('The vault. `{{secrets.name}}` refers to one.'),
  monid: MonidConfig.optional().describe('Endpoints that are paid for by the call.'),
  workflows: z.array(WorkflowConfig).default([]).describe('Named lists of tool calls.'),
  triggers: z.array(TriggerConfig).default([]).describe('Webhooks and schedules that start work.'),
  notifications: z.array(Channel).default([]),
  sso: SsoProvider.optional().describe('Lets people sign in by OpenID Connect.'),
  offers: Offers.optional().describe('Plans and modules, for the whole deployment.'),
});
export type Config = z.infer<typeof Config>;
export type ConfigInput = z.input<typeof Config>;

/** `toolgate.yaml` takes its secrets from `toolgate.env`, beside it. */
export function envFileOf(configPath: string): string {
  return `${configPath.replace(/(?<=[^/])\.[^./]*$/, '')}.env`;
}
