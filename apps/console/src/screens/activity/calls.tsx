import type { Activity, ActivityFilter } from '@toolgate/contracts/audit';
import { Activity as Pulse } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { usePaged } from '../../api/hooks';
import { useNames } from '../../api/session';
import {
  Badge,
  CallStatusChip,
  Empty,
  statusColumn,
  TableCard,
  timeColumn,
  Untrusted,
  type Column,
} from '../../ui';

export function AgentLabel({ name }: { name: string }): ReactNode {
  return (
    <>
      <Untrusted text={name} /> <Badge tone="blue">AI agent</Badge>
    </>
  );
}

export function CallsTable({ filter }: { filter: ActivityFilter }): ReactNode {
  const agentName = useNames('agents.list');
  const personName = useNames('people.list');
  const columns: Column<Activity>[] = [
    {
      header: 'Tool',
      cell: ({ id, tool }) => (
        <Link className="row-link" href={`/activity/${id}`}>
          <Untrusted text={tool} />
        </Link>
      ),
    },
    {
      header: 'Called by',
      hideOnPhone: true,
      cell: ({ agent, person }) => (
        <>
          <AgentLabel name={agentName(agent)} />
          {person && (
            <small>
              for <Untrusted text={personName(person)} />
            </small>
          )}
        </>
      ),
    },
    statusColumn(({ status }) => <CallStatusChip status={status} />),
    timeColumn('When', ({ received_at }) => received_at),
  ];
  const empty = (
    <Empty icon={Pulse} title="No calls found">
      Every call that an agent makes is listed here, whether or not it ran.
    </Empty>
  );
  return (
    <TableCard
      label="Calls"
      query={usePaged('activity.list', filter)}
      columns={columns}
      empty={empty}
    />
  );
}
