import type { Bus } from '@toolgate/bus';
import { problem } from '@toolgate/contracts/errors';
import type { Claims } from './claims';

/** Ends the calls whose claimant died. If it published an outcome after all, that one stands. */
export async function sweepClaims(claims: Claims, bus: Bus, now: number): Promise<void> {
  const overdue = await claims.overdue();
  await Promise.all(
    overdue.map(async ({ call, source, approval_id }) => {
      const ending = { status: 'outcome_unknown', error: problem('outcome_unknown') } as const;
      await bus.calls.publish({
        event: { type: 'finished', call, at: now, source, approval_id, ...ending },
      });
      claims.closeSoon(call.id);
    }),
  );
}
