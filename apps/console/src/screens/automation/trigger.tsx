import type { TriggerEvent, TriggerView } from '@toolgate/contracts/trigger';
import { Zap } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link, useParams } from 'wouter';
import { useAction, useApi, usePaged } from '../../api/hooks';
import { nameOf, useNames } from '../../api/session';
import {
  Button,
  Card,
  CopyField,
  Empty,
  Facts,
  Loaded,
  Notice,
  OpenButton,
  Page,
  RelativeTime,
  RemoveButton,
  StatusChip,
  TableCard,
  Tabs,
  Untrusted,
  type Column,
  type Status,
} from '../../ui';
import { OnSwitch } from './review';
import { Runs } from './runs';
import { sourceOf } from './trigger-fields';
import { TriggerDialog } from './trigger-form';

const OUTCOMES: Record<TriggerEvent['outcome'], Status> = {
  queued: ['Queued', 'blue'],
  started: ['Started a run', 'green'],
  filtered: ['Filtered out', 'neutral'],
  filter_failed: ['Filter failed', 'red'],
  off: ['Came while off', 'neutral'],
  over_limit: ['Over the limit', 'amber'],
};

const EVENT_COLUMNS: Column<TriggerEvent>[] = [
  {
    header: 'Event',
    cell: ({ id, type, why, received_at }) => (
      <>
        <Untrusted text={type ?? id} />
        <small>
          <RelativeTime time={received_at} /> {why && <Untrusted text={`· ${why}`} />}
        </small>
      </>
    ),
  },
  {
    header: 'Outcome',
    width: '10.5rem',
    cell: ({ outcome }) => <StatusChip status={OUTCOMES[outcome]} />,
  },
];

function Events({ id }: { id: string }): ReactNode {
  return (
    <TableCard
      label="Events"
      query={usePaged('triggers.events', { id })}
      columns={EVENT_COLUMNS}
      empty={<Empty icon={Zap} title="No events yet" />}
    />
  );
}

function KeptEvents({ trigger: { id, enabled } }: { trigger: TriggerView }): ReactNode {
  const latest = useApi('triggers.events', { id, limit: 1000 });
  const starting = useAction('triggers.start-kept', 'Started');
  if (!latest.data?.items.some((event) => event.can_start)) return null;
  const start = enabled && (
    <Button disabled={starting.isPending} onClick={() => starting.mutate({ id })}>
      Start them
    </Button>
  );
  return (
    <Notice tone="amber" title="Some events started nothing" action={start}>
      They came while it was off or over its limit. For 30 days, you can start them here when it is
      on.
    </Notice>
  );
}

function Details({ trigger }: { trigger: TriggerView }): ReactNode {
  const { id, webhook, next_at, filter, workflow, deliver_to, off_because } = trigger;
  const agentName = useNames('agents.list');
  const handOver = `Hands the event to the agent’s ${deliver_to ? `webhook at ${deliver_to.host}` : 'feed'}`;
  return (
    <>
      {off_because && <Notice tone="amber" title="Toolgate switched it off" text={off_because} />}
      <KeptEvents trigger={trigger} />
      <Card>
        <OnSwitch kind="triggers" item={trigger} />
        <Facts
          facts={{
            'Starts on': sourceOf(trigger),
            Next: next_at && <RelativeTime time={next_at} />,
            'Only when': filter && <Untrusted code text={filter} />,
            Then: workflow ? (
              <Link href={`/automation/workflows/${workflow}`}>Starts {workflow}</Link>
            ) : (
              handOver
            ),
            Agent: <Untrusted text={agentName(trigger.agent)} />,
            Limit: `${trigger.max_runs_per_hour.toLocaleString()} runs an hour`,
          }}
        />
        {webhook && (
          <div className="field">
            <span className="muted">Give this address to the sender.</span>
            <CopyField label="Webhook’s address" value={webhook.url} />
          </div>
        )}
      </Card>
      <Tabs
        label="History"
        tabs={[
          { id: 'runs', label: 'Runs', content: <Runs trigger={id} /> },
          { id: 'events', label: 'Events', content: <Events id={id} /> },
        ]}
      />
    </>
  );
}

export default function Trigger(): ReactNode {
  const { id = '' } = useParams();
  const reading = useApi('triggers.get', { id });
  const actions = reading.data && (
    <>
      <RemoveButton
        operation="triggers.remove"
        id={id}
        leaveFor="/automation?tab=triggers"
        title={`Remove ${id}?`}
        description="Its events will no longer be taken."
        done="Removed"
      />
      <OpenButton label="Edit">{(close) => <TriggerDialog id={id} onClose={close} />}</OpenButton>
    </>
  );
  return (
    <Page
      title={nameOf(reading.data ?? { id })}
      back={{ to: '/automation', label: 'Triggers' }}
      actions={actions}
    >
      <Loaded query={reading}>{(trigger) => <Details trigger={trigger} />}</Loaded>
    </Page>
  );
}
