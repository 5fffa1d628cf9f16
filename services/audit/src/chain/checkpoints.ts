import type { Bus } from '@toolgate/bus';
import { isDuplicateKey } from '@toolgate/durable';
import { Schema, type ServiceContext } from '@toolgate/service';
import type { mongo } from 'mongoose';
import type { Head } from './chain';
import { isGenuine, signCheckpoint, type Checkpoint } from './checkpoint';
import { openKeys, trustedKeys, type SigningKeys } from './keys';

const WITNESS = 'checkpoint';
const WITHOUT_ID = { projection: { _id: 0 } };

type Stored = Checkpoint & { _id?: string };

/**
 * Each workspace's signed checkpoints. The newest is also kept in JetStream, so that cutting the
 * log and its checkpoints from the database does not go unnoticed.
 */
export class Checkpoints {
  readonly trusted: Set<string>;

  private constructor(
    private readonly stored: mongo.Collection<Stored>,
    private readonly keyValues: Bus['keyValues'],
    readonly keys: SigningKeys,
  ) {
    this.trusted = trustedKeys(keys.signer.publicKey, keys.successions);
  }

  static async open({ database, bus, settings }: ServiceContext): Promise<Checkpoints> {
    const schema = new Schema<Stored>({ _id: String, workspace: String }, { strict: false });
    schema.index({ workspace: 1, sequence: 1 });
    const stored = await database.bulkCollection('checkpoints', schema);
    return new Checkpoints(stored, bus.keyValues, await openKeys(database, settings));
  }

  witnessedWorkspaces(): Promise<string[]> {
    return this.keyValues.namesIn(WITNESS);
  }

  /** The later of the database's and JetStream's. */
  async newest(workspace: string): Promise<Checkpoint | undefined> {
    const witnessed = await this.keyValues.get<Checkpoint>(WITNESS, workspace);
    const stored = await this.lastStored(workspace);
    if (witnessed === undefined) return stored;
    const isLater = stored !== undefined && stored.sequence > witnessed.sequence;
    return isLater && isGenuine(stored, this.trusted) ? stored : witnessed;
  }

  async lastStored(workspace: string): Promise<Checkpoint | undefined> {
    const options = { sort: { sequence: -1 }, ...WITHOUT_ID } as const;
    return (await this.stored.findOne({ workspace }, options)) ?? undefined;
  }

  between(workspace: string, after: number, through: number): mongo.FindCursor<Checkpoint> {
    const filter = { workspace, sequence: { $gt: after, $lte: through } };
    return this.stored.find(filter, { sort: { sequence: 1 }, batchSize: 1000, ...WITHOUT_ID });
  }

  /**
   * Signs a head that has moved on, and answers with the newest checkpoint. The new one names the
   * last, so it cannot make good a log that was rewritten in between.
   */
  async advance(workspace: string, head: Head): Promise<Checkpoint | undefined> {
    const after = await this.newest(workspace);
    if (after && !isGenuine(after, this.trusted)) return after;
    if (head.sequence > (after?.sequence ?? 0)) return this.add(workspace, head, after);
    // JetStream may have been made anew.
    if (after && !(await this.keyValues.get(WITNESS, workspace))) await this.witness(after);
    return after;
  }

  async add(workspace: string, head: Head, after?: Checkpoint): Promise<Checkpoint | undefined> {
    const of = { kind: 'checkpoint', workspace, at: Date.now(), head, after } as const;
    const checkpoint = signCheckpoint(this.keys.signer, of);
    try {
      // Named after the one that it follows, so that two replicas cannot both follow that one.
      await this.stored.insertOne({ _id: `${workspace} ${checkpoint.previous}`, ...checkpoint });
    } catch (error) {
      if (isDuplicateKey(error)) return this.newest(workspace);
      throw error;
    }
    await this.witness(checkpoint);
    return checkpoint;
  }

  private witness(checkpoint: Checkpoint): Promise<void> {
    return this.keyValues.put(WITNESS, checkpoint.workspace, checkpoint);
  }
}
