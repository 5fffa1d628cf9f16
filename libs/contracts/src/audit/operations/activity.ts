import { z } from 'zod';
import { Call, CallStatus } from '../../calls/call';
import { Door, StartedBy } from '../../calls/events';
import { Cost } from '../../common/money';
import { Actor, AnyObject, Id, Permission, Time, ToolName } from '../../common/vocabulary';
import {
  ADMINS,
  ANY_PERSON,
  Nothing,
  operation,
  pageOf,
  Paging,
  type Operation,
} from '../../operation/operation';

export const Flag = z.object({ by: z.string(), at: Time });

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

export const AuditEntry = z
  .object({
    sequence: z.int(),
    at: Time,
    actor: Actor,
    action: z.string(),
    target: z.string(),
    before: z.unknown().optional(),
    after: z.unknown().optional(),
    details: AnyObject.optional(),
    hash: z.string().describe('SHA-256 of the hash before it and this entry.'),
  })
  .meta({ id: 'AuditEntry' });
export type AuditEntry = z.infer<typeof AuditEntry>;

const service = 'audit';

const DayOrTime = z.union([z.iso.date(), Time], 'Use a day such as 2026-01-31, or an ISO time');

export const TimeRange = {
  since: DayOrTime.optional().describe('From this time, or from the start of this day in UTC.'),
  until: DayOrTime.optional().describe('Before this time, or before the start of this day in UTC.'),
};

export const AuditFilter = z.strictObject({
  action: z.string().max(100).optional().describe('Such as `tool.accepted`, or just `tool`.'),
});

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
  service,
  route: { method: 'GET', path: '/v1/activity', access: ANY_PERSON },
  input: ActivityFilter.extend(Paging),
  output: pageOf(Activity),
});

export const summarizeActivity = operation({
  name: 'activity.summary',
  summary: 'Count the calls on record',
  service,
  route: { method: 'GET', path: '/v1/activity/summary', access: ADMINS },
  input: Nothing,
  output: z.object({ total: z.int(), by_status: z.partialRecord(CallStatus, z.int()) }),
});

export const getActivity = operation({
  name: 'activity.get',
  summary: 'Get a call, with its arguments and result if they are yours to see',
  service,
  route: { method: 'GET', path: '/v1/activity/{id}', access: ANY_PERSON },
  input: z.strictObject({ id: Id }),
  output: ActivityDetail,
});

export const listAudit = operation({
  name: 'audit.list',
  summary: 'List the audit log, newest first',
  service,
  route: { method: 'GET', path: '/v1/audit', access: [...ADMINS, 'operator'] },
  input: AuditFilter.extend(Paging),
  output: pageOf(AuditEntry),
});

export const AuditMark = z
  .string()
  .regex(/^\d{1,15}:[0-9a-f]{64}$/, 'Use an entry’s sequence and hash, with ":" between them');

export const Verification = z.object({
  valid: z.boolean(),
  entries: z.int(),
  signed_through: z.int().optional().describe('The last entry that a signature covers.'),
  signed_at: Time.optional(),
  broken_at: z.int().optional().describe('The first entry that cannot be trusted.'),
  why: z.string().optional(),
});
export type Verification = z.infer<typeof Verification>;

export const verifyAudit = operation({
  name: 'audit.verify',
  summary: 'Check the audit log’s hash chain and its signed checkpoints',
  service,
  route: { method: 'GET', path: '/v1/audit/verify', access: [...ADMINS, 'operator'] },
  input: z.strictObject({
    expect: AuditMark.optional().describe('A mark that you kept, which the log must still hold.'),
  }),
  output: Verification,
  timeoutMs: 600_000,
});

export const auditLag = operation({
  name: 'audit.lag',
  summary: 'How far the activity log is behind the calls',
  service,
  input: Nothing,
  output: z.object({ lag_ms: z.number() }),
  timeoutMs: 2000,
});

export const catchUp = operation({
  name: 'audit.catch-up',
  summary: 'Answer once everything that is on the call stream now is on record',
  service,
  input: Nothing,
  output: Nothing,
});

/** The same of one partition, which the first partition's writer asks of each of the others. */
export const lagOf = (partition: string): typeof auditLag => ({
  ...auditLag,
  name: `${auditLag.name}.${partition}`,
});

const Position = z.object({ epoch: z.string(), sequence: z.int() });

export const catchUpOf = (partition: string): Operation<typeof Nothing, typeof Position> =>
  operation({ ...catchUp, name: `${catchUp.name}.${partition}`, output: Position });
