const MOST_TRIES = 6;
const PRECISION = 1.15;

/**
 * Doubles or halves the rate until one that holds and one that does not are known, and then closes
 * in. Gives the highest that held, or 0.
 */
export async function findMax(
  known: { rate: number; holds: boolean },
  holdsAt: (rate: number) => Promise<boolean>,
): Promise<number> {
  let [held, failed] = known.holds ? [known.rate, Infinity] : [0, known.rate];
  for (let tries = 0; tries < MOST_TRIES && failed > held * PRECISION; tries += 1) {
    const rate = failed === Infinity ? held * 2 : Math.ceil((held + failed) / 2);
    if (await holdsAt(rate)) held = rate;
    else failed = rate;
  }
  return held;
}
