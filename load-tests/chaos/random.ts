import { createHash } from 'node:crypto';

/** The same seed gives the same draws. */
export class Random {
  private draws = 0;

  constructor(private readonly seed: string) {}

  /** A whole number from `least` up to, and not including, `limit`. */
  between(least: number, limit: number): number {
    const digest = createHash('sha256').update(`${this.seed} ${this.draws++}`).digest();
    return least + (digest.readUInt32BE() % (limit - least));
  }

  shuffle<Item>(items: readonly Item[]): Item[] {
    const left = [...items];
    return items.flatMap(() => left.splice(this.between(0, left.length), 1));
  }
}
