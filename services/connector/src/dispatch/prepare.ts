import { ToolgateError } from '@toolgate/contracts/errors';
import { SECOND_MS } from '@toolgate/contracts/primitives';
import { waitAtMost } from '@toolgate/service';
import type { Outcome } from '../adapter/paid-calls';
import type { Reservation } from '../adapter/upstream';
import type { Link } from '../open-connections/link';
import { accountOf, type Job } from './job';
import { unsent } from './outcome';

/** Waits out a Retry-After and the renewal of a token, or says why the call cannot leave. */
export async function awaitServer(link: Link, job: Job): Promise<Outcome | undefined> {
  const account = accountOf(link, job);
  const waitMs = link.retryAfter.msLeft(account, Date.now());
  if (waitMs > 0 && Date.now() + waitMs >= job.deadline) {
    const why = 'The service has asked to be left alone for a while.';
    return unsent('rate_limited', { why, retry_after_seconds: Math.ceil(waitMs / SECOND_MS) });
  }
  if (waitMs > 0) await link.wait(waitMs);
  try {
    await link.accounts?.tokenOf(account);
    return undefined;
  } catch (error) {
    const cause = error instanceof ToolgateError ? error.problem : undefined;
    if (cause?.code === 'sign_in_needed') return unsent(cause.code, cause);
    return unsent('connection_down', {
      why: `The sign-in could not be renewed. ${cause?.why ?? ''}`,
    });
  }
}

/** Waits for the call's session to open, or says why the call cannot leave. */
export async function awaitSession(
  { opening }: Reservation,
  { deadline }: Job,
): Promise<Outcome | undefined> {
  const outcome = await waitAtMost(deadline - Date.now(), opening);
  if (outcome === undefined) return unsent('expired');
  if (outcome === 'tried') return undefined;
  const why = 'Toolgate has as many sessions open as it may, and each of them has a call running.';
  return unsent('connection_busy', { why });
}
