import { randomHex } from '@toolgate/bus';
import { sha256, type Database } from '@toolgate/service';
import type { mongo } from 'mongoose';

const LAYOUT_FACT = 'partitions';

/** The call stream is on record through this message. Some later events may be too. */
export interface Position {
  epoch: string;
  sequence: number;
  /** Starts the ids of the next commit's body pages, so that they can be found if it is never made. */
  pagePrefix: string;
}

export function positionAt(epoch: string, sequence: number): Position {
  return { epoch, sequence, pagePrefix: randomHex(14) };
}

/** The commit was certainly not made. */
export class OvertakenError extends Error {
  override message = 'Another writer has moved the activity log on.';
}

/**
 * Includes the count, so that no writer uses a position that was stored under another partitioning.
 */
export const partitionName = (index: number, count: number): string => `${index}-of-${count}`;

/** The workspaces that one writer records, and how far it has come. A chain has one writer. */
export class Partition {
  private readonly fact: string;
  private readonly holdsByWorkspace = new Map<string, boolean>();

  constructor(
    private readonly database: Database,
    readonly index: number,
    readonly count: number,
  ) {
    this.fact = `position ${partitionName(index, count)}`;
  }

  holds(workspace: string): boolean {
    if (this.count === 1) return true;
    let holds = this.holdsByWorkspace.get(workspace);
    if (holds === undefined) {
      holds = Number.parseInt(sha256(workspace).slice(0, 8), 16) % this.count === this.index;
      this.holdsByWorkspace.set(workspace, holds);
    }
    return holds;
  }

  /** A writer that divides the workspaces another way loses its position, and can commit no more. */
  async readPosition(): Promise<Position> {
    const { facts } = this.database;
    await this.database.settle(LAYOUT_FACT, 0);
    return this.database.transaction(async (session) => {
      // Written only to make concurrent transactions conflict.
      await facts.updateOne({ _id: LAYOUT_FACT }, { $inc: { value: 1 } }, { session });
      const ofOtherCounts = new RegExp(String.raw`^position \d+-of-(?!${this.count}$)`);
      await facts.deleteMany({ _id: ofOtherCounts }, { session });
      const fact = await facts.findOneAndUpdate(
        { _id: this.fact },
        { $setOnInsert: { value: positionAt('', 0) } },
        { upsert: true, returnDocument: 'after', session },
      );
      return fact?.value as Position;
    });
  }

  async move(from: Position, to: Position, session: mongo.ClientSession): Promise<void> {
    const moved = await this.database.facts.updateOne(
      { _id: this.fact, value: from },
      { $set: { value: to } },
      { session },
    );
    if (moved.matchedCount === 0) throw new OvertakenError();
  }
}
