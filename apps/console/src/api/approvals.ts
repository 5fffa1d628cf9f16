import type { Approval, Subscription } from '@toolgate/client';
import { useEffect, useState } from 'react';
import { client, noticeSignOut, queries } from './client';
import { useAll, type Reading } from './hooks';
import { useHasSessionEnded } from './session';

const PENDING = { status: 'pending' } as const;
const QUEUE_KEY = ['approvals.list', PENDING, 'all'];
const BATCH_MS = 50;

/** The approvals that were pending when the list was read, kept up to date by the feed. */
export function useQueue(): Reading<Approval[]> {
  return useAll('approvals.list', PENDING);
}

export const countPending = (queue: Approval[] = []): number =>
  queue.filter(({ status }) => status === 'pending').length;

const progressOf = ({ status, call_status }: Approval): number =>
  Number(status !== 'pending') + Number(call_status !== undefined);

/** The newer of two states. A change can come by a reply and by the feed, in either order. */
const later = (known: Approval | undefined, news: Approval): Approval =>
  known && progressOf(known) > progressOf(news) ? known : news;

export function remember(approvals: Approval[]): void {
  queries.setQueryData<Approval[]>(QUEUE_KEY, (queue) => {
    const byId = new Map(queue?.map((approval) => [approval.id, approval]));
    for (const news of approvals) {
      if (news.status === 'pending' || byId.has(news.id))
        byId.set(news.id, later(byId.get(news.id), news));
    }
    return queue && [...byId.values()];
  });
  for (const news of approvals) {
    queries.setQueryData<Approval>(
      ['approvals.get', { id: news.id }],
      (known) => known && later(known, news),
    );
  }
}

/** Keeps the approvals on screen up to date, and says whether the feed has broken off. */
export function useApprovalFeed(): { isInterrupted: boolean } {
  const [isInterrupted, setInterrupted] = useState(false);
  const hasSessionEnded = useHasSessionEnded();
  useEffect(() => {
    if (hasSessionEnded) return undefined;
    let subscription: Subscription | undefined;
    const arrived: Approval[] = [];
    // Feed updates wait for a list request in flight, whose older answer would overwrite them.
    const timer = setInterval(() => {
      if (arrived.length > 0 && !queries.isFetching({ queryKey: QUEUE_KEY }))
        remember(arrived.splice(0));
    }, BATCH_MS);

    // A browser has six connections to a host, which tabs in the background must not use up.
    function followWhileVisible(): void {
      subscription?.close();
      if (document.hidden) return;
      subscription = client.subscribe({
        onApproval: (approval) => arrived.push(approval),
        onRemoved: () => void queries.invalidateQueries(),
        onLive: (isLive) => setInterrupted(!isLive),
        onError: noticeSignOut,
      });
    }
    followWhileVisible();
    document.addEventListener('visibilitychange', followWhileVisible);
    return () => {
      document.removeEventListener('visibilitychange', followWhileVisible);
      clearInterval(timer);
      subscription?.close();
    };
  }, [hasSessionEnded]);
  return { isInterrupted };
}
