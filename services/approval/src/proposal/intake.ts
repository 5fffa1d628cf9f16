import { batchWhileBusy, type Body } from '@toolgate/bus';
import {
  isOwnCall,
  keyOf,
  type CallEvent,
  type CallHeader,
  type Wait,
} from '@toolgate/contracts/calls';
import { found, problem } from '@toolgate/contracts/errors';
import type { Caller } from '@toolgate/contracts/primitives';
import { AGENTS, eitherRemovedAt, PEOPLE, WORKSPACES } from '@toolgate/contracts/workspace';
import { cutIntoBatches } from '@toolgate/durable/chunks';
import { Schema, type ServiceContext } from '@toolgate/service';
import type { Model, mongo } from 'mongoose';
import { admit, costOf, draftProposal, type IntakeResult } from './admit';
import { amountOf } from './amount';
import type { Proposal } from './proposal';
import { MAX_BATCH_BYTES, PROPOSALS_KEPT_MS, type Draft, type ProposalStore } from './store';

export interface Arrival {
  call: CallHeader;
  decision: Wait;
  body?: Body;
}

/** What became of a call, so that it gets the same answer however often it is delivered. */
interface Receipt {
  _id: string;
  workspace: string;
  result: IntakeResult;
  delete_at: Date;
}

/** Each intake transaction writes its agent's document, so concurrent ones conflict and retry. */
interface Turn {
  _id: string;
  workspace: string;
  count: number;
}

/** By `receiptId`. */
type IntakeResults = Map<string, IntakeResult>;

interface AgentBatcher {
  join(arrival: Arrival): Promise<IntakeResults>;
  waiting: number;
}

const ARGUMENTS_LOST: IntakeResult = {
  as: 'refused',
  error: problem('expired', { why: 'The call’s arguments were gone before it could be stored.' }),
};

const receiptId = (call: { workspace: string; id: string }): string =>
  `${call.workspace}/${call.id}`;

const turnId = ({ workspace, agent }: CallHeader): string => `${workspace}/${agent}`;

const bytesOf = ({ body = '' }: Arrival): number =>
  typeof body === 'string' ? body.length : body.bytes;

function eventOf({ call, decision }: Arrival, result: IntakeResult, at: number): CallEvent {
  const common = { call: keyOf(call), at };
  switch (result.as) {
    case 'proposed': {
      const { expires_at, why } = decision;
      const approval = { id: result.approval_id, expires_at, why };
      return { type: 'proposed', ...common, approval, cost: costOf(decision) };
    }
    case 'joined':
      return { type: 'joined', ...common, into: result.into };
    case 'refused':
      return { type: 'finished', ...common, status: 'refused', error: result.error };
  }
}

/** Takes in the calls that must wait. Each becomes a proposal, joins one, or is refused. */
export class Intake {
  private readonly batchers = new Map<string, AgentBatcher>();

  private constructor(
    private readonly context: ServiceContext,
    private readonly store: ProposalStore,
    private readonly receipts: Model<Receipt>,
    private readonly turns: Model<Turn>,
  ) {}

  static async open(context: ServiceContext, store: ProposalStore): Promise<Intake> {
    const receipt = new Schema<Receipt>({
      _id: String,
      workspace: { type: String, index: true },
      result: Object,
      delete_at: { type: Date, expires: 0 },
    });
    const turn = new Schema<Turn>({ _id: String, workspace: String, count: Number });
    const [receipts, turns] = await Promise.all([
      context.database.collection('receipts', receipt),
      context.database.collection('turns', turn),
    ]);
    return new Intake(context, store, receipts, turns);
  }

  async take(arrival: Arrival): Promise<IntakeResult> {
    const { bus, models } = this.context;
    if (!models.isCurrent(arrival.call.settings_sequence)) await models.confirm();
    const results = await this.joinBatch(arrival);
    const result = results.get(receiptId(arrival.call)) as IntakeResult;
    await bus.calls.publish({ event: eventOf(arrival, result, Date.now()) });
    return result;
  }

  /** The proposal that one of an agent's calls became or joined. */
  async proposalOf(callId: string, caller: Caller): Promise<Proposal> {
    const { workspace } = caller;
    const receipt = await this.receipts.findById(receiptId({ workspace, id: callId })).lean();
    const result = receipt?.result;
    const hasProposal = result !== undefined && result.as !== 'refused';
    const proposal = hasProposal ? await this.store.get(workspace, result.approval_id) : null;
    const isOwn = proposal !== null && isOwnCall(caller, proposal.call);
    return found(isOwn ? proposal : null, 'proposal for this call');
  }

  /** An agent's calls that arrive together share a transaction, where apart they would collide. */
  private async joinBatch(arrival: Arrival): Promise<IntakeResults> {
    const key = turnId(arrival.call);
    const batcher = this.batchers.get(key) ?? {
      join: batchWhileBusy((arrivals: Arrival[]) => this.admitAll(arrivals)),
      waiting: 0,
    };
    this.batchers.set(key, batcher);
    batcher.waiting += 1;
    try {
      return await batcher.join(arrival);
    } finally {
      batcher.waiting -= 1;
      if (batcher.waiting === 0) this.batchers.delete(key);
    }
  }

  private async admitAll(arrivals: Arrival[]): Promise<IntakeResults> {
    const distinct = new Map(arrivals.map((arrival) => [arrival.call.id, arrival]));
    const results: IntakeResults = new Map();
    for (const batch of cutIntoBatches([...distinct.values()], MAX_BATCH_BYTES, bytesOf)) {
      const calls = batch.map(({ call }) => call);
      const drafts = await Promise.all(batch.map((arrival) => this.draft(arrival)));
      const readable = drafts.filter((draft) => draft !== undefined);
      const admitted = await this.context.database.transaction((session) =>
        this.admitInTurn(calls, readable, session),
      );
      for (const [id, result] of admitted) results.set(id, result);
    }
    return results;
  }

  private async draft({ call, decision, body }: Arrival): Promise<Draft | undefined> {
    const { bus, models } = this.context;
    const names = {
      agent: models.get(AGENTS, call.workspace, call.agent)?.name,
      person: call.person && models.get(PEOPLE, call.workspace, call.person)?.name,
    };
    const json = await bus.bodies.readIfKept(body);
    if (json === undefined) return undefined;
    const since = eitherRemovedAt(models, call);
    const proposal = draftProposal({ call, decision, json, since }, names, Date.now());
    proposal.proposed.amount = await amountOf(this.context, proposal, json, call.person);
    return { proposal, json };
  }

  private async admitInTurn(
    calls: CallHeader[],
    drafts: Draft[],
    session: mongo.ClientSession,
  ): Promise<IntakeResults> {
    const first = calls[0] as CallHeader;
    const { workspace } = first;
    await this.turns.updateOne(
      { _id: turnId(first) },
      { $set: { workspace }, $inc: { count: 1 } },
      { upsert: true, session },
    );

    const ids = calls.map(receiptId);
    const known = await this.receipts.find({ _id: { $in: ids } }, null, { session }).lean();
    const knownIds = new Set(known.map(({ _id }) => _id));
    const fresh = drafts.filter(({ proposal }) => !knownIds.has(receiptId(proposal.call)));
    const admitted = await this.storeAdmitted(first, fresh, session);

    const delete_at = new Date(Date.now() + PROPOSALS_KEPT_MS);
    const receipts = ids
      .filter((_id) => !knownIds.has(_id))
      .map((_id) => ({ _id, workspace, result: admitted.get(_id) ?? ARGUMENTS_LOST, delete_at }));
    await this.receipts.insertMany(receipts, { session, lean: true });
    return new Map([...known, ...receipts].map(({ _id, result }) => [_id, result]));
  }

  private async storeAdmitted(
    agentsCall: CallHeader,
    drafts: Draft[],
    session: mongo.ClientSession,
  ): Promise<IntakeResults> {
    const { store, context } = this;
    const { workspace } = agentsCall;
    const now = Date.now();
    const proposals = drafts.map(({ proposal }) => proposal);
    const retryKeys = proposals.map(({ retry_key }) => retry_key);
    const settings = context.models.get(WORKSPACES, workspace, workspace)?.approvals;
    const queue = {
      earlier: await store.findUncollected(workspace, retryKeys, session),
      pending: await store.countPending(agentsCall, now, session),
      maxPending: settings?.max_pending_per_agent ?? 0,
    };
    const results = admit(proposals, queue, now);
    const proposed = drafts.filter((_, index) => results[index]?.as === 'proposed');
    await store.insert(proposed, session);
    return new Map(
      proposals.map(({ call }, index) => [receiptId(call), results[index] as IntakeResult]),
    );
  }
}
