/** Does the work `count` times, with up to `atOnce` under way, and gives the results in order. */
export async function repeat<Result>(
  count: number,
  work: (turn: number) => Promise<Result>,
  atOnce: number = 1,
): Promise<Result[]> {
  const results: Result[] = [];
  let next = 0;
  async function takeTurns(): Promise<void> {
    for (let turn = next++; turn < count; turn = next++) results[turn] = await work(turn);
  }
  await Promise.all(Array.from({ length: atOnce }, takeTurns));
  return results;
}

export async function elapsedMs(work: () => Promise<unknown>): Promise<number> {
  const startedAt = performance.now();
  await work();
  return performance.now() - startedAt;
}

/** As `repeat`, but gives the milliseconds that each turn took. */
export function timeEach(
  count: number,
  work: (turn: number) => Promise<unknown>,
  atOnce?: number,
): Promise<number[]> {
  return repeat(count, (turn) => elapsedMs(() => work(turn)), atOnce);
}
