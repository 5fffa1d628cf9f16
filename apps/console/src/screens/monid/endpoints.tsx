import type { EndpointView } from '@toolgate/contracts/billing';
import { Coins } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { change, useAll } from '../../api/hooks';
import { useMe, useNames } from '../../api/session';
import {
  ActionButton,
  actionsColumn,
  Button,
  ConfirmButton,
  Empty,
  SmallPrint,
  StatusChip,
  TableCard,
  Untrusted,
  type Column,
  type Status,
} from '../../ui';
import { ReviewDialog } from '../app-window/tools/review-dialog';
import { GiveDialog } from './give';

const STATUSES: Record<EndpointView['status'], Status> = {
  ready: ['Ready', 'green'],
  paused: ['Paused', 'amber'],
  held: ['Held', 'amber'],
  not_available: ['Not available', 'red'],
};

function Actions({ endpoint }: { endpoint: EndpointView }): ReactNode {
  const { id, status, agents } = endpoint;
  const { isOwner } = useMe();
  const [dialog, open] = useState<'edit' | 'review'>();

  const close = (): void => open(undefined);
  return (
    <div className="row">
      {status === 'ready' && (
        <ActionButton
          small
          variant="quiet"
          operation="monid.endpoints.pause"
          input={{ id }}
          done="Endpoint paused"
        >
          Pause
        </ActionButton>
      )}
      {status === 'paused' && isOwner && (
        <ActionButton
          small
          operation="monid.endpoints.resume"
          input={{ id }}
          done="Endpoint resumed"
        >
          Resume
        </ActionButton>
      )}
      {status === 'held' && (
        <Button small onClick={() => open('review')}>
          Review
        </Button>
      )}
      {(agents.length > 0 || endpoint.declared_by.length === 0) && (
        <ConfirmButton
          label="Remove"
          button={{ variant: 'quiet' }}
          title={`Remove ${id}?`}
          description="The agents that it was given to lose it. Past results stay."
          done="Endpoint removed"
          onSubmit={() => change('monid.endpoints.remove', { id })}
        />
      )}
      {isOwner && (
        <Button small onClick={() => open('edit')}>
          Edit
        </Button>
      )}
      {dialog === 'edit' && <GiveDialog address={endpoint} id={id} onClose={close} />}
      {dialog === 'review' && (
        <ReviewDialog id="monid" upstream_name={id} mayAccept={isOwner} onClose={close} />
      )}
    </div>
  );
}

function EndpointStatus({ status, reason }: EndpointView): ReactNode {
  return (
    <>
      <StatusChip status={STATUSES[status]} />
      <SmallPrint text={reason} />
    </>
  );
}

export function EndpointsInUse(): ReactNode {
  const { isAdmin } = useMe();
  const agentName = useNames('agents.list');
  const columns: Column<EndpointView>[] = [
    {
      header: 'Tool',
      cell: ({ tool, provider, endpoint }) => (
        <>
          <Untrusted code text={tool} />
          <SmallPrint text={`${provider} ${endpoint}`} />
        </>
      ),
    },
    {
      header: 'Agents',
      hideOnPhone: true,
      cell: ({ agents, declared_by }) => (
        <Untrusted
          text={[...new Set([...agents, ...declared_by])].map(agentName).join(', ') || 'None'}
        />
      ),
    },
    { header: 'Status', width: '26%', cell: (endpoint) => <EndpointStatus {...endpoint} /> },
  ];
  if (isAdmin) columns.push(actionsColumn('26%', (endpoint) => <Actions endpoint={endpoint} />));
  return (
    <TableCard
      title="What your agents use"
      query={useAll('monid.endpoints.list', {})}
      columns={columns}
      rowKey={({ id }) => id}
      empty={
        <Empty icon={Coins} title="No agent has a paid endpoint">
          An owner can give one from the list below.
        </Empty>
      }
    />
  );
}
