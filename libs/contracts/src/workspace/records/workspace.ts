import { z } from 'zod';
import { DeclaredPaidTools } from '../../billing/records/paid';
import { Role, type KeyOrigin } from '../../primitives/callers';
import { ConnectionId, Id, Name, Time, ToolName, UpstreamName } from '../../primitives/names';
import { recordKind } from '../../primitives/record-kind';
import { EmailKind, Permission, RateLimits } from '../../primitives/tools';
import { AppOrigin } from './sign-in';

const Lapse = z.int().min(1).max(2_592_000);

const ApprovalSettings = z.strictObject({
  lapse_seconds: Lapse.default(1800).describe('How long a proposal made for a person waits.'),
  unattended_lapse_seconds: Lapse.default(604_800).describe('The same for unattended work.'),
  max_pending_per_agent: z.int().min(1).default(100).describe('Proposals one agent may have open.'),
});

const EmailSettings = z.strictObject({
  hold: z.boolean().default(true).describe('Every e-mail waits for a person, at any level.'),
  paused_kinds: z.array(EmailKind).default([]).describe('E-mail of these kinds is refused.'),
});

export const Workspace = z.strictObject({
  id: Id,
  name: Name.optional(),
  region: Name.optional().describe('Where the company keeps its data. A label only.'),
  approvals: ApprovalSettings.prefault({}),
  email: EmailSettings.prefault({}),
  max_listed_tools: z
    .int()
    .min(0)
    .max(10_000)
    .optional()
    .describe('An agent with more is sent search tools over MCP in their place. 100 unless set.'),
  agents_stopped: z.boolean().default(false).describe('Refuses every call of every agent.'),
  plan: Id.optional().describe('One of the operator’s plans. Without one, the first applies.'),
  modules: z.array(Id).max(100).default([]).describe('The operator’s modules that it has.'),
});
export type Workspace = z.infer<typeof Workspace>;

export const Person = z.strictObject({
  id: Id,
  name: Name.optional(),
  email: z.email().optional(),
  role: Role.default('member'),
});
export type Person = z.infer<typeof Person>;

export const Agent = z.strictObject({
  id: Id,
  name: Name.optional(),
  level: z
    .int()
    .min(1)
    .max(5)
    .default(1)
    .describe('From 4 up, changes without a risk run at once.'),
  enabled: z.boolean().default(true),
  acts_for: z.array(Id).max(10_000).default([]).describe('People. With none, it is unattended.'),
  team: Id.optional(),
  scoped: z.boolean().default(false).describe('The scope switch: only `tools` reach the agent.'),
  tools: z.array(ToolName).max(10_000).default([]).describe('Ticked tools, by their full names.'),
  paid_tools: DeclaredPaidTools,
  limits: RateLimits.default({}).describe('Across all connections. None by default.'),
  permissions: z
    .array(Permission)
    .max(4)
    .optional()
    .describe('It gets only the tools that need one of these. Any, by default.'),
  connected_app: AppOrigin.optional(),
});
export type Agent = z.infer<typeof Agent>;

/** What the API and the file may say of an agent. */
export const AgentSettings = Agent.omit({ connected_app: true });

export const Team = z.strictObject({
  id: Id,
  name: Name.optional(),
  needs: z
    .array(z.strictObject({ connection: ConnectionId, tools: z.array(UpstreamName).max(1000) }))
    .max(200)
    .default([])
    .describe('Its agents stay off until each of these tools is connected.'),
  paid_tools: DeclaredPaidTools,
});
export type Team = z.infer<typeof Team>;

/** An agent's key or a person's token. */
export const Credential = z.strictObject({
  id: z.string(),
  holder: z.strictObject({ kind: z.enum(['agent', 'person']), id: Id }),
  hash: z.string(),
  source: z
    .enum(['file', 'api', 'admin'])
    .describe('Given in or made for the file, made through the API, or a token an admin has seen.'),
  only_for: z
    .enum(['session', 'mcp'])
    .optional()
    .describe('Set on a session’s cookie and on a connected app’s access token.'),
  made_by: z.string().optional().describe('Who was shown this key of an agent’s.'),
  successor_of: z.string().optional().describe('The key whose results and consents it has.'),
  created_at: Time,
  expires_at: Time.optional(),
});
export type Credential = z.infer<typeof Credential>;

/** A connected app's tokens come and go by the hour, so its calls are tied to the app alone. */
export function isAgentKey({ holder, only_for }: Credential): boolean {
  return holder.kind === 'agent' && only_for === undefined;
}

export function keyOriginOf({ id, made_by, successor_of }: Credential): KeyOrigin | undefined {
  return made_by === undefined ? undefined : { key: successor_of ?? id, made_by };
}

const Offer = z.strictObject({
  id: Id,
  name: Name,
  features: z.array(Id).max(100).default([]).describe('Every connection needs `connectors`.'),
});

/** A feature is locked only if a plan or a module names it. */
export const Offers = z.strictObject({
  plans: z.array(Offer).max(100).default([]).describe('Lowest first. Each includes those before.'),
  modules: z.array(Offer).max(100).default([]),
});
export type Offers = z.infer<typeof Offers>;

/** Marks a deleted workspace for good, so that a service that was down still erases its part. */
const Erasure = z.strictObject({ workspace: Id, at: Time });

const owner = 'workspace';

export const WORKSPACES = recordKind({ name: 'workspace', owner, schema: Workspace });
export const PEOPLE = recordKind({ name: 'person', owner, schema: Person });
export const AGENTS = recordKind({ name: 'agent', owner, schema: Agent });
export const TEAMS = recordKind({ name: 'team', owner, schema: Team });
export const CREDENTIALS = recordKind({ name: 'credential', owner, schema: Credential });

/** One record, `OFFERS_ID`, under `DEPLOYMENT`. */
export const OFFERS = recordKind({ name: 'offers', owner, schema: Offers });
export const OFFERS_ID = 'offers';

/** Under `DEPLOYMENT`, by the deleted workspace's id. */
export const ERASURES = recordKind({ name: 'erasure', owner, schema: Erasure });

/** Whom a call is for: the person that it names, or else the only one that its agent acts for. */
export function personOfCall(
  agent: Agent | undefined,
  named: string | undefined,
): string | undefined {
  return named ?? (agent?.acts_for.length === 1 ? agent.acts_for[0] : undefined);
}
