import { SECOND_MS } from '@toolgate/contracts/primitives';
import { waitAtMost } from '@toolgate/service';
import {
  refusalIn,
  type Failure,
  type Upstream,
  type UpstreamAnswer,
  type UpstreamCall,
} from '../adapter';
import type { Accounts } from './accounts';

const PAUSE_MS = 100;
const RENEWAL_WAIT_MS = 15 * SECOND_MS;
/** A timer may fire a little before the clock says so. */
const CLOCK_SLACK_MS = 10;

/** Remembers a server's Retry-After. One that was said to a member's own account binds only them. */
export class RetryAfterTracker {
  private readonly untilByAccount = new Map<string | undefined, number>();

  note(account: string | undefined, retryAfterMs: number | undefined, now: number): void {
    if (!retryAfterMs) return;
    this.untilByAccount.set(
      account,
      Math.max(now + retryAfterMs, this.untilByAccount.get(account) ?? 0),
    );
  }

  get hasAny(): boolean {
    return this.untilByAccount.size > 0;
  }

  msLeft(account: string | undefined, now: number): number {
    const left = (this.untilByAccount.get(account) ?? 0) - now;
    if (left <= 0) this.untilByAccount.delete(account);
    return Math.max(left, 0);
  }
}

/** The part of a link that a second try needs. */
interface RetryingLink {
  accounts?: Accounts;
  retryAfter: RetryAfterTracker;
  upstream?: Upstream;
  wait(ms: number): Promise<void>;
}

/** How long to wait before a free read is sent a second time, if that could help. */
function pauseBeforeRetry(answer: UpstreamAnswer, hasSignIn: boolean): number | undefined {
  if (answer.kind === 'lost' && answer.cause === 'broken') return answer.retryAfterMs ?? PAUSE_MS;
  if (answer.kind !== 'rejected') return undefined;
  if (answer.httpStatus === 401) return hasSignIn ? 0 : undefined;
  return answer.retryAfterMs ?? (answer.httpStatus === 429 ? PAUSE_MS : undefined);
}

/** Notes a failure's Retry-After, and sends the call once more if that can end by `retryUntil`. */
export async function retryOnce(
  link: RetryingLink,
  upstream: Upstream,
  call: UpstreamCall,
  failure: Failure,
  retryUntil: number,
): Promise<UpstreamAnswer> {
  const { accounts, retryAfter } = link;
  const { httpStatus, retryAfterMs } = refusalIn({ failure });
  retryAfter.note(call.account, retryAfterMs, Date.now());
  if (httpStatus === 401 && accounts) {
    await waitAtMost(
      RENEWAL_WAIT_MS,
      accounts.tokenOf(call.account).catch(() => undefined),
    );
  }
  const pauseMs = pauseBeforeRetry(failure, accounts !== undefined);
  if (pauseMs === undefined || Date.now() + pauseMs >= retryUntil) return failure;

  await link.wait(pauseMs);
  if ((await call.mayLeave?.()) === false) return failure;
  const isBarred =
    accounts?.isActive(call.account) === false ||
    retryAfter.msLeft(call.account, Date.now()) > CLOCK_SLACK_MS;
  if (link.upstream !== upstream || isBarred) return failure;
  const second = await upstream.call({ ...call, timeoutMs: retryUntil - Date.now() });
  retryAfter.note(call.account, refusalIn({ failure: second }).retryAfterMs, Date.now());
  // The first one did leave, so the call must not end as unsent.
  return second.kind === 'not_sent' ? failure : second;
}
