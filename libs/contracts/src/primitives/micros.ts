export const MICROS_PER_DOLLAR = 1_000_000;

export function toMicros(usd: number): number {
  return Math.round(usd * MICROS_PER_DOLLAR);
}
