import {
  countHistory,
  readHistory,
  readPastArguments,
  type HistorySpan,
  type PastCalls,
} from '@toolgate/contracts/audit';
import { maySee } from '@toolgate/contracts/calls';
import { addTo, type Caller } from '@toolgate/contracts/primitives';
import {
  BY_PROPOSER,
  callIdOf,
  callRecordId,
  idsBetween,
  WAITED,
  type CallRecord,
  type IdRange,
} from '../calls/call-record';
import type { ReaderContext } from '../store';

/** Small enough that a live call that comes behind a slice hardly waits. */
const SLICE_CALLS = 400;
const MAX_ARGUMENT_BYTES = 128 * 1024;

const refusalOf = ({ decision, error }: CallRecord): string | undefined =>
  decision === 'refuse' ? error?.code : undefined;

/** Groups the calls that differ only in their arguments. A retry that joined another is that call. */
function groupAlike(records: CallRecord[]): CallRecord[][] {
  const groups = new Map<string, CallRecord[]>();
  for (const record of records) {
    const { agent, person, tool, approvers, decision, joined } = record;
    if (decision === undefined || joined !== undefined) continue;
    addTo(groups, JSON.stringify([agent, person, tool, approvers, refusalOf(record)]), record);
  }
  return [...groups.values()];
}

/** A count of the calls that a rule matches tells of their arguments, so it is for their viewers. */
function toPastCalls(group: CallRecord[], caller: Caller): PastCalls {
  const earliest = group.reduce((a, b) => (b.received_at < a.received_at ? b : a));
  const { agent, person, tool } = earliest;
  const places = maySee(caller, earliest) ? group.map((call) => call.arguments ?? '') : undefined;
  return { agent, person, tool, refusal: refusalOf(earliest), ids: group.map(callIdOf), places };
}

function rangeOf(workspace: string, span: HistorySpan & { cursor?: string }): IdRange {
  const range = idsBetween(workspace, span.from, span.until);
  // With a space added, it sorts just after the cursor's own call.
  if (span.cursor !== undefined) range.$gte = callRecordId(workspace, `${span.cursor} `);
  return range;
}

export function servePastCalls({ serve, serveCaughtUp, store }: ReaderContext): void {
  const { calls, bodies } = store;

  function readSlice(_id: IdRange, { proposals_of }: HistorySpan): Promise<CallRecord[]> {
    if (proposals_of === undefined) return calls.oldest(_id, SLICE_CALLS);
    const options = { sort: { _id: 1 }, limit: SLICE_CALLS, hint: BY_PROPOSER } as const;
    return calls.documents.find({ _id, ...proposals_of, ...WAITED }, options).toArray();
  }

  serveCaughtUp(countHistory, async (span, { workspace }) => {
    const _id = rangeOf(workspace, span);
    if (span.proposals_of === undefined) return { records: await calls.count(_id) };
    const filter = { _id, ...span.proposals_of, ...WAITED };
    return { records: await calls.documents.countDocuments(filter, { hint: BY_PROPOSER }) };
  });

  serve(readHistory, async (span, caller) => {
    const slice = await readSlice(rangeOf(caller.workspace, span), span);
    const last = slice[SLICE_CALLS - 1];
    return {
      groups: groupAlike(slice).map((group) => toPastCalls(group, caller)),
      records: slice.length,
      next_cursor: last ? callIdOf(last) : null,
    };
  });

  serve(readPastArguments, async ({ places }, { workspace }) => ({
    texts: await bodies.readMany(workspace, places, MAX_ARGUMENT_BYTES),
  }));
}
