import { z } from 'zod';
import { Call, CallLookup, CallStatus } from '../../calls/call';
import { Door, StartedBy } from '../../calls/events';
import { Cost } from '../../primitives/money';
import { AnyObject, ById, Id, Time, ToolName } from '../../primitives/names';
import { Permission } from '../../primitives/tools';
import { ADMINS, ANY_PERSON, operationsOf, pageOf, Paging } from '../../operation/operation';

const Flag = z.object({ by: z.string(), at: Time });

/** A call as people see it. The list, the JSON Lines and the CSV all take their fields from this. */
export const Activity = z
  .object({
    id: z.string(),
    agent: z.string(),
    person: z.string().optional(),
    tool: z.string(),
    connection: z.string().optional(),
    permission: Permission.optional(),
    door: Door,
    started_by: StartedBy.optional(),
    decision: z.enum(['run', 'wait', 'refuse']).optional().describe('The first verdict.'),
    status: CallStatus,
    error: z.object({ code: z.string() }).optional(),
    cost: Cost.optional(),
    approval_id: z.string().optional(),
    answered_by: z.string().optional(),
    flagged: Flag.optional().describe('Set once a person has flagged it as wrong.'),
    retries: z.int().optional().describe('Identical calls that joined this one.'),
    trace_id: z.string(),
    received_at: Time,
    decided_at: Time.optional(),
    answered_at: Time.optional(),
    sent_at: Time.optional(),
    ended_at: Time.optional(),
    duration_ms: z.number().optional(),
  })
  .meta({ id: 'Activity' });
export type Activity = z.infer<typeof Activity>;

export const ActivityDetail = Activity.extend({
  details: Call.extend({ arguments: AnyObject.optional() })
    .optional()
    .describe('For the call’s person and approvers, or owners and admins if it was unattended.'),
});
export type ActivityDetail = z.infer<typeof ActivityDetail>;

const operation = operationsOf('audit');

const DayOrTime = z.union([z.iso.date(), Time], 'Use a day such as 2026-01-31, or an ISO time');

export const TimeRange = {
  since: DayOrTime.optional().describe('From this time, or from the start of this day in UTC.'),
  until: DayOrTime.optional().describe('Before this time, or before the start of this day in UTC.'),
};

export const ActivityFilter = z.strictObject({
  agent: Id.optional(),
  person: Id.optional(),
  connection: Id.optional(),
  tool: ToolName.optional(),
  status: CallStatus.optional(),
  ...TimeRange,
});
export type ActivityFilter = z.infer<typeof ActivityFilter>;

export const listActivity = operation({
  name: 'activity.list',
  summary: 'List calls, newest first. A member sees those made for them',
  route: { method: 'GET', path: '/v1/activity', access: ANY_PERSON },
  input: ActivityFilter.extend(Paging),
  output: pageOf(Activity),
});

export const summarizeActivity = operation({
  name: 'activity.summary',
  summary: 'Count the calls on record',
  route: { method: 'GET', path: '/v1/activity/summary', access: ADMINS },
  output: z.object({ total: z.int(), by_status: z.partialRecord(CallStatus, z.int()) }),
});

export const getActivity = operation({
  name: 'activity.get',
  summary: 'Get a call, with its arguments and result if they are yours to see',
  route: { method: 'GET', path: '/v1/activity/{id}', access: ANY_PERSON },
  input: ById,
  output: ActivityDetail,
});

export const auditLag = operation({
  name: 'audit.lag',
  summary: 'How far the activity log is behind the calls',
  output: z.object({ lag_ms: z.number() }),
  timeoutMs: 2000,
});

export const readCall = operation({
  name: 'calls.read',
  summary: 'Read a call from the activity log, for its agent',
  input: CallLookup.extend({
    stop_at_approval: z.boolean().default(false),
  }),
  output: Call,
  timeoutMs: 40_000,
});

export const CallCounts = z.object({
  today: z.int().describe('Since midnight UTC.'),
  last_7_days: z.int(),
});

export const listConnectionActivity = operation({
  name: 'connections.activity',
  summary: 'List a connection’s last 40 calls in 30 days, newest first',
  route: { method: 'GET', path: '/v1/connections/{id}/activity', access: ANY_PERSON },
  input: ById,
  output: pageOf(
    z.object({
      tool: Activity.shape.tool,
      permission: Activity.shape.permission,
      status: Activity.shape.status,
      received_at: Activity.shape.received_at,
      details: Activity.optional().describe('Of the calls whose arguments you may see.'),
    }),
  ),
});

export const countCalls = operation({
  name: 'audit.count-calls',
  summary: 'Count each connection’s recent calls',
  output: z.object({ items: z.array(CallCounts.extend({ connection: z.string() })) }),
});

export const flagCall = operation({
  name: 'activity.flag',
  summary: 'Flag a call as wrong, which ends its agent’s earned autonomy for that tool',
  route: { method: 'POST', path: '/v1/activity/{id}/flag', access: ANY_PERSON },
  input: ById,
  output: Flag.extend({ ended_autonomy: z.boolean() }),
});
