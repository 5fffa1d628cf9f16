import type { mongo } from 'mongoose';

const READING_TRUSTED_MS = 10_000;

/** The wall clock gains or loses this much on the steady one only if it is set, or after a sleep. */
const JUMP_MS = 100;

/**
 * The database's time, which replicas share even if their own clocks disagree. It is kept as an
 * offset from this process's clock, since MongoDB's `$$NOW` cannot be used in an insert.
 */
export class DatabaseClock {
  private offsetMs = 0;
  private readAt = { wall: 0, steady: -Infinity };
  private reading?: Promise<void>;

  constructor(private readonly database: mongo.Db) {}

  async now(): Promise<number> {
    await this.refresh();
    return Date.now() + this.offsetMs;
  }

  /** What the database's clock shows when this process's shows `instant`. */
  async fromLocal(instant: number): Promise<number> {
    await this.refresh();
    return instant + this.offsetMs;
  }

  private async refresh(): Promise<void> {
    const ageMs = performance.now() - this.readAt.steady;
    const hasJumped = Math.abs(Date.now() - this.readAt.wall - ageMs) > JUMP_MS;
    if (ageMs < READING_TRUSTED_MS && !hasJumped) return;
    this.reading ??= this.read().finally(() => (this.reading = undefined));
    await this.reading;
  }

  private async read(): Promise<void> {
    const askedAt = performance.now();
    const { localTime } = await this.database.command({ hello: 1 });
    this.readAt = { wall: Date.now(), steady: performance.now() };
    // MongoDB looked at its clock at some time between question and answer. An offset that fits
    // this stays, so that a slow answer does not move a clock that is right.
    const least = (localTime as Date).getTime() - this.readAt.wall;
    const most = least + Math.ceil(this.readAt.steady - askedAt);
    this.offsetMs = Math.min(Math.max(this.offsetMs, least), most);
  }
}
