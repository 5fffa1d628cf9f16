import { ToolgateError } from '@toolgate/contracts/errors';
import { backoffMs, type Backoff } from '@toolgate/durable/backoff';
import { NotSentError } from './transport';

const BACKOFF: Backoff = { firstMs: 200, factor: 2, longestMs: 5000, jitter: -0.5 };

/** Longer after each failure, and spread out so that clients do not all come back at once. */
export function pause(failures: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const resume = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', resume);
      resolve();
    };
    const timer = setTimeout(resume, signal?.aborted ? 0 : backoffMs(BACKOFF, failures));
    signal?.addEventListener('abort', resume);
  });
}

export function isOutage(error: unknown): error is ToolgateError {
  return error instanceof ToolgateError && error.problem.code === 'unavailable';
}

export interface RetryPlan {
  retries: number;
  /** Sending it twice does no more than sending it once. */
  isRepeatable: boolean;
  signal?: AbortSignal;
}

export async function withRetries<Value>(
  attempt: () => Promise<Value>,
  { retries, isRepeatable, signal }: RetryPlan,
): Promise<Value> {
  // If an attempt may have arrived, its error is thrown: a later "nothing was sent" would mislead.
  let firstDoubt: ToolgateError | undefined;
  for (let failures = 0; ; failures += 1) {
    signal?.throwIfAborted();
    try {
      return await attempt();
    } catch (error) {
      signal?.throwIfAborted();
      if (!isOutage(error)) throw error;
      if (!(error instanceof NotSentError)) firstDoubt ??= error;
      if (failures >= retries || (firstDoubt && !isRepeatable)) throw firstDoubt ?? error;
      await pause(failures, signal);
    }
  }
}
