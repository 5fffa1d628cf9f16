import { newId } from '@toolgate/bus';
import { answerersOf, type CallHeader, type Wait } from '@toolgate/contracts/calls';
import { problem, type Problem } from '@toolgate/contracts/errors';
import { MINUTE_MS, type Cost } from '@toolgate/contracts/primitives';
import { digestArguments, sha256 } from '@toolgate/service';
import { statusAt, type ArgumentsInfo, type Proposal } from './proposal';
import { summarize, type Names } from './summary';

const JOIN_AFTER_END_MS = 30 * MINUTE_MS;

export type IntakeResult =
  | { as: 'proposed'; approval_id: string }
  | { as: 'joined'; approval_id: string; into: string }
  | { as: 'refused'; error: Problem };

export function argumentsInfoOf(json: string): ArgumentsInfo {
  return { digest: digestArguments(json), bytes: Buffer.byteLength(json) };
}

export function costOf({ quoted_micros }: Wait): Cost | undefined {
  return quoted_micros === undefined ? undefined : { quoted_micros };
}

interface Asked {
  call: CallHeader;
  decision: Wait;
  json: string;
  /** When an earlier agent or person with the same id was last removed. */
  since?: number;
}

/** The proposal that a call becomes, unless it joins another or is refused. */
export function draftProposal(
  { call, decision, json, since }: Asked,
  names: Names,
  now: number,
): Proposal {
  const { target, revision, risks, why, approvers, expires_at } = decision;
  const proposed = argumentsInfoOf(json);
  // A workflow's step is never a retry of another call, however alike they are.
  const asker = [call.agent, call.person, call.key_origin?.key, since, call.started_by];
  return {
    _id: newId('apr'),
    workspace: call.workspace,
    call,
    target,
    revision,
    risks,
    cost: costOf(decision),
    summary: summarize(call, decision, names),
    why,
    approvers,
    answerers: answerersOf({ person: call.person, approvers }),
    proposed,
    retry_key: sha256(JSON.stringify([...asker, call.tool, proposed.digest])),
    collected: false,
    status: 'pending',
    created_at: now,
    expires_at,
  };
}

function asksTheSame(left: Proposal, right: Proposal): boolean {
  const audienceOf = ({ answerers }: Proposal): string => [...new Set(answerers)].sort().join();
  return (
    left.target.fingerprint === right.target.fingerprint &&
    left.revision === right.revision &&
    left.cost?.quoted_micros === right.cost?.quoted_micros &&
    audienceOf(left) === audienceOf(right)
  );
}

export function mayJoin(retry: Proposal, earlier: Proposal, now: number): boolean {
  if (earlier.collected || earlier.retry_key !== retry.retry_key) return false;
  const status = statusAt(earlier, now);
  // Joining one that can no longer be approved as it stands would strand the retry.
  if (status === 'pending') return asksTheSame(retry, earlier);
  const endedAt = status === 'lapsed' ? earlier.expires_at : earlier.ended_at;
  return endedAt === undefined || now - endedAt < JOIN_AFTER_END_MS;
}

export interface AgentQueue {
  /** Those that the drafts might join, newest first. */
  earlier: Proposal[];
  pending: number;
  maxPending: number;
}

/** Decides, in order, what becomes of each of one agent's calls. */
export function admit(drafts: Proposal[], queue: AgentQueue, now: number): IntakeResult[] {
  const byKey = new Map<string, Proposal[]>(drafts.map(({ retry_key }) => [retry_key, []]));
  for (const proposal of queue.earlier) byKey.get(proposal.retry_key)?.push(proposal);
  let room = queue.maxPending - queue.pending;

  return drafts.map((draft) => {
    const identical = byKey.get(draft.retry_key) as Proposal[];
    const first = identical.find((earlier) => mayJoin(draft, earlier, now));
    if (first) return { as: 'joined', approval_id: first._id, into: first.call.id };
    if (room <= 0) {
      const why = `This agent is at its limit of calls waiting for approval (${queue.maxPending}).`;
      return { as: 'refused', error: problem('too_many_proposals', { why }) };
    }
    room -= 1;
    identical.unshift(draft);
    return { as: 'proposed', approval_id: draft._id };
  });
}
