import { z } from 'zod';
import { CallRequest } from '../../calls/call';
import { ApprovalProof, CallHeader } from '../../calls/events';
import { SavesWith } from '../../calls/saves-with';
import { Cost } from '../../primitives/money';
import { AnyObject, Id, ToolName } from '../../primitives/names';
import { Permission, Risk } from '../../primitives/tools';
import { Problem } from '../../errors/errors';
import { ADMINS, ANY_AGENT, operationsOf, pageOf, Paging } from '../../operation/operation';

const operation = operationsOf('policy');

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

const CheckOutcome = z.object({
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
  route: { method: 'GET', path: '/v1/tools', access: ANY_AGENT },
  input: z.strictObject({
    ...Paging,
    limit: z.coerce.number<number>().int().min(1).max(10_000).default(10_000),
  }),
  output: pageOf(OfferedTool),
});

export const checkCall = operation({
  name: 'checks.create',
  summary: 'Explain what would happen to a call, with no effect',
  route: { method: 'POST', path: '/v1/checks', access: ANY_AGENT },
  input: CallRequest,
  output: Explanation,
  prefersOwnProcess: true,
});

export const checkAgentCall = operation({
  name: 'agents.check',
  summary: 'Explain what would happen to an agent’s call, with no effect',
  route: { method: 'POST', path: '/v1/agents/{id}/checks', access: ADMINS },
  input: CallRequest.extend({ id: Id }),
  output: Explanation,
});

export const clearLookUp = operation({
  name: 'policy.clear-look-up',
  summary: 'Decide a read that Toolgate itself wants to make, and store that decision',
  input: z.strictObject({ tool: ToolName, arguments: AnyObject, person: Id.optional() }),
  output: z.object({ fingerprint: z.string().optional().describe('Absent unless it may run.') }),
});

export const checkApproval = operation({
  name: 'policy.check-approval',
  summary: 'Say what would refuse an approved call, beyond what it waits out, with no effect',
  input: z.strictObject({ call: CallHeader, approved: ApprovalProof, arguments: AnyObject }),
  output: z.object({ cost: Cost.optional(), error: Problem.optional() }),
});

const StoredBody = z.object({ id: z.string(), sequences: z.array(z.number()), bytes: z.number() });

export const recheckCall = operation({
  name: 'policy.recheck-call',
  summary: 'Say whether a call that was cleared may still be sent, without counting it again',
  input: z.strictObject({
    call: CallHeader,
    connection: z.string(),
    body: z.union([z.string(), StoredBody]).optional(),
  }),
  output: z.object({ error: Problem.optional() }),
  timeoutMs: 2000,
});

export const pingPolicy = operation({
  name: 'policy.ping',
  summary: 'Answer if calls can be decided',
  timeoutMs: 2000,
});
