import { z } from 'zod';
import { SavesWith } from '../../calls/saves-with';
import { AnyObject, Id, ToolName } from '../../primitives/names';
import { EmailKind, Permission, RateLimits, Risk } from '../../primitives/tools';
import { Problem } from '../../errors/errors';
import { operationsOf } from '../../operation/operation';

const operation = operationsOf('policy');

/** What policy decides about an agent's use of a tool, as far as it can without arguments. */
export const Terms = z.object({
  permission: Permission,
  risks: z.array(Risk),
  email_kind: EmailKind.optional(),
  saves_with: SavesWith,
  saving_refused: z.literal(true).optional().describe('The agent may only read with it.'),
  lacked: Problem.optional().describe('Why the agent does not have it.'),
  refused_now: Problem.optional().describe('Why no call of it would run at present.'),
  waits: z.array(z.string()).describe('Why every call waits for a person.'),
  may_wait: z.array(z.string()).describe('Why some calls do.'),
  may_be_refused: z.array(z.string()),
  earned: z.literal(true).optional().describe('Its track record lifts the level check.'),
  no_longer_earned: z.string().optional().describe('Why the level check applies again.'),
});
export type Terms = z.infer<typeof Terms>;

const AppAccess = z.object({
  id: z.string(),
  limits: RateLimits.optional(),
  takes_personal_data: z.boolean(),
  held: z.int().describe('Tools that await review. Even their names are the server’s words.'),
  groups: z.array(z.object({ terms: Terms, upstream_names: z.array(z.string()) })),
});
export type AppAccess = z.infer<typeof AppAccess>;

const AgentAccess = z.object({
  off: Problem.optional().describe('Why every call of the agent is refused.'),
  apps: z.array(AppAccess),
});
export type AgentAccess = z.infer<typeof AgentAccess>;

export const assessAgent = operation({
  name: 'policy.assess-agent',
  summary: 'Say which tools an agent has and lacks, and on what terms',
  input: z.strictObject({ id: Id, known_digest: z.string().optional() }),
  output: z.object({
    digest: z.string().describe('Of the access, and of its tools’ definitions.'),
    sequence: z.int().describe('The last change of settings that policy knew of.'),
    access: AgentAccess.optional().describe('Left out if the digest is the known one.'),
  }),
});

export const vetExamples = operation({
  name: 'policy.vet-examples',
  summary: 'Say of each example whether it fits a tool’s schema and holds no personal data',
  input: z.strictObject({
    tool: ToolName,
    examples: z.array(AnyObject),
    are_partial: z.boolean().describe('Required arguments may be missing.'),
  }),
  output: z.object({ fit: z.array(z.boolean()) }),
});

export const Prospect = z.object({
  tool: z.string(),
  permission: Permission.optional(),
  verdict: z.enum(['run', 'wait', 'refuse']),
  why: z.string().optional(),
  saves_with: SavesWith,
  has_rules: z.boolean().describe('A rule may still hold or refuse a call, by its arguments.'),
});
export type Prospect = z.infer<typeof Prospect>;

export const foreseeTools = operation({
  name: 'policy.foresee',
  summary: 'Tell what would become of an agent’s calls to some or all tools, arguments aside',
  input: z.strictObject({
    agent: Id,
    person: Id.optional(),
    tools: z.array(ToolName).optional(),
  }),
  output: z.array(Prospect),
});
