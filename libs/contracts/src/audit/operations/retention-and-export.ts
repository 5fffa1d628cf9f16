import { z } from 'zod';
import { patchOf } from '../../operation/patch';
import { Retention } from '../records/retention';
import { Id, Time, type ServiceName } from '../../common/vocabulary';
import { Cursor, FilePart, type Download } from '../../operation/download';
import {
  ADMINS,
  ANY_PERSON,
  ANYONE,
  Nothing,
  operation,
  OWNERS,
  type Access,
  type Operation,
} from '../../operation/operation';
import { ActivityFilter, AuditFilter, TimeRange } from './activity';

const service = 'audit';
const AUDITORS: Access[] = [...ADMINS, 'operator'];

const jsonLines = (name: string): Download => ({
  mediaType: 'application/jsonl',
  filename: `${name}.jsonl`,
});
const csv = (name: string): Download => ({ mediaType: 'text/csv', filename: `${name}.csv` });

const ActivityExport = ActivityFilter.extend(Cursor);
const AuditExport = AuditFilter.extend({ ...TimeRange, ...Cursor });

export const exportActivityJsonl = operation({
  name: 'activity.export.jsonl',
  summary: 'Export calls as JSON Lines, newest first, without arguments or results',
  service,
  route: { method: 'GET', path: '/v1/activity/export.jsonl', access: ANY_PERSON },
  input: ActivityExport,
  output: FilePart,
  download: jsonLines('activity'),
});

export const exportActivityCsv = operation({
  name: 'activity.export.csv',
  summary: 'Export calls as CSV, newest first, without arguments or results',
  service,
  route: { method: 'GET', path: '/v1/activity/export.csv', access: ANY_PERSON },
  input: ActivityExport,
  output: FilePart,
  download: csv('activity'),
});

export const exportAuditJsonl = operation({
  name: 'audit.export.jsonl',
  summary: 'Export the audit log as JSON Lines. Without filters, it can be verified offline',
  service,
  route: { method: 'GET', path: '/v1/audit/export.jsonl', access: AUDITORS },
  input: AuditExport,
  output: FilePart,
  download: jsonLines('audit'),
});

export const exportAuditCsv = operation({
  name: 'audit.export.csv',
  summary: 'Export the audit log as CSV, oldest first',
  service,
  route: { method: 'GET', path: '/v1/audit/export.csv', access: AUDITORS },
  input: AuditExport,
  output: FilePart,
  download: csv('audit'),
});

export const getAuditKey = operation({
  name: 'audit.key',
  summary: 'Get the public key that checks the audit log’s checkpoints',
  service,
  route: { method: 'GET', path: '/v1/audit/key', access: ANYONE },
  input: Nothing,
  output: z.object({
    algorithm: z.literal('Ed25519'),
    public_key: z.string().describe('32 bytes, in hex.'),
  }),
});

export const makeCheckpoint = operation({
  name: 'audit.checkpoint',
  summary: 'Sign the audit log as it stands, and get a mark to keep elsewhere',
  service,
  route: { method: 'POST', path: '/v1/audit/checkpoints', access: AUDITORS },
  input: Nothing,
  output: z.object({
    mark: z.string().describe('Give it to a later verification as `expect`.'),
    signed_at: Time,
  }),
});

export const eraseCall = operation({
  name: 'activity.erase',
  summary: 'Erase an ended call’s arguments and result. For those who may see them, and owners',
  service,
  route: { method: 'POST', path: '/v1/activity/{id}/erase', access: ANY_PERSON },
  input: z.strictObject({ id: Id }),
  output: Nothing,
});

/** Where the services keep what they have of one call. */
export const CallCopies = z.object({
  workspace: z.string(),
  call_id: z.string(),
  approval_id: z.string().optional(),
  run_id: z.string().optional(),
  is_paid: z.boolean(),
});
export type CallCopies = z.infer<typeof CallCopies>;

/** Served by each service that keeps a copy of a call's arguments or result. */
export function eraseCopiesIn(keeper: ServiceName): Operation<typeof CallCopies, typeof Nothing> {
  return operation({
    name: 'erase-copies',
    summary: 'Erase this service’s copies of a call’s arguments and result',
    service: keeper,
    input: CallCopies,
    output: Nothing,
  });
}

export const findClaimedRuns = operation({
  name: 'monid.claimed-runs',
  summary: 'Of these paid calls, those whose end the connector has reported or will report',
  service: 'connector',
  input: z.object({ call_ids: z.array(z.string()) }),
  output: z.object({ call_ids: z.array(z.string()) }),
});

export const getRetention = operation({
  name: 'retention.get',
  summary: 'Get how long calls, arguments and results are kept',
  service,
  route: { method: 'GET', path: '/v1/retention', access: ANY_PERSON },
  setting: 'retention',
  input: Nothing,
  output: Retention,
});

export const setRetention = operation({
  name: 'retention.set',
  summary:
    'Set how long calls, arguments and results are kept, those on record too. What you leave out stays',
  service,
  route: { method: 'PUT', path: '/v1/retention', access: OWNERS },
  setting: 'retention',
  input: patchOf(Retention),
  output: Retention,
});
