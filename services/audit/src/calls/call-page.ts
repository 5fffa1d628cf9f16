import { addTo } from '@toolgate/contracts/primitives';
import { cutIntoBatches } from '@toolgate/durable/chunks';
import type { CallRecord } from './call-record';

/** Fewer calls than this stay documents, so that a quiet workspace makes no tiny pages. */
export const MIN_PAGE_CALLS = 8;
const MAX_PAGE_CALLS = 256;

/** `call_` and all but the last two digits of an id's time: calls within 1.3 s share it. */
const PERIOD_LENGTH = 12;

/** What calls are looked up by, apart from their ids. */
export type CallKind = Partial<Pick<CallRecord, 'agent' | 'person' | 'connection' | 'tool'>>;

/** Calls of one workspace and period. Calls end out of order, so pages of a period may overlap. */
export interface CallPage {
  /** The highest record id in it. */
  _id: string;
  /** The lowest. */
  first: string;
  workspace: string;
  count: number;
  last_ended_at: number;
  kinds: CallKind[];
  /** The JSON of `Table`. */
  table: string;
}

type Field = keyof CallRecord;

/** A field is stored once if all the calls agree on it, and else as a column with null for none. */
interface Table {
  shared: Partial<Record<Field, unknown>>;
  columns: Partial<Record<Field, unknown[]>>;
}

/** The start that a record id has in common with every other in its page. */
export function periodOf(recordId: string): string {
  return recordId.slice(0, recordId.indexOf(' ') + 1 + PERIOD_LENGTH);
}

export const byId = (a: CallRecord, b: CallRecord): number => (a._id < b._id ? -1 : 1);

/** It ran at once, for nothing, and succeeded. So it holds no text that would have to be erased. */
function isPlain({ status, decision, approval, answer, error, cost }: CallRecord): boolean {
  return status === 'succeeded' && decision === 'run' && !(approval ?? answer ?? error ?? cost);
}

/** Says which new calls share a page, and which are documents of their own. */
export function sortIntoPages(records: CallRecord[]): {
  paged: CallRecord[][];
  single: CallRecord[];
} {
  const paged: CallRecord[][] = [];
  const single: CallRecord[] = [];
  const byPeriod = new Map<string, CallRecord[]>();
  for (const record of records) {
    if (isPlain(record)) addTo(byPeriod, periodOf(record._id), record);
    else single.push(record);
  }
  for (const calls of byPeriod.values()) {
    const evenSize = Math.ceil(calls.length / Math.ceil(calls.length / MAX_PAGE_CALLS));
    if (calls.length < MIN_PAGE_CALLS) single.push(...calls);
    else paged.push(...cutIntoBatches(calls.sort(byId), evenSize));
  }
  return { paged, single };
}

function kindsOf(records: CallRecord[]): CallKind[] {
  const kinds = new Map<string, CallKind>();
  let last: CallKind = {};
  for (const { agent, person, connection, tool } of records) {
    const isSameCaller = agent === last.agent && person === last.person;
    if (isSameCaller && tool === last.tool && connection === last.connection) continue;
    last = { agent, person, connection, tool };
    kinds.set(`${agent} ${person ?? ''} ${connection} ${tool}`, last);
  }
  return [...kinds.values()];
}

function tableOf(records: CallRecord[]): Table {
  const fields = new Set<Field>();
  for (const record of records) {
    for (const field in record) fields.add(field as Field);
  }
  const table: Table = { shared: {}, columns: {} };
  for (const field of fields) {
    const column = records.map((record) => record[field]);
    if (column.every((value) => value === column[0])) table.shared[field] = column[0];
    else table.columns[field] = column;
  }
  return table;
}

/** `records` are in the order of their ids. */
export function pageOf(records: CallRecord[]): CallPage {
  const { _id: first, workspace } = records[0] as CallRecord;
  return {
    _id: (records.at(-1) as CallRecord)._id,
    first,
    workspace,
    count: records.length,
    last_ended_at: Math.max(...records.map(({ ended_at = 0 }) => ended_at)),
    kinds: kindsOf(records),
    table: JSON.stringify(tableOf(records)),
  };
}

/** A page's calls of one kind, in the order of their ids. */
export function callsIn(
  page: Pick<CallPage, 'count' | 'table'>,
  kind: CallKind = {},
): CallRecord[] {
  const { shared, columns } = JSON.parse(page.table) as Table;
  let rows = Array.from({ length: page.count }, (_, row) => row);
  for (const [field, wanted] of Object.entries(kind) as [Field, string | undefined][]) {
    if (wanted === undefined) continue;
    rows = rows.filter((row) => (columns[field]?.[row] ?? shared[field]) === wanted);
  }
  const varying = Object.entries(columns) as [Field, unknown[]][];
  return rows.map((row) => {
    const record = { ...shared };
    for (const [field, column] of varying) {
      if (column[row] !== null) record[field] = column[row];
    }
    return record as CallRecord;
  });
}
