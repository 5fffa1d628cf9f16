import { Cursor, FilePart, type Download } from '../../operation/download';
import { ANY_PERSON, operationsOf } from '../../operation/operation';
import { ActivityFilter, TimeRange } from './activity';
import { AuditFilter, AUDITORS } from './audit-log';

const operation = operationsOf('audit');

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
  route: { method: 'GET', path: '/v1/activity/export.jsonl', access: ANY_PERSON },
  input: ActivityExport,
  output: FilePart,
  download: jsonLines('activity'),
});

export const exportActivityCsv = operation({
  name: 'activity.export.csv',
  summary: 'Export calls as CSV, newest first, without arguments or results',
  route: { method: 'GET', path: '/v1/activity/export.csv', access: ANY_PERSON },
  input: ActivityExport,
  output: FilePart,
  download: csv('activity'),
});

export const exportAuditJsonl = operation({
  name: 'audit.export.jsonl',
  summary: 'Export the audit log as JSON Lines. Without filters, it can be verified offline',
  route: { method: 'GET', path: '/v1/audit/export.jsonl', access: AUDITORS },
  input: AuditExport,
  output: FilePart,
  download: jsonLines('audit'),
});

export const exportAuditCsv = operation({
  name: 'audit.export.csv',
  summary: 'Export the audit log as CSV, oldest first',
  route: { method: 'GET', path: '/v1/audit/export.csv', access: AUDITORS },
  input: AuditExport,
  output: FilePart,
  download: csv('audit'),
});
