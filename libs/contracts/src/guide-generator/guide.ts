import { z } from 'zod';
import { WaitingCalls } from '../approval/operations/approvals';
import { SavesWith } from '../calls/saves-with';
import { Role } from '../primitives/callers';
import { AnyObject } from '../primitives/names';
import { EmailKind, Permission, RateLimits, Risk } from '../primitives/tools';
import { Problem } from '../errors/errors';
import { Terms } from '../policy/operations/agent-access';

const PageEntry = z.object({
  id: z.string(),
  kind: z.enum(['page', 'app', 'job']),
  title: z.string(),
  about: z.string(),
});
export type PageEntry = z.infer<typeof PageEntry>;

export const Guide = z.object({
  instructions: z.string().describe('What the agent is told when it connects.'),
  pages: z.array(PageEntry),
});
export type Guide = z.infer<typeof Guide>;

export const GuidePage = PageEntry.extend({ markdown: z.string() }).meta({ id: 'GuidePage' });
export type GuidePage = z.infer<typeof GuidePage>;

const Waits = z.enum(['never', 'sometimes', 'always']).describe('Whether a call needs approval.');
const ServerSays = z.string().describe('The server’s own words, not Toolgate’s.');

export const ToolSummary = z.object({
  name: z.string(),
  server_says: ServerSays,
  permission: Permission,
  waits: Waits,
  earned: Terms.shape.earned,
  no_longer_earned: Terms.shape.no_longer_earned,
  refused_now: Problem.shape.code.optional(),
});
export type ToolSummary = z.infer<typeof ToolSummary>;

const LackedTool = ToolSummary.pick({
  name: true,
  server_says: true,
  permission: true,
}).extend({
  why: z.string(),
});
export type LackedTool = z.infer<typeof LackedTool>;

const ToolInput = z.object({
  name: z.string(),
  type: z.string().optional(),
  required: z.boolean(),
  meaning: z.string().optional(),
  example: z.unknown().optional(),
});
export type ToolInput = z.infer<typeof ToolInput>;

export const ToolManual = z.object({
  name: z.string(),
  app: z.string().optional(),
  source: z.string().describe('Whose words `definition` holds.'),
  definition: z.object({
    description: z.string(),
    inputs: z.array(ToolInput),
    example: AnyObject.optional().describe('Absent if no valid one follows from the schema.'),
    input_schema: AnyObject,
    output_schema: AnyObject.optional(),
  }),
  use_when: z.array(z.string()),
  not_when: z.array(z.string()),
  returns: z.string(),
  permission: Permission,
  risks: z.array(Risk),
  saves_with: SavesWith,
  level: z.int().describe('The agent’s.'),
  waits: Waits,
  why_it_waits: z.array(z.string()),
  refused_now: Problem.optional(),
  price: z.string(),
  errors: z.array(Problem),
});
export type ToolManual = z.infer<typeof ToolManual>;

const KnownWaitingCalls = WaitingCalls.nullable().describe('Null while they cannot be read.');
const Company = z.object({ id: z.string(), name: z.string(), region: z.string().optional() });
const Names = z.object({ count: z.int(), items: z.array(z.string()) });

const AppSummary = z.object({
  id: z.string(),
  name: z.string(),
  status: z.enum(['connecting', 'awaiting_sign_in', 'ready', 'failed', 'paused']),
  tools: z.int().describe('How many of its tools the agent has.'),
});
export type AppSummary = z.infer<typeof AppSummary>;

export const Home = z.object({
  company: Company,
  app_count: z.int(),
  apps: z.array(AppSummary.extend({ purpose: z.string().optional(), page: z.string() })),
  open_proposals: KnownWaitingCalls,
});
export type Home = z.infer<typeof Home>;

const CheckedApp = AppSummary.extend({
  limits: RateLimits.optional(),
  awaiting_review: z.int(),
  has: z.array(ToolSummary),
  lacks: z.array(LackedTool),
});
export type CheckedApp = z.infer<typeof CheckedApp>;

const Overview = z.object({
  acts_for: z.object({
    count: z.int().describe('0 for unattended work.'),
    items: z.array(z.object({ id: z.string(), name: z.string(), role: Role })),
  }),
  apps_added: Names,
  apps_not_added: Names,
  waiting_calls: KnownWaitingCalls,
  email: z.object({ hold: z.boolean(), paused_kinds: z.array(EmailKind) }),
  limits: RateLimits.extend({
    open_proposals: z.int(),
    permissions: z.array(Permission).optional(),
    max_call_micros: z.int().optional(),
  }),
});
export type Overview = z.infer<typeof Overview>;

/** The fields of `Overview` are on the first page only. */
export const SelfCheck = Overview.partial().extend({
  action: z.literal('core.agent.whoami'),
  company: Company,
  connection: z.object({
    agent: z.string(),
    name: z.string(),
    by: z.enum(['key', 'sign_in']),
    level: z.int(),
    off: z.string().optional().describe('Why every call is refused.'),
  }),
  apps: z.array(CheckedApp).describe('An app with many tools goes on over several pages.'),
  next_cursor: z.string().nullable(),
});
export type SelfCheck = z.infer<typeof SelfCheck>;
