import { setTimeout as sleep } from 'node:timers/promises';
import type { ToolgateClient } from '@toolgate/client';
import type { Page } from '@toolgate/contracts/operation';
import { SECOND_MS } from '@toolgate/contracts/primitives';
import type { History } from './history';

/** Longer than a dead connector's claims, and the search for a lost paid run, can take. */
const SETTLE_MS = 90 * SECOND_MS;

type FinalState = Pick<History, 'record' | 'ledger' | 'creditsMicros' | 'isChainValid'>;

async function everyItem<Item>(
  list: (paging: { cursor?: string; limit: number }) => Promise<Page<Item>>,
): Promise<Item[]> {
  const all: Item[] = [];
  for (let cursor: string | null | undefined; cursor !== null;) {
    const page: Page<Item> = await list({ cursor, limit: 1000 });
    all.push(...page.items);
    cursor = page.next_cursor;
  }
  return all;
}

/** A proposal whose caller never heard of it would otherwise wait for days. */
async function declineLeftovers(person: ToolgateClient): Promise<void> {
  const pending = await everyItem((paging) =>
    person.run('approvals.list', { status: 'pending', ...paging }),
  );
  for (const { id } of pending) await person.run('approvals.decline', { id });
}

async function isSettled(owner: ToolgateClient, member: ToolgateClient): Promise<boolean> {
  await declineLeftovers(member);
  await declineLeftovers(owner);
  const { by_status } = await owner.run('activity.summary', {});
  const { reserved_micros } = await owner.run('billing.spend', {});
  return reserved_micros === 0 && !by_status.running && !by_status.awaiting_approval;
}

/** Reads the activity log and the ledger once every call has ended, or after `SETTLE_MS`. */
export async function readFinalState(
  owner: ToolgateClient,
  member: ToolgateClient,
): Promise<FinalState> {
  const deadline = Date.now() + SETTLE_MS;
  while (!(await isSettled(owner, member)) && Date.now() < deadline) await sleep(500);
  return {
    record: await everyItem((paging) => owner.run('activity.list', paging)),
    ledger: await everyItem((paging) => owner.run('billing.ledger', paging)),
    creditsMicros: (await owner.run('billing.spend', {})).credits_micros,
    isChainValid: (await owner.run('audit.verify', {})).valid,
  };
}
