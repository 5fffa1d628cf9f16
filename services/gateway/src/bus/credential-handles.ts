import { ToolgateError } from '@toolgate/contracts/errors';
import { MINUTE_MS, type Caller } from '@toolgate/contracts/primitives';
import { CREDENTIALS } from '@toolgate/contracts/workspace';
import { sha256, type ServiceContext } from '@toolgate/service';
import type { Authenticator } from '../authenticator';

const MAX_ISSUED_PER_MINUTE = 300;

export interface HandleState {
  hash: string;
  openRequests: number;
  issued: { since: number; count: number };
}

/** Names a key or token in NATS subjects. It is no credential, and does not reveal one. */
export const handleOf = (hash: string): string => sha256(`bus ${hash}`).slice(0, 32);

/** Looks up a handle's caller on each request, so that revoking a key ends its NATS credentials. */
export class CredentialHandles {
  private readonly byHandle = new Map<string, HandleState>();

  constructor(
    private readonly context: ServiceContext,
    private readonly authenticator: Authenticator,
  ) {
    context.models.watch(CREDENTIALS, ({ before, after }) => {
      if (before?.hash === after?.hash) return;
      if (before && !this.callerOf(before.hash)) this.byHandle.delete(handleOf(before.hash));
      if (after === undefined) return;
      const state = { hash: after.hash, openRequests: 0, issued: { since: 0, count: 0 } };
      this.byHandle.set(handleOf(after.hash), state);
    });
  }

  async identify(handle: string): Promise<{ caller: Caller; state: HandleState }> {
    const { models } = this.context;
    if (!models.isCurrent()) await models.confirm();
    const state = this.byHandle.get(handle);
    const caller = state && this.callerOf(state.hash);
    if (state && caller) return { caller, state };
    throw new ToolgateError('unauthenticated', {
      why: 'The key or token behind these NATS credentials is revoked or expired.',
      next_step: 'Ask an owner or admin for a new one, and trade that for new credentials.',
    });
  }

  /** A browser’s session counts, and a connected app’s token does not. */
  private callerOf(hash: string): Caller | undefined {
    return this.authenticator.holderOf(hash, 'session');
  }
}

/** Rate-limits the issuing of NATS credentials: signing them blocks the gateway for milliseconds. */
export function countIssue({ issued }: HandleState, now: number): void {
  if (now - issued.since >= MINUTE_MS) Object.assign(issued, { since: now, count: 0 });
  issued.count += 1;
  if (issued.count <= MAX_ISSUED_PER_MINUTE) return;
  throw new ToolgateError('rate_limited', {
    why: `One key or token gets ${MAX_ISSUED_PER_MINUTE} sets of NATS credentials a minute.`,
    next_step: 'Keep credentials until they expire. Many connections can share them.',
  });
}
