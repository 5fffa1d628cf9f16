import { ToolgateError } from '@toolgate/contracts/errors';
import { NotSentError } from './transport';

const FIRST_PAUSE_MS = 200;
const LONGEST_PAUSE_MS = 5000;

/** Longer after each failure, and spread out so that clients do not all come back at once. */
export function pause(failures: number, signal?: AbortSignal): Promise<void> {
  const fullMs = Math.min(FIRST_PAUSE_MS * 2 ** failures, LONGEST_PAUSE_MS);
  return new Promise((resolve) => {
    const resume = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', resume);
      resolve();
    };
    const timer = setTimeout(resume, signal?.aborted ? 0 : fullMs * (0.5 + Math.random() / 2));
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
  // Once an attempt may have arrived, a later one's "nothing was sent" would mislead.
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
