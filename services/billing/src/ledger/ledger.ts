import { batchWhileBusy } from '@toolgate/bus';
import type { Problem } from '@toolgate/contracts/errors';
import { DAY_MS } from '@toolgate/contracts/primitives';
import { Schema, type ServiceContext } from '@toolgate/service';
import type { mongo } from 'mongoose';
import { settingsOf } from '../settings';
import { LedgerBatch, type Movement, type Stored } from './batch';
import {
  emptyAccount,
  emptyTallies,
  HAS_NOTE,
  type Account,
  type Entry,
  type Reservation,
  type Spender,
  type Tally,
} from './documents';

/** Far past the deadline of any call, after which it would be refused anyway. */
const REFUSAL_KEPT_MS = 7 * DAY_MS;

export interface Collections {
  accounts: mongo.Collection<Account>;
  tallies: mongo.Collection<Tally>;
  reservations: mongo.Collection<Reservation>;
  entries: mongo.Collection<Entry>;
}

function schemaOf<Document>(): Schema<Document> {
  const keys: object = { _id: String, workspace: String };
  return new Schema<Document>(undefined, { strict: false }).add(keys as Schema);
}

function byId<Document extends { _id: string }>(documents: Document[]): Map<string, Document> {
  return new Map(documents.map((document) => [document._id, document]));
}

async function replaceAll<Document extends { _id: string }>(
  collection: mongo.Collection<Document>,
  documents: Iterable<Document>,
  session: mongo.ClientSession,
): Promise<void> {
  const writes = [...documents].map((replacement) => {
    const filter = { _id: replacement._id } as mongo.Filter<Document>;
    return { replaceOne: { filter, replacement, upsert: true } };
  });
  if (writes.length > 0) await collection.bulkWrite(writes, { session });
}

/** Moves credits. A workspace's movements that come together share one transaction. */
export class Ledger {
  private readonly queues = new Map<string, (movement: Movement) => Promise<LedgerBatch>>();

  private constructor(
    private readonly context: ServiceContext,
    readonly collections: Collections,
  ) {}

  static async open(context: ServiceContext): Promise<Ledger> {
    const { database } = context;
    const reservation = schemaOf<Reservation>()
      .index({ workspace: 1, agent: 1, _id: -1 })
      .index({ workspace: 1, at: 1 }, { partialFilterExpression: HAS_NOTE })
      .index({ delete_at: 1 }, { sparse: true, expireAfterSeconds: 0 });
    const [accounts, tallies, reservations, entries] = await Promise.all([
      database.bulkCollection('accounts', schemaOf<Account>()),
      database.bulkCollection('tallies', schemaOf<Tally>().index({ workspace: 1, month: 1 })),
      database.bulkCollection('reservations', reservation),
      database.bulkCollection('entries', schemaOf<Entry>().index({ workspace: 1, sequence: -1 })),
    ]);
    return new Ledger(context, { accounts, tallies, reservations, entries });
  }

  /** Resolves once the movement is stored, with its call's reservation as it then stands. */
  async move(workspace: string, movement: Movement): Promise<Reservation | undefined> {
    const join =
      this.queues.get(workspace) ??
      batchWhileBusy((all: Movement[]) => this.commit(workspace, all));
    this.queues.set(workspace, join);
    return (await join(movement)).stored.reservations.get(movement.id);
  }

  /** Why this much could not be reserved now. It has no effect. */
  async whyCannotReserve(spender: Spender, micros: number): Promise<Problem | undefined> {
    const { workspace } = spender;
    const [account, tallies] = await Promise.all([
      this.accountOf(workspace),
      this.talliesOf([spender]),
    ]);
    const stored: Stored = { account, tallies, reservations: new Map(), grantIds: new Set() };
    return this.batchOf(stored).whyCannotReserve(spender, micros);
  }

  async accountOf(workspace: string): Promise<Account> {
    const stored = await this.collections.accounts.findOne({ _id: workspace });
    return { ...emptyAccount(workspace), ...stored };
  }

  private batchOf(stored: Stored): LedgerBatch {
    const settings = settingsOf(this.context.models, stored.account.workspace);
    return new LedgerBatch(stored, settings, Date.now());
  }

  private async talliesOf(
    spenders: Spender[],
    session?: mongo.ClientSession,
  ): Promise<Map<string, Tally>> {
    const ids = [...new Set(spenders.flatMap(emptyTallies).map(({ _id }) => _id))];
    return byId(await this.collections.tallies.find({ _id: { $in: ids } }, { session }).toArray());
  }

  private commit(workspace: string, movements: Movement[]): Promise<LedgerBatch> {
    const { accounts, tallies, reservations, entries } = this.collections;
    return this.context.database.transaction(async (session) => {
      const batch = this.batchOf(await this.load(workspace, movements, session));
      for (const movement of movements) batch.apply(movement);
      for (const reservation of batch.changedReservations) {
        if (reservation.refusal) reservation.delete_at = new Date(Date.now() + REFUSAL_KEPT_MS);
      }
      await replaceAll(accounts, [batch.stored.account], session);
      await replaceAll(tallies, batch.changedTallies, session);
      await replaceAll(reservations, batch.changedReservations, session);
      if (batch.entries.length > 0) await entries.insertMany(batch.entries, { session });
      return batch;
    });
  }

  private async load(
    workspace: string,
    movements: Movement[],
    session: mongo.ClientSession,
  ): Promise<Stored> {
    const { accounts, reservations, entries } = this.collections;
    // Each transaction starts by writing the account, so that replicas take turns.
    const account = await accounts.findOneAndUpdate(
      { _id: workspace },
      { $inc: { turn: 1 } },
      { session, upsert: true, returnDocument: 'after' },
    );
    const filter = { _id: { $in: movements.map(({ id }) => id) } };
    const known = await reservations.find(filter, { session }).toArray();
    const hasGrant = movements.some(({ kind }) => kind === 'grant');
    const grants = hasGrant ? await entries.find(filter, { session }).toArray() : [];
    const fresh = movements.flatMap((each) => (each.kind === 'reserve' ? each.reservation : []));
    return {
      account: { ...emptyAccount(workspace), ...account },
      tallies: await this.talliesOf([...known, ...fresh], session),
      reservations: byId(known),
      grantIds: new Set(grants.map(({ _id }) => _id)),
    };
  }
}
