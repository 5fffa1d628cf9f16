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
  OpenButton,
  SmallPrint,
  StatusChip,
  TableCard,
  Untrusted,
  type Column,
  type Status,
} from '../../ui';
import { ReviewDialog } from '../connection/tools/review-dialog';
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
  const [isReviewing, setReviewing] = useState(false);
  return (
    <div className="row">
      {status === 'ready' && (
        <ActionButton
          label="Pause"
          small
          variant="quiet"
          operation="monid.endpoints.pause"
          input={{ id }}
          done="Endpoint paused"
        />
      )}
      {status === 'paused' && isOwner && (
        <ActionButton
          label="Resume"
          small
          operation="monid.endpoints.resume"
          input={{ id }}
          done="Endpoint resumed"
        />
      )}
      {status === 'held' && (
        <Button small onClick={() => setReviewing(true)}>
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
        <OpenButton label="Edit" button={{ small: true }}>
          {(close) => <GiveDialog address={endpoint} id={id} onClose={close} />}
        </OpenButton>
      )}
      {isReviewing && (
        <ReviewDialog
          id="monid"
          upstream_name={id}
          mayAccept={isOwner}
          onClose={() => setReviewing(false)}
        />
      )}
    </div>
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
    {
      header: 'Status',
      width: '26%',
      cell: ({ status, reason }) => (
        <>
          <StatusChip status={STATUSES[status]} />
          <SmallPrint text={reason} />
        </>
      ),
    },
  ];
  if (isAdmin) columns.push(actionsColumn('26%', (endpoint) => <Actions endpoint={endpoint} />));
  return (
    <TableCard
      title="What your agents use"
      query={useAll('monid.endpoints.list', {})}
      columns={columns}
      empty={
        <Empty icon={Coins} title="No agent has a paid endpoint">
          An owner can give one from the list below.
        </Empty>
      }
    />
  );
}
