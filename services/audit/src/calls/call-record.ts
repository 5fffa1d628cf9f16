import { lowestIdAt } from '@toolgate/bus';
import { CallStatus, type LoggedFields } from '@toolgate/contracts/calls';
import type { Problem } from '@toolgate/contracts/errors';
import type { Badge, Cost, Permission } from '@toolgate/contracts/primitives';
import { Schema } from '@toolgate/service';

/** A call on record. Its status only ever advances. Times are milliseconds since the epoch. */
export interface CallRecord extends LoggedFields {
  /** See `callRecordId`. */
  _id: string;
  workspace: string;
  trace_id: string;
  status: CallStatus;
  decision?: 'run' | 'wait' | 'refuse';
  connection?: string;
  permission?: Permission;
  /** Set once the connection has dealt with the call. */
  badge?: Badge;
  approvers?: string[];
  /** For a call that waited: the definition that it was proposed on. */
  fingerprint?: string;
  flagged?: { by: string; at: string };
  approval?: { id: string; expires_at: number; why: string };
  answer?: { by: string; at: number; reason?: string };
  /** Erasing leaves its code, and none of its text. */
  error?: Partial<Problem> & Pick<Problem, 'code'>;
  cost?: Cost;
  session_restarted?: true;
  /** For an identical retry: the id of the call whose outcome it shares. */
  joined?: string;
  retries?: number;
  received_at: number;
  decided_at?: number;
  sent_at?: number;
  ended_at?: number;
  /** Where each body is kept. */
  arguments?: string;
  edited_arguments?: string;
  result?: string;
  /** Kept here only until it goes into the chain with the call's end. */
  arguments_digest?: string;
}

/** Call ids sort by time, so this one index lists a workspace's calls in order. */
export function callRecordId(workspace: string, callId: string): string {
  return `${workspace} ${callId}`;
}

/** Sorts after the ids of the calls that came before this time, and before all others. */
export function firstIdAt(instant: number): string {
  return lowestIdAt('call', instant);
}

export const AFTER_EVERY_ID = '~';

export type IdRange = { $gte: string; $lt: string };

export function idRange(workspace: string, from = '', before = AFTER_EVERY_ID): IdRange {
  return { $gte: callRecordId(workspace, from), $lt: callRecordId(workspace, before) };
}

/** The record ids of a workspace's calls from one instant, and up to another. */
export function idsBetween(workspace: string, from: number, until?: number): IdRange {
  const before = until === undefined ? undefined : firstIdAt(until + 1);
  return idRange(workspace, firstIdAt(from), before);
}

export function callIdOf({ _id, workspace }: CallRecord): string {
  return _id.slice(workspace.length + 1);
}

export const BY_AGENT = { agent: 1, _id: 1 } as const;
export const BY_PERSON = { person: 1, _id: 1 } as const;

/** Holds only the calls that have not succeeded, so most calls pay nothing for it. */
export const BY_STATUS = { status: 1, _id: 1 } as const;

/** Holds only the calls that waited for a person. */
export const BY_PROPOSER = { agent: 1, tool: 1, _id: 1 } as const;
export const WAITED = { decision: 'wait' } as const;

/** Each has an index of only such calls, by which their texts are erased in time. */
export const HAS_ERROR_TEXT = { 'error.why': { $exists: true } };
export const HAS_REASON = { 'answer.reason': { $exists: true } };

// MongoDB names an index after its keys, so these two must differ.
const BY_ERROR_TEXT = { workspace: 1, ended_at: 1 } as const;
const BY_REASON = { workspace: 1, ended_at: -1 } as const;

export function callRecordSchema(): Schema<CallRecord> {
  const unusual = CallStatus.exclude(['succeeded']).options;
  return new Schema<CallRecord>({ _id: String, workspace: String }, { strict: false })
    .index(BY_AGENT)
    .index(BY_PROPOSER, { partialFilterExpression: WAITED })
    .index(BY_PERSON, { partialFilterExpression: { person: { $exists: true } } })
    .index(BY_ERROR_TEXT, { partialFilterExpression: HAS_ERROR_TEXT })
    .index(BY_REASON, { partialFilterExpression: HAS_REASON })
    .index(BY_STATUS, { partialFilterExpression: { status: { $in: unusual } } });
}
