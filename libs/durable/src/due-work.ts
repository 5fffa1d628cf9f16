import type { mongo } from 'mongoose';
import type { DatabaseClock } from './clock';
import { isDuplicateKey } from './duplicate-key';

/** The field that says when a document is due. One without it has no work left. */
export interface DueField<Work> {
  name: keyof Work & string;
  type: 'date' | 'milliseconds';
}

export interface Lease<Work> {
  forMs: number;
  /** Written together with the lease, such as who holds it. */
  set?: Partial<Work>;
}

/**
 * Documents that fall due by the database's clock. Claiming one puts its due time off by the length
 * of a lease, so nobody else gets it, and it is due again if the claimant dies. A claimant that was
 * frozen may overlap with the next, so whatever must happen once needs a condition of its own.
 */
export class DueWork<Work extends { _id: string }> {
  private readonly documents: mongo.Collection;

  constructor(
    documents: mongo.Collection<Work>,
    private readonly clock: DatabaseClock,
    private readonly field: DueField<Work>,
  ) {
    this.documents = documents as unknown as mongo.Collection;
  }

  /** A filter for the documents that are due now. */
  async dueFilter(): Promise<mongo.Document> {
    return { [this.field.name]: { $lte: await this.timeIn(0) } };
  }

  /** The longest overdue come first. It claims none. */
  async findDue(limit: number, among: mongo.Filter<Work> = {}): Promise<Work[]> {
    const filter = { ...among, ...(await this.dueFilter()) } as mongo.Document;
    return this.documents.find<Work>(filter, { sort: { [this.field.name]: 1 }, limit }).toArray();
  }

  /** Until the first document falls due, which may have passed or be never. */
  async msUntilDue(): Promise<number> {
    const { name } = this.field;
    const first = await this.documents.findOne(
      { [name]: { $gte: this.toStored(0) } },
      { sort: { [name]: 1 }, projection: { [name]: 1 } },
    );
    return first === null ? Infinity : Number(first[name]) - (await this.clock.now());
  }

  /** Claims what is due and hands it to `start`, one at a time, while `nextLease` gives a lease. */
  async runOnce(
    nextLease: () => Lease<Work> | undefined,
    start: (work: Work) => void,
  ): Promise<void> {
    for (let lease = nextLease(); lease !== undefined; lease = nextLease()) {
      const work = await this.claimFirst(await this.dueFilter(), lease);
      if (work === null) return;
      start(work);
    }
  }

  /** Claims the document that is due first among those that match, even if it is not due yet. */
  async claimFirst(among: mongo.Document, lease: Lease<Work>): Promise<Work | null> {
    const options = { sort: { [this.field.name]: 1 }, returnDocument: 'after' } as const;
    const claimed = await this.documents.findOneAndUpdate(among, await this.update(lease), options);
    return claimed as Work | null;
  }

  /** Claims a document from `findDue`. Answers false if somebody else has claimed it since. */
  async claimFound(work: Work, lease: Lease<Work>): Promise<boolean> {
    const { name } = this.field;
    return this.renew({ _id: work._id, [name]: work[name] } as mongo.Filter<Work>, lease);
  }

  /**
   * Claims a document as a lock, and makes it if there is none. Answers with a filter that matches
   * until the lease is renewed or passes on, or with nothing if somebody else holds it.
   */
  async lock(
    which: mongo.Filter<Work> & { _id: string },
    lease: Lease<Work>,
  ): Promise<mongo.Filter<Work> | undefined> {
    const { name } = this.field;
    const free = { ...which, [name]: { $not: { $gt: await this.timeIn(0) } } } as mongo.Document;
    const update = await this.update(lease);
    try {
      await this.documents.updateOne(free, update, { upsert: true });
      return { _id: which._id, [name]: update.$set[name] } as mongo.Filter<Work>;
    } catch (error) {
      if (isDuplicateKey(error)) return undefined;
      throw error;
    }
  }

  /** Answers whether any document matched. One whose work has ended stays so. */
  async renew(held: mongo.Filter<Work>, lease: Lease<Work>): Promise<boolean> {
    const update = await this.update(lease);
    return (await this.documents.updateMany(this.ifOpen(held), update)).matchedCount > 0;
  }

  /** Makes a document due at once, for anybody to claim. */
  async release(held: mongo.Filter<Work>): Promise<void> {
    const update = { $set: { [this.field.name]: this.toStored(0) } };
    await this.documents.updateOne(this.ifOpen(held), update);
  }

  private ifOpen(filter: mongo.Filter<Work>): mongo.Document {
    return { [this.field.name]: { $exists: true }, ...filter };
  }

  private async update({ forMs, set }: Lease<Work>): Promise<{ $set: mongo.Document }> {
    return { $set: { ...set, [this.field.name]: await this.timeIn(forMs) } };
  }

  private async timeIn(delayMs: number): Promise<Date | number> {
    return this.toStored((await this.clock.now()) + delayMs);
  }

  private toStored(instant: number): Date | number {
    return this.field.type === 'date' ? new Date(instant) : instant;
  }
}
