import { coalesce } from '@toolgate/bus';
import { DueWork, isDuplicateKey } from '@toolgate/durable';
import type { Cleanup, ServiceContext } from './service';

const LEASE_MS = 4000;
const RENEW_MS = 1000;

/** The others look more often than the holder renews, which costs no write. */
const LOOK_MS = 250;

/**
 * Runs a job in one replica at a time. A frozen holder may briefly overlap with its successor, so
 * the job must still guard whatever has to happen once. Of several leases, a replica takes one, and
 * `begin` is told which.
 */
export async function whileLeased(
  context: ServiceContext,
  names: string[],
  begin: (index: number) => Promise<Cleanup>,
): Promise<void> {
  // With no other replica, renewing a lease would only keep the disk busy.
  if (context.settings.isSelfContained) return context.onStop(await begin(0));

  const { database, instance: holder, log } = context;
  const ids = names.map((name) => `lease ${name}`);
  const leases = new DueWork(database.facts, database.clock, { name: 'until', type: 'date' });
  let held = '';
  let end: Cleanup | undefined;
  let renewedAt = -Infinity;

  async function claim(): Promise<boolean> {
    const askedAt = performance.now();
    try {
      const wanted = {
        _id: { $in: end ? [held] : ids },
        $or: [{ holder }, await leases.dueFilter()],
      };
      const taken = await leases.claimFirst(wanted, { forMs: LEASE_MS, set: { holder } });
      if (taken === null) return false;
      held = taken._id;
      renewedAt = askedAt;
      return true;
    } catch (err) {
      log.debug({ err, leases: names }, 'A lease could not be renewed');
      return performance.now() - renewedAt < LEASE_MS;
    }
  }

  async function giveUp(): Promise<void> {
    const ending = end;
    end = undefined;
    await ending?.();
  }

  const renew = coalesce(async () => {
    if (end && performance.now() - renewedAt < RENEW_MS) return;
    if (await claim()) end ??= await begin(ids.indexOf(held));
    else await giveUp();
  });

  for (const _id of ids) {
    await database.facts.insertOne({ _id, until: new Date(0) }).catch((error: unknown) => {
      if (!isDuplicateKey(error)) throw error;
    });
  }
  await renew();
  context.onStop(async () => {
    await giveUp();
    await leases.release({ _id: held, holder });
  });
  context.every(LOOK_MS, renew);
}
