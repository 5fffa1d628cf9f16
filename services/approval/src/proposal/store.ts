import { ApprovalStatus } from '@toolgate/contracts/approval';
import { DEFAULT_RETENTION } from '@toolgate/contracts/audit';
import type { CallHeader, FinalStatus } from '@toolgate/contracts/calls';
import { DAY_MS, type Caller } from '@toolgate/contracts/primitives';
import { DueWork } from '@toolgate/durable';
import type { Database } from '@toolgate/service';
import type { Cursor, Model, mongo } from 'mongoose';
import { bothArgumentsIds, EXPIRING_FIELDS } from './erasure';
import {
  argumentsId,
  argumentsSchema,
  proposalSchema,
  QUEUE_INDEX,
  type Proposal,
  type StoredArguments,
} from './proposal';

export const PROPOSALS_KEPT_MS = 90 * DAY_MS;

/** How many proposals a background job takes at a time. */
export const ROUND_SIZE = 200;

/** How much argument text one page, transaction or round of publishing holds in memory. */
export const MAX_BATCH_BYTES = 8 * 1024 * 1024;

export interface Draft {
  proposal: Proposal;
  json: string;
}

export interface QueueQuery {
  workspace: string;
  tags: string[];
  status?: ApprovalStatus;
  before?: string;
  limit: number;
}

const STOP_RELAYING = { $unset: { not_before: true, relays: true } } as const;

function openOrEndedSince(since: number): object {
  const ends = [{ ended_at: null }, { ended_at: { $gte: since } }];
  return { $or: ends.map((end) => ({ delete_at: null, ...end })) };
}

/** Each change of a proposal's state is one conditional write. */
export class ProposalStore {
  readonly dueToRelay: DueWork<Proposal>;

  private constructor(
    private readonly database: Database,
    private readonly proposals: Model<Proposal>,
    private readonly texts: Model<StoredArguments>,
  ) {
    const field = { name: 'not_before', type: 'milliseconds' } as const;
    this.dueToRelay = new DueWork(database.storedAs<Proposal>('proposals'), database.clock, field);
  }

  static async open(database: Database): Promise<ProposalStore> {
    const [proposals, texts] = await Promise.all([
      database.collection('proposals', proposalSchema()),
      database.collection('arguments', argumentsSchema()),
    ]);
    return new ProposalStore(database, proposals, texts);
  }

  async insert(drafts: Draft[], session: mongo.ClientSession): Promise<void> {
    const proposals = drafts.map(({ proposal }) => proposal);
    const texts = drafts.map(({ proposal, json }) => ({
      _id: argumentsId(proposal, 'proposed'),
      workspace: proposal.workspace,
      json,
    }));
    await this.proposals.insertMany(proposals, { session, lean: true });
    await this.texts.insertMany(texts, { session, lean: true });
  }

  get(workspace: string, id: string): Promise<Proposal | null> {
    return this.proposals.findOne({ _id: id, workspace }).lean();
  }

  /** By `argumentsId`. Those that were erased are missing. */
  async readArguments(ids: string[]): Promise<Map<string, string>> {
    const texts = await this.texts.find({ _id: { $in: ids } }).lean();
    return new Map(texts.map(({ _id, json }) => [_id, json]));
  }

  list({ workspace, tags, status, before, limit }: QueueQuery, now: number): Promise<Proposal[]> {
    // Naming every status lets MongoDB merge ranges of the index that are already in order.
    const statuses = status === undefined ? ApprovalStatus.options : [status];
    return this.proposals
      .find({
        workspace,
        answerers: { $in: tags },
        status: { $in: statuses },
        ...(before !== undefined && { _id: { $lt: before } }),
        ...(status === 'pending' && { expires_at: { $gt: now } }),
      })
      .sort({ _id: -1 })
      .hint(QUEUE_INDEX)
      .limit(limit)
      .batchSize(limit)
      .lean();
  }

  /** With only the fields that tell a proposal's state and whom it concerns. */
  findOpenOrEndedSince(workspace: string, since: number): Promise<Proposal[]> {
    return this.proposals
      .find({ workspace, ...openOrEndedSince(since) })
      .select('status call_status answerers call.id call.agent')
      .lean();
  }

  /** Newest first. */
  findUncollected(
    workspace: string,
    retryKeys: string[],
    session: mongo.ClientSession,
  ): Promise<Proposal[]> {
    const filter = { workspace, retry_key: { $in: retryKeys }, collected: false };
    return this.proposals.find(filter, null, { session }).sort({ created_at: -1 }).lean();
  }

  findCallersWaitingOn(
    workspace: string,
    connection: string,
  ): Promise<Pick<CallHeader, 'agent' | 'person'>[]> {
    return this.proposals.aggregate([
      { $match: { delete_at: null, ended_at: null, workspace, 'target.connection': connection } },
      { $group: { _id: { agent: '$call.agent', person: '$call.person' } } },
      { $replaceWith: '$_id' },
    ]);
  }

  countAllPending(now: number): Promise<number> {
    return this.proposals.countDocuments({ status: 'pending', expires_at: { $gt: now } });
  }

  countPending(
    { workspace, agent }: CallHeader,
    now: number,
    session: mongo.ClientSession,
  ): Promise<number> {
    return this.proposals.countDocuments(
      { workspace, 'call.agent': agent, status: 'pending', expires_at: { $gt: now } },
      { session },
    );
  }

  /** Counts an agent's pending proposals. `first` are those that lapse soonest. */
  async findPendingOf(
    query: { workspace: string; agent: string; connections: string[]; limit: number },
    now: number,
  ): Promise<{ count: number; first: Proposal[] }> {
    const filter = {
      workspace: query.workspace,
      'call.agent': query.agent,
      'target.connection': { $in: query.connections },
      status: 'pending' as const,
      expires_at: { $gt: now },
    };
    const first = await this.proposals
      .find(filter)
      .sort({ expires_at: 1 })
      .limit(query.limit)
      .lean();
    const isAll = first.length < query.limit;
    return { count: isAll ? first.length : await this.proposals.countDocuments(filter), first };
  }

  /** Answers with the changed proposal, or with null if it was answered first or has lapsed. */
  answer(
    proposal: Proposal,
    changes: Partial<Proposal>,
    now: number,
    editedJson?: string,
  ): Promise<Proposal | null> {
    const { _id, workspace } = proposal;
    const update = (session?: mongo.ClientSession): Promise<Proposal | null> =>
      this.proposals
        .findOneAndUpdate({ _id, status: 'pending', expires_at: { $gt: now } }, changes, {
          returnDocument: 'after',
          session,
        })
        .lean();
    if (editedJson === undefined) return update();

    return this.database.transaction(async (session) => {
      const answered = await update(session);
      const text = { _id: argumentsId(proposal, 'edited'), workspace, json: editedJson };
      if (answered) await this.texts.insertMany([text], { session, lean: true });
      return answered;
    });
  }

  everyPendingIn(workspace: string, now: number): Cursor<Proposal, unknown> {
    return this.proposals
      .find({ workspace, status: 'pending', expires_at: { $gt: now } })
      .lean()
      .cursor();
  }

  /** Those that policy has yet to decide, as when they wait out a limit. */
  everyUndecidedIn(workspace: string): AsyncIterable<Proposal> {
    return this.proposals
      .find({ not_before: { $gt: 0 }, workspace, status: 'approved' })
      .lean()
      .cursor();
  }

  findOverdue(now: number): Promise<Proposal[]> {
    const overdue = { status: 'pending', expires_at: { $lte: now } } as const;
    return this.proposals.find(overdue).limit(ROUND_SIZE).lean();
  }

  /** When the next pending proposal lapses, which may be never. */
  async firstExpiry(): Promise<number> {
    const pending = this.proposals.findOne({ status: 'pending' }, { expires_at: 1 });
    return (await pending.sort({ expires_at: 1 }).lean())?.expires_at ?? Infinity;
  }

  /** Answers with null if the proposal is no longer pending. */
  lapse({ _id, expires_at }: Proposal, relaying: Partial<Proposal>): Promise<Proposal | null> {
    const changes = { status: 'lapsed', call_status: 'expired', ended_at: expires_at, ...relaying };
    return this.proposals
      .findOneAndUpdate({ _id, status: 'pending' }, changes, { returnDocument: 'after' })
      .lean();
  }

  async stopRelaying(workspace: string, id: string): Promise<void> {
    await this.proposals.updateOne({ _id: id, workspace }, STOP_RELAYING);
  }

  /** Stores how the call ended, unless an end is stored already. */
  async noteEnd(workspace: string, id: string, status: FinalStatus, at: number): Promise<void> {
    const { matchedCount } = await this.proposals.updateOne(
      { _id: id, workspace, ended_at: { $exists: false } },
      { $set: { call_status: status, ended_at: at }, ...STOP_RELAYING },
    );
    if (matchedCount === 0) await this.stopRelaying(workspace, id);
  }

  async markCollected(id: string, agent: Caller): Promise<void> {
    await this.proposals.updateOne(
      { _id: id, workspace: agent.workspace, 'call.agent': agent.id, status: { $ne: 'pending' } },
      { collected: true },
    );
  }

  everyOpenOrEndedSince(since: number): AsyncIterable<Proposal> {
    return this.proposals.find(openOrEndedSince(since)).lean().cursor();
  }

  async amend(id: string, changes: Partial<Proposal>): Promise<void> {
    await this.proposals.updateOne({ _id: id }, changes);
  }

  async hasArguments(proposal: Proposal): Promise<boolean> {
    return (await this.texts.exists({ _id: argumentsId(proposal, 'proposed') })) !== null;
  }

  async eraseOldArguments(
    now: number,
    daysIn: (workspace: string) => number = () => DEFAULT_RETENTION.arguments_days,
  ): Promise<void> {
    for (const workspace of await this.proposals.distinct('workspace')) {
      await this.eraseEndedBefore(workspace, now - daysIn(workspace) * DAY_MS);
    }
  }

  private async eraseEndedBefore(workspace: string, instant: number): Promise<void> {
    const due = { workspace, delete_at: null, ended_at: { $lte: instant } };
    const deleteAt = { $toDate: { $toLong: { $add: ['$ended_at', PROPOSALS_KEPT_MS] } } };
    for (;;) {
      const old = await this.proposals.find(due, { _id: 1 }).limit(ROUND_SIZE).lean();
      if (old.length === 0) return;
      await this.texts.deleteMany({ _id: { $in: old.flatMap(bothArgumentsIds) } });
      await this.proposals.updateMany(
        { _id: { $in: old.map(({ _id }) => _id) } },
        [{ $set: { delete_at: deleteAt } }, { $unset: EXPIRING_FIELDS }],
        { updatePipeline: true },
      );
    }
  }
}
