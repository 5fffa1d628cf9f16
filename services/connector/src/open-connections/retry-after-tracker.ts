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
