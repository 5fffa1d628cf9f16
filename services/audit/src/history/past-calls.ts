import {
  countHistory,
  readHistory,
  readPastArguments,
  type HistorySpan,
  type PastCalls,
} from '@toolgate/contracts/audit';
import { maySee } from '@toolgate/contracts/calls';
import type { Caller } from '@toolgate/contracts/primitives';
import type { mongo } from 'mongoose';
import { BY_PROPOSER, callRecordId, WAITED, type CallRecord } from '../calls/call-record';
import { idsBetween } from '../calls/find-calls';
import type { ReaderContext } from '../store';

/** Small enough that a live call that comes behind a slice hardly waits. */
const SLICE_CALLS = 400;
const MAX_ARGUMENT_BYTES = 128 * 1024;

interface Group {
  _id: Omit<PastCalls, 'ids' | 'places'> & Pick<CallRecord, 'approvers'> & { counts: boolean };
  ids: string[];
  places: string[];
  earliest: number;
}

/** A count of the calls that a rule matches tells of their arguments, so it is for their viewers. */
function toPastCalls({ _id, ids, places, earliest }: Group, caller: Caller): PastCalls {
  const { agent, person, tool, refusal } = _id;
  const isViewer = maySee(caller, { ..._id, received_at: earliest });
  return { agent, person, tool, refusal, ids, places: isViewer ? places : undefined };
}

function queryOf(
  workspace: string,
  { from, until, proposals_of, cursor }: HistorySpan & { cursor?: string },
): { filter: mongo.Filter<CallRecord>; hint: mongo.Hint } {
  const { $gte, $lt } = idsBetween(workspace, from, until);
  const _id = cursor === undefined ? { $gte, $lt } : { $gt: callRecordId(workspace, cursor), $lt };
  return proposals_of
    ? { filter: { _id, ...proposals_of, ...WAITED }, hint: BY_PROPOSER }
    : { filter: { _id }, hint: { _id: 1 } };
}

/** MongoDB does the grouping, so a call costs this process little more than its id. */
function grouping(workspace: string): mongo.Document {
  return {
    _id: {
      agent: '$agent',
      person: '$person',
      tool: '$tool',
      approvers: '$approvers',
      refusal: { $cond: [{ $eq: ['$decision', 'refuse'] }, '$error.code', '$$REMOVE'] },
      // A retry that joined another call is that call.
      counts: { $and: ['$decision', { $not: ['$joined'] }] },
    },
    ids: { $push: { $substrBytes: ['$_id', callRecordId(workspace, '').length, -1] } },
    earliest: { $min: '$received_at' },
    places: { $push: { $ifNull: ['$arguments', ''] } },
  };
}

export function servePastCalls({ serve, serveCaughtUp, store }: ReaderContext): void {
  const { calls, bodies } = store;

  serveCaughtUp(countHistory, async (span, { workspace }) => {
    const { filter, hint } = queryOf(workspace, span);
    return { records: await calls.countDocuments(filter, { hint }) };
  });

  serve(readHistory, async (span, caller) => {
    const { workspace } = caller;
    const { filter, hint } = queryOf(workspace, span);
    const slice = [{ $match: filter }, { $sort: { _id: 1 } }, { $limit: SLICE_CALLS }];
    const found = await calls
      .aggregate<Group>([...slice, { $group: grouping(workspace) }], {
        hint,
        batchSize: SLICE_CALLS,
      })
      .toArray();
    const records = found.reduce((sum, { ids }) => sum + ids.length, 0);
    const lastIds = found.map(({ ids }) => ids.at(-1));
    const last = lastIds.sort().at(-1) ?? null;
    return {
      groups: found.filter(({ _id }) => _id.counts).map((group) => toPastCalls(group, caller)),
      records,
      next_cursor: records < SLICE_CALLS ? null : last,
    };
  });

  serve(readPastArguments, async ({ places }, { workspace }) => ({
    texts: await bodies.readMany(workspace, places, MAX_ARGUMENT_BYTES),
  }));
}
