import { z } from 'zod';
import { Call } from '../../calls/call';
import { Problem } from '../../errors/errors';
import { MAX_WAIT_SECONDS } from '../../common/limits';
import { Cost } from '../../common/money';
import { SavesWith } from '../../calls/saves-with';
import { AnyObject, Id, Permission, Risk, ToolName } from '../../common/vocabulary';
import { ADMINS, ANY_AGENT, operation, pageOf, Paging } from '../../operation/operation';

export const CallRequest = z.strictObject({
  tool: ToolName,
  arguments: AnyObject.optional(),
  on_behalf_of: Id.optional().describe('Needed when the agent acts for several people.'),
});
export type CallRequest = z.infer<typeof CallRequest>;

export const OfferedTool = z.object({
  name: z.string(),
  connection: z.string(),
  upstream_name: z.string(),
  title: z.string().optional(),
  description: z.string(),
  input_schema: AnyObject,
  output_schema: AnyObject.optional(),
  permission: Permission,
  risks: z.array(Risk),
  saves_with: SavesWith,
});
export type OfferedTool = z.infer<typeof OfferedTool>;

export const CheckOutcome = z.object({
  check: z.string(),
  outcome: z.enum(['pass', 'wait', 'refuse', 'not_reached']),
  setting: z.string().optional().describe('The setting that decided it.'),
  why: z.string().optional(),
});
export type CheckOutcome = z.infer<typeof CheckOutcome>;

export const Explanation = z.object({
  verdict: z.enum(['run', 'wait', 'refuse']),
  checks: z.array(CheckOutcome),
  cost: Cost.optional(),
  error: Problem.optional(),
});
export type Explanation = z.infer<typeof Explanation>;

export const listTools = operation({
  name: 'tools.list',
  summary: 'List the tools that this agent can call',
  service: 'policy',
  route: { method: 'GET', path: '/v1/tools', access: ANY_AGENT },
  input: z.strictObject({
    ...Paging,
    limit: z.coerce.number<number>().int().min(1).max(10_000).default(10_000),
  }),
  output: pageOf(OfferedTool),
});

export const createCall = operation({
  name: 'calls.create',
  summary: 'Call a tool',
  service: 'gateway',
  route: { method: 'POST', path: '/v1/calls', access: ANY_AGENT },
  input: CallRequest,
  output: Call,
  timeoutMs: 40_000,
});

const CallLookup = z.strictObject({
  id: Id,
  wait: z.coerce
    .number<number>()
    .min(0)
    .overwrite((seconds) => Math.min(seconds, MAX_WAIT_SECONDS))
    .default(0)
    .describe(`Seconds to wait for the call to end. More than ${MAX_WAIT_SECONDS} is cut to that.`),
});

export const getCall = operation({
  name: 'calls.get',
  summary: 'Get one of this agent’s calls',
  service: 'gateway',
  route: { method: 'GET', path: '/v1/calls/{id}', access: ANY_AGENT },
  input: CallLookup,
  output: Call,
  timeoutMs: 40_000,
});

export const cancelCall = operation({
  name: 'calls.cancel',
  summary: 'Stop one of this agent’s calls, unless it is a change that has already been sent',
  service: 'gateway',
  route: { method: 'POST', path: '/v1/calls/{id}/cancel', access: ANY_AGENT },
  input: z.strictObject({ id: Id }),
  output: Call,
});

export const readCall = operation({
  name: 'calls.read',
  summary: 'Read a call from the activity log, for its agent',
  service: 'audit',
  input: CallLookup.extend({
    stop_at_approval: z.boolean().default(false),
  }),
  output: Call,
  timeoutMs: 40_000,
});

export const checkCall = operation({
  name: 'checks.create',
  summary: 'Explain what would happen to a call, with no effect',
  service: 'policy',
  route: { method: 'POST', path: '/v1/checks', access: ANY_AGENT },
  input: CallRequest,
  output: Explanation,
});

export const checkAgentCall = operation({
  name: 'agents.check',
  summary: 'Explain what would happen to an agent’s call, with no effect',
  service: 'policy',
  route: { method: 'POST', path: '/v1/agents/{id}/checks', access: ADMINS },
  input: CallRequest.extend({ id: Id }),
  output: Explanation,
});
