import { z } from 'zod';
import { Amount } from '../../calls/amount';
import { CallStatus } from '../../calls/call';
import { Cost } from '../../primitives/money';
import { AnyObject, ById, Id, Time } from '../../primitives/names';
import { Permission, Risk } from '../../primitives/tools';
import { ANY_AGENT, ANY_PERSON, operationsOf, pageOf, Paging } from '../../operation/operation';

export const ApprovalStatus = z.enum(['pending', 'approved', 'declined', 'lapsed', 'withdrawn']);
export type ApprovalStatus = z.infer<typeof ApprovalStatus>;

export const Approval = z
  .object({
    id: z.string(),
    call_id: z.string(),
    status: ApprovalStatus,
    agent: z.string(),
    person: z.string().optional(),
    tool: z.string(),
    connection: z.string(),
    account: z
      .string()
      .optional()
      .describe('The vendor’s account that it runs as, if you approve it or once approved.'),
    permission: Permission,
    risks: z.array(Risk),
    summary: z.string().describe('What will happen, in plain words.'),
    amount: Amount.optional().describe('For a `money` tool. After an edit, that of the edit.'),
    why: z.string().describe('Why it waits.'),
    arguments: AnyObject.optional().describe('Absent once erased.'),
    edited_arguments: AnyObject.optional(),
    cost: Cost.optional(),
    approvers: z.array(z.string()).optional(),
    url: z.string(),
    created_at: Time,
    expires_at: Time,
    answered_by: z.string().optional(),
    answered_at: Time.optional(),
    reason: z.string().optional(),
    call_status: CallStatus.optional().describe('How the call ended, once it has.'),
  })
  .meta({ id: 'Approval' });
export type Approval = z.infer<typeof Approval>;

/** The link in proposals and notifications. It grants nothing by itself. */
export function approvalUrl(publicUrl: string, approvalId: string): string {
  return `${publicUrl}/approvals/${approvalId}`;
}

const operation = operationsOf('approval');
const Reason = z.string().max(1000).optional().describe('Told to the agent.');

export const listApprovals = operation({
  name: 'approvals.list',
  summary: 'List the proposals that you may answer, newest first',
  route: { method: 'GET', path: '/v1/approvals', access: ANY_PERSON },
  input: z.strictObject({ status: ApprovalStatus.optional(), ...Paging }),
  output: pageOf(Approval),
});

export const getApproval = operation({
  name: 'approvals.get',
  summary: 'Get a proposal',
  route: { method: 'GET', path: '/v1/approvals/{id}', access: ANY_PERSON },
  input: ById,
  output: Approval,
});

export const approve = operation({
  name: 'approvals.approve',
  summary: 'Approve a proposal. Toolgate checks the call again and runs it once',
  route: { method: 'POST', path: '/v1/approvals/{id}/approve', access: ANY_PERSON },
  input: z.strictObject({
    id: Id,
    arguments: AnyObject.optional().describe('Run with these in place of the proposed ones.'),
    reason: Reason,
  }),
  output: Approval,
});

export const restateAmount = operation({
  name: 'approvals.restate',
  summary: 'Say what a pending proposal would move or commit with other arguments, with no effect',
  route: { method: 'POST', path: '/v1/approvals/{id}/restate', access: ANY_PERSON },
  input: z.strictObject({ id: Id, arguments: AnyObject }),
  output: z.object({ amount: Amount.optional() }),
});

export const decline = operation({
  name: 'approvals.decline',
  summary: 'Decline a proposal',
  route: { method: 'POST', path: '/v1/approvals/{id}/decline', access: ANY_PERSON },
  input: z.strictObject({ id: Id, reason: Reason }),
  output: Approval,
});

export const withdrawCall = operation({
  name: 'calls.withdraw',
  summary: 'Withdraw one of this agent’s calls while it awaits approval',
  route: { method: 'POST', path: '/v1/calls/{id}/withdraw', access: ANY_AGENT },
  input: ById,
  output: Approval,
});

export const markCollected = operation({
  name: 'approvals.mark-collected',
  summary: 'Note that the agent was given the outcome, so that an identical call is a new one',
  input: ById,
});

export const listWaitingCallers = operation({
  name: 'approvals.list-waiting-callers',
  summary: 'List the callers whose proposals for a connection have yet to run',
  input: z.strictObject({ connection: z.string() }),
  output: z.object({
    items: z.array(z.object({ agent: z.string(), person: z.string().optional() })),
  }),
});

export const WaitingCalls = z.object({
  count: z.int(),
  items: z
    .array(z.object({ call_id: z.string(), tool: z.string(), url: z.string(), expires_at: Time }))
    .describe('Those that lapse first.'),
});
export type WaitingCalls = z.infer<typeof WaitingCalls>;

export const listWaitingCalls = operation({
  name: 'approvals.list-waiting',
  summary: 'List an agent’s calls that await approval, without their arguments',
  input: z.strictObject({ agent: Id, connections: z.array(z.string()), limit: z.int() }),
  output: WaitingCalls,
});
