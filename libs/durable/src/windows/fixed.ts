import type { mongo } from 'mongoose';
import type { DatabaseClock } from '../clock';

/** The names of the fields that hold a window's count, and the date at which it ends. */
export interface WindowFields<Window> {
  count: keyof Window & string;
  end: keyof Window & string;
}

export interface Addition<Window> {
  amount: number;
  windowMs: number;
  /** Written together with the count. */
  set?: Partial<Window>;
}

/** Counts in MongoDB, across replicas and restarts. A window opens with its first addition. */
export class FixedWindows<Window extends { _id: string }> {
  private readonly windows: mongo.Collection<mongo.Document & { _id: string }>;

  constructor(
    windows: mongo.Collection<Window>,
    private readonly clock: DatabaseClock,
    private readonly fields: WindowFields<Window>,
  ) {
    this.windows = windows as unknown as typeof this.windows;
  }

  /** Answers with the count that includes this addition, and how long the window still lasts. */
  async add(
    _id: string,
    { amount, windowMs, set = {} }: Addition<Window>,
  ): Promise<{ count: number; leftMs: number }> {
    const { count, end } = this.fields;
    const now = await this.clock.now();
    const isOpen = { $gt: [`$${end}`, new Date(now)] };
    const counted = {
      [count]: { $cond: [isOpen, { $add: [`$${count}`, amount] }, amount] },
      [end]: { $cond: [isOpen, `$${end}`, new Date(now + windowMs)] },
    };
    const window = (await this.windows.findOneAndUpdate(
      { _id },
      [{ $replaceWith: { $mergeObjects: ['$$ROOT', { $literal: set }, counted] } }],
      { upsert: true, returnDocument: 'after' },
    )) as mongo.Document;
    return { count: window[count], leftMs: window[end].getTime() - now };
  }

  /** Takes one off the count, but never below zero. */
  async giveBack(_id: string): Promise<void> {
    const { count } = this.fields;
    const update: mongo.Document = { $inc: { [count]: -1 } };
    await this.windows.updateOne({ _id, [count]: { $gt: 0 } }, update);
  }
}
