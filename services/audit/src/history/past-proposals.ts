import {
  countPastProposals,
  countRejections,
  readPastProposals,
  readToolsUsed,
  type ProposalOutcome,
} from '@toolgate/contracts/audit';
import type { ErrorCode } from '@toolgate/contracts/errors';
import {
  BY_PROPOSER,
  callRecordId,
  idsBetween,
  WAITED,
  type CallRecord,
} from '../calls/call-record';
import type { ReaderContext } from '../store';

/** The tool got the call and would not have it. An outage is no fault of the agent's. */
const REJECTIONS: ErrorCode[] = ['tool_error', 'upstream_rejected'];

/** Nothing, while it is open or if it ended for a reason that says nothing of the agent. */
function outcomeOf(record: CallRecord): ProposalOutcome | undefined {
  const { status, error } = record;
  if (record.flagged) return 'flagged';
  if (error?.code === 'lapsed') return 'lapsed';
  if (record.answer === undefined) return undefined;
  if (status === 'declined') return 'declined';
  if (record.edited_arguments !== undefined) return 'edited';
  if (error && REJECTIONS.includes(error.code)) return 'failed';
  return status === 'succeeded' ? 'approved' : undefined;
}

/** A track record is read from the calls themselves, so that no call writes anything for it. */
export function serveTrackRecords({ serveCaughtUp, store: { calls } }: ReaderContext): void {
  serveCaughtUp(countPastProposals, async ({ from, agent }, { workspace }) => {
    const stages = [
      { $match: { _id: idsBetween(workspace, from), agent, ...WAITED } },
      { $group: { _id: { agent: '$agent', tool: '$tool' }, proposals: { $sum: 1 } } },
      { $project: { _id: 0, agent: '$_id.agent', tool: '$_id.tool', proposals: 1 } },
    ];
    const items = await calls.documents
      .aggregate<{ agent: string; tool: string; proposals: number }>(stages, { hint: BY_PROPOSER })
      .toArray();
    return { items };
  });

  serveCaughtUp(readPastProposals, async ({ from, limit, ...whose }, { workspace }) => {
    const filter = { _id: idsBetween(workspace, from), ...whose, ...WAITED };
    const records = await calls.documents
      .find(
        { ...filter, ended_at: { $exists: true } },
        { hint: BY_PROPOSER, sort: { _id: -1 }, limit },
      )
      .toArray();
    const items = records.reverse().flatMap((record) => {
      const outcome = outcomeOf(record);
      return outcome ? { at: record.received_at, outcome, place: record.arguments } : [];
    });
    return { items };
  });

  serveCaughtUp(countRejections, async ({ ids }, { workspace }) => {
    const _id = { $in: ids.map((id) => callRecordId(workspace, id)) };
    return {
      rejected: await calls.documents.countDocuments({ _id, 'error.code': { $in: REJECTIONS } }),
    };
  });

  serveCaughtUp(readToolsUsed, async ({ agent, from }, { workspace }) => {
    const [[first], tools] = await Promise.all([
      calls.oldest(idsBetween(workspace, 0), 1, agent),
      calls.toolsOf(agent, idsBetween(workspace, from)),
    ]);
    return { tools, first_call_at: first?.received_at };
  });
}
