import type { Approval } from '@toolgate/client';
import { useEffect, useState, type ReactNode } from 'react';
import { useParams } from 'wouter';
import { BASE_URL, problemOf, signInWithToken } from '../../api/client';
import { useApi } from '../../api/hooks';
import type { FromCard, ToCard } from '../../embed/messages';
import { LinkButton, Loaded, Notice, useTitle } from '../../ui';
import { ApprovalCard } from './card';

/** A chat may hold many cards, and a feed for each would use up the browser's connections. */
const POLL_MS = 1500;

/** Only an origin that the operator has listed can be the parent. */
const tellHost = (message: FromCard): void => parent.postMessage(message, '*');

const isOver = (approval?: Approval): boolean =>
  approval?.status === 'approved'
    ? approval.call_status !== undefined
    : approval !== undefined && approval.status !== 'pending';

function reportHeight(element: HTMLElement): () => void {
  const observer = new ResizeObserver(() =>
    tellHost({ type: 'resize', height: element.offsetHeight + 1 }),
  );
  observer.observe(element);
  return () => observer.disconnect();
}

function LiveCard({ id }: { id: string }): ReactNode {
  const query = useApi(
    'approvals.get',
    { id },
    { refetchInterval: ({ state }) => !isOver(state.data) && POLL_MS },
  );
  const { status, call_id, call_status } = query.data ?? {};
  useEffect(() => {
    if (status && call_id)
      tellHost({ type: 'change', approval: { id, status, call_id, call_status } });
  }, [id, status, call_id, call_status]);

  if (query.error && problemOf(query.error).code === 'unauthenticated') {
    const open = (
      <LinkButton small href={`${BASE_URL}/approvals/${id}`} target="_blank">
        Open in Toolgate
      </LinkButton>
    );
    return (
      <Notice title="An agent’s call may be waiting for you" action={open}>
        Sign in to see it.
      </Notice>
    );
  }
  return <Loaded query={query}>{(approval) => <ApprovalCard approval={approval} />}</Loaded>;
}

/** What `<toolgate-approval>` shows in its frame. */
export default function EmbeddedApproval(): ReactNode {
  const { id } = useParams<{ id: string }>();
  const [isStarted, setStarted] = useState(parent === window);
  useTitle('Approval');
  useEffect(() => {
    function start({ source, data }: MessageEvent<ToCard>): void {
      if (source !== parent || data?.type !== 'start') return;
      if (data.token) signInWithToken(data.token);
      setStarted(true);
    }
    addEventListener('message', start);
    tellHost({ type: 'ready' });
    return () => removeEventListener('message', start);
  }, []);
  return (
    <main className="embedded stack" ref={reportHeight}>
      {isStarted && <LiveCard id={id} />}
    </main>
  );
}
