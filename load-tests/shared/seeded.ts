/** Park and Miller's generator, so that a seed gives the same figures everywhere. */
export function seeded(seed: number): () => number {
  let state = seed;
  return () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
}
