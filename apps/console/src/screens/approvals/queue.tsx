import type { Approval } from '@toolgate/client';
import { CheckCheck } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Link } from 'wouter';
import { countPending, useQueue } from '../../api/approvals';
import { usePaged } from '../../api/hooks';
import { useNames } from '../../api/session';
import {
  Card,
  Empty,
  Loaded,
  Page,
  ShowMore,
  SmallPrint,
  statusColumn,
  TableCard,
  Tabs,
  timeColumn,
  Untrusted,
  type Column,
} from '../../ui';
import { ApprovalCard, ApprovalChip } from './card';

const CARDS_AT_A_TIME = 20;

/** New cards come last and answered ones stay, so that no other card slips under a click. */
function Waiting({ queue }: { queue: Approval[] }): ReactNode {
  const [shown, setShown] = useState(CARDS_AT_A_TIME);
  const more = { load: () => setShown(shown + CARDS_AT_A_TIME), isLoading: false };
  if (queue.length === 0) {
    return (
      <Card>
        <Empty icon={CheckCheck} title="Nothing is waiting for you">
          When an agent wants to do something that needs a person, it appears here at once.
        </Empty>
      </Card>
    );
  }
  const oldestFirst = queue.toSorted((a, b) => Date.parse(a.created_at) - Date.parse(b.created_at));
  return (
    <>
      {oldestFirst.slice(0, shown).map((approval) => (
        <ApprovalCard key={approval.id} approval={approval} />
      ))}
      <ShowMore more={queue.length > shown ? more : undefined} />
    </>
  );
}

function History(): ReactNode {
  const agentName = useNames('agents.list');
  const columns: Column<Approval>[] = [
    {
      header: 'Request',
      cell: ({ id, tool, agent }) => (
        <Link className="row-link" href={`/approvals/${id}`}>
          <Untrusted text={tool} />
          <SmallPrint text={agentName(agent)} />
        </Link>
      ),
    },
    statusColumn((approval) => <ApprovalChip approval={approval} />),
    timeColumn('Proposed', ({ created_at }) => created_at),
  ];
  return (
    <TableCard
      label="All requests"
      query={usePaged('approvals.list', {})}
      columns={columns}
      empty={<Empty title="No requests yet" />}
    />
  );
}

export default function Approvals(): ReactNode {
  const queue = useQueue();
  const count = countPending(queue.data);
  const label = <>Awaiting approval {count > 0 && <span className="count">{count}</span>}</>;
  return (
    <Page title="Approvals" description="Nothing here runs until a person says so." narrow>
      <Tabs
        label="Approvals"
        tabs={[
          {
            id: 'waiting',
            label,
            content: <Loaded query={queue}>{(all) => <Waiting queue={all} />}</Loaded>,
          },
          { id: 'all', label: 'All requests', content: <History /> },
        ]}
      />
    </Page>
  );
}
