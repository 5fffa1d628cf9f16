export interface Backoff {
  firstMs: number;
  /** Each pause is this many times the one before. */
  factor: number;
  longestMs: number;
  /** Chance adds up to this share to a pause, or takes it off if negative, to spread retries out. */
  jitter?: number;
}

/** How long to pause when so many pauses came before. `chance` is between 0 and 1. */
export function backoffMs(
  { firstMs, factor, longestMs, jitter = 0 }: Backoff,
  earlierPauses: number,
  chance: number = Math.random(),
): number {
  const pauseMs = Math.min(firstMs * factor ** earlierPauses, longestMs);
  return Math.round(pauseMs * (1 + jitter * chance));
}
