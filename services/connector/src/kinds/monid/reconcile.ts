import { setTimeout as sleep } from 'node:timers/promises';
import { SECOND_MS } from '@toolgate/contracts/primitives';
import type { MonidApi } from './api';
import { digestInput } from './run';
import type { RunClaim, RunClaims } from './run-claims';

/** By how much Monid's clock may be behind. */
const SKEW_MS = 30 * SECOND_MS;
const MAX_DIGESTS_KEPT = 10_000;

export type Finding = { runId: string } | 'none' | 'undecided';

/** Finds, in Monid's run list, the run of a call whose answer was lost. */
export class Reconciler {
  /** Calls are often lost together, and then look at the same runs. */
  private readonly digests = new Map<string, Promise<string>>();

  constructor(private readonly claims: RunClaims) {}

  async find(claim: RunClaim, api: MonidApi): Promise<Finding> {
    const listed: string[] = [];
    for await (const { runId, provider, endpoint } of api.runsSince(claim.claimed_at - SKEW_MS)) {
      if (provider === claim.provider && endpoint === claim.endpoint) listed.push(runId);
    }
    const listedAt = Date.now();
    const alike: string[] = [];
    for (const runId of await this.claims.withoutOwner(listed)) {
      if ((await this.digestOf(runId, api)) === claim.input_digest) alike.push(runId);
    }

    // A run may belong to an identical call whose answer is still on its way.
    while (alike.length > 0 && (await this.claims.hasTwinInFlight(claim, listedAt))) {
      if (Date.now() - listedAt > SKEW_MS) return 'undecided';
      await sleep(SECOND_MS);
    }
    for (const candidate of await this.claims.withoutOwner(alike)) {
      const runId = await this.claims.adopt(claim, candidate);
      if (runId !== undefined) return { runId };
    }
    // Its first claimant may have been slow rather than dead.
    const runId = await this.claims.runIdOf(claim);
    return runId === undefined ? 'none' : { runId };
  }

  private digestOf(runId: string, api: MonidApi): Promise<string> {
    if (this.digests.size > MAX_DIGESTS_KEPT) this.digests.clear();
    const digest =
      this.digests.get(runId) ?? api.readRun(runId).then(({ input }) => digestInput(input));
    this.digests.set(runId, digest);
    digest.catch(() => this.digests.delete(runId));
    return digest;
  }
}
