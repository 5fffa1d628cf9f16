import type { ApprovalStatus } from '@toolgate/contracts/approval';
import {
  REMOVALS,
  type Amount,
  type Answer,
  type ApprovalProof,
  type CallHeader,
  type FinalStatus,
  type Removal,
  type Target,
} from '@toolgate/contracts/calls';
import { ERRORS } from '@toolgate/contracts/errors';
import type { Cost, Risk } from '@toolgate/contracts/primitives';
import { Schema } from '@toolgate/service';

/** What a proposal knows of one version of its arguments, whose text is stored apart. */
export interface ArgumentsInfo {
  /** Erased with the arguments, as is the amount. */
  digest?: string;
  bytes: number;
  amount?: Amount;
}

/** Times are milliseconds since the epoch, apart from the one that MongoDB deletes by. */
export interface Proposal {
  /** The approval's id, which sorts by age. */
  _id: string;
  workspace: string;
  call: CallHeader;
  target: Target;
  /** The connection's, when the call was proposed. */
  revision: string;
  risks: Risk[];
  cost?: Cost;
  summary: string;
  why: string;
  approvers?: string[];
  answerers: string[];
  proposed: ArgumentsInfo;
  edited?: ArgumentsInfo;
  /** Shared by identical calls. */
  retry_key: string;
  /** The agent was given the outcome, so an identical call is a new one. */
  collected: boolean;
  status: ApprovalStatus;
  created_at: number;
  expires_at: number;
  answer?: Answer;
  /** The vendor's account that its approver had linked. */
  account?: string;
  /** What was taken away, if that is why it was withdrawn. */
  removal?: Removal;
  /** Its call was cancelled after it was approved. */
  cancelled?: true;
  call_status?: FinalStatus;
  ended_at?: number;
  /** When to publish what follows from the status, until that is seen to have had its effect. */
  not_before?: number;
  relays?: number;
  /** Set once the arguments are erased, so that they cannot outlast the proposal. */
  delete_at?: Date;
}

export type Version = 'proposed' | 'edited';

export interface StoredArguments {
  _id: string;
  workspace: string;
  json: string;
}

export function argumentsId({ _id }: Pick<Proposal, '_id'>, version: Version): string {
  return `${_id}/${version}`;
}

/** A proposal lapses on time, whether or not the sweeper has come by. */
export function statusAt({ status, expires_at }: Proposal, now: number): ApprovalStatus {
  return status === 'pending' && expires_at <= now ? 'lapsed' : status;
}

/** Tells the agent, and whoever comes to answer, why a proposal was withdrawn. */
export function whyWithdrawn({ removal }: Proposal): string {
  return removal ? `${REMOVALS[removal].why} Its proposal was withdrawn.` : ERRORS.withdrawn.why;
}

/** The proof that the call carries if this answer approves the proposal. */
export function proofOf(proposal: Proposal, answer: Answer): ApprovalProof {
  const { _id, target, revision, edited, proposed, cancelled } = proposal;
  return {
    ...answer,
    approval_id: _id,
    fingerprint: target.fingerprint,
    revision,
    arguments_digest: (edited ?? proposed).digest ?? '',
    edited: edited !== undefined,
    cancelled,
  };
}

export const QUEUE_INDEX = { workspace: 1, answerers: 1, status: 1, _id: -1 } as const;

export function proposalSchema(): Schema<Proposal> {
  const whilePending = { partialFilterExpression: { status: 'pending' } };
  return new Schema<Proposal>({
    _id: String,
    workspace: String,
    call: Object,
    target: Object,
    revision: String,
    risks: [String],
    cost: Object,
    summary: String,
    why: String,
    approvers: { type: [String], default: undefined },
    answerers: [String],
    proposed: Object,
    edited: Object,
    retry_key: String,
    collected: Boolean,
    status: String,
    created_at: Number,
    expires_at: Number,
    answer: Object,
    account: String,
    removal: String,
    cancelled: Boolean,
    call_status: String,
    ended_at: Number,
    not_before: Number,
    relays: Number,
    delete_at: Date,
  })
    .index(QUEUE_INDEX)
    .index({ workspace: 1, retry_key: 1 }, { partialFilterExpression: { collected: false } })
    .index({ workspace: 1, 'call.agent': 1, expires_at: 1 }, whilePending)
    .index({ expires_at: 1 }, whilePending)
    .index({ not_before: 1 }, { sparse: true })
    .index({ delete_at: 1, ended_at: 1 })
    .index({ delete_at: 1 }, { sparse: true, expireAfterSeconds: 0 });
}

export function argumentsSchema(): Schema<StoredArguments> {
  return new Schema<StoredArguments>({
    _id: String,
    workspace: { type: String, index: true },
    json: String,
  });
}
