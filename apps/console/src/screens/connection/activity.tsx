import { Activity } from 'lucide-react';
import { useMemo, type ReactNode } from 'react';
import { Link } from 'wouter';
import { useApi, type ItemOf } from '../../api/hooks';
import { useNames } from '../../api/session';
import {
  CallStatusChip,
  Empty,
  RelativeTime,
  statusColumn,
  TableCard,
  Untrusted,
  type Column,
} from '../../ui';

type Row = ItemOf<'connections.activity'> & { place: number };

const FRESH_MS = 10_000;

export function ActivityTab({ id }: { id: string }): ReactNode {
  const calls = useApi('connections.activity', { id }, { refetchInterval: FRESH_MS });
  const rows = useMemo(
    () => calls.data?.items.map((call, place) => ({ ...call, place })),
    [calls.data],
  );
  const agentName = useNames('agents.list');
  const columns: Column<Row>[] = [
    {
      header: 'Tool',
      cell: ({ tool, details, received_at }) => (
        <>
          {details ? (
            <Link className="row-link" href={`/activity/${details.id}`}>
              <Untrusted code text={tool} />
            </Link>
          ) : (
            <Untrusted code text={tool} />
          )}
          <small>
            <RelativeTime time={received_at} />
          </small>
        </>
      ),
    },
    {
      header: 'Agent',
      width: '14rem',
      hideOnPhone: true,
      cell: ({ details }) =>
        details ? (
          <Untrusted text={agentName(details.agent)} />
        ) : (
          <span className="muted">Not yours to see</span>
        ),
    },
    statusColumn(({ status }) => <CallStatusChip status={status} />),
  ];
  return (
    <TableCard
      title="Recent calls"
      description="The last 40 in 30 days."
      query={{ ...calls, data: rows }}
      columns={columns}
      rowKey={({ place }) => place}
      empty={
        <Empty icon={Activity} title="No calls yet">
          They show here as soon as an agent uses one of its tools.
        </Empty>
      }
    />
  );
}
