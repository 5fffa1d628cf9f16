import type { ActivityFilter } from '@toolgate/contracts/audit';
import type { CallStatus } from '@toolgate/contracts/calls';
import { SECOND_MS } from '@toolgate/contracts/primitives';
import type { mongo } from 'mongoose';
import { boundsOf } from '../time-range';
import { blockOf, tagsOf, type CallIndex } from './call-index';
import {
  BY_AGENT,
  BY_PERSON,
  BY_STATUS,
  firstIdAt,
  idRange,
  type CallRecord,
  type IdRange,
} from './call-record';

const BLOCKS_AT_A_TIME = 250;

/** A call's id is made within moments of its arrival, not at the very same time. */
const ID_SLACK_MS = SECOND_MS;

/** A retry that joined another call is not a call of its own. */
const NOT_JOINED = { joined: { $exists: false } } as const;

export interface CallQuery extends ActivityFilter {
  /** Only calls before the one with this id. */
  cursor?: string;
  limit: number;
}

export function rangeOf(workspace: string, query: CallQuery): IdRange {
  const { since, until } = boundsOf(query);
  const from = query.since && firstIdAt(since - ID_SLACK_MS);
  const ends = [query.cursor, query.until && firstIdAt(until + ID_SLACK_MS)];
  return idRange(workspace, from, ends.filter(Boolean).sort()[0]);
}

function indexFor({ status, person, agent }: CallQuery): mongo.Hint {
  if (status !== undefined && status !== 'succeeded') return BY_STATUS;
  if (person !== undefined) return BY_PERSON;
  return agent === undefined ? { _id: 1 } : BY_AGENT;
}

/** Newest first. Every filter is served by an index, or by the blocks that stand in for one. */
export async function findDocuments(
  documents: mongo.Collection<CallRecord>,
  index: CallIndex,
  workspace: string,
  query: CallQuery,
): Promise<CallRecord[]> {
  const { agent, person, connection, tool, status, limit } = query;
  const { since, until } = boundsOf(query);
  const range = rangeOf(workspace, query);
  const received_at = { $gte: since, $lt: until };
  const filter = { agent, person, connection, tool, status, received_at, ...NOT_JOINED };
  const hint = indexFor(query);
  const find = (_id: mongo.Filter<CallRecord>['_id'], most: number): Promise<CallRecord[]> =>
    documents.find({ ...filter, _id }, { sort: { _id: -1 }, limit: most, hint }).toArray();

  const tags = tagsOf(query);
  if (tags.length === 0 || hint === BY_STATUS) return find(range, limit);

  const found: CallRecord[] = [];
  const left = { $gte: blockOf({ _id: range.$gte, workspace }), $lt: range.$lt };
  while (found.length < limit) {
    const blocks = await index.findBlocks(tags, left, BLOCKS_AT_A_TIME);
    if (blocks.length === 0) break;
    // Ids need no escaping, and MongoDB serves an anchored pattern as an index range.
    const $in = blocks.map((block) => new RegExp(`^${block}`));
    found.push(...(await find({ ...range, $in }, limit - found.length)));
    left.$lt = blocks.at(-1) as string;
  }
  return found;
}

/** Those of a status other than `succeeded`, by the index that holds only such calls. */
export function countCallsIn(
  documents: mongo.Collection<CallRecord>,
  workspace: string,
  status: CallStatus,
): Promise<number> {
  const filter = { status, _id: idRange(workspace), ...NOT_JOINED };
  return documents.countDocuments(filter, { hint: BY_STATUS });
}
