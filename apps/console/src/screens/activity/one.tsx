import type { ActivityDetail } from '@toolgate/contracts/audit';
import type { ReactNode } from 'react';
import { Link, useParams } from 'wouter';
import { useApi } from '../../api/hooks';
import { useNames } from '../../api/session';
import {
  CALL_STATUSES,
  CallStatusChip,
  Card,
  exactTime,
  Facts,
  Loaded,
  Notice,
  Page,
  Untrusted,
  UntrustedJson,
} from '../../ui';
import { describeCost } from '../approvals/cost';
import { AgentLabel } from './calls';
import { FlagCall } from './flag';
import './activity.css';

const FRESH_MS = 2000;

const DECISIONS = {
  run: 'Passed every check',
  wait: 'Held for a person',
  refuse: 'Stopped by a check',
};
const DOORS = {
  rest: 'over REST',
  mcp: 'over MCP',
  bus: 'over the bus',
  workflow: 'from a workflow',
};

function Timeline({ call }: { call: ActivityDetail }): ReactNode {
  const personName = useNames('people.list');
  const verdict = call.status === 'declined' ? 'Declined' : 'Approved';
  const steps = [
    [call.received_at, `Received ${DOORS[call.door]}`],
    [call.decided_at, call.decision && DECISIONS[call.decision]],
    [call.answered_at, call.answered_by && `${verdict} by ${personName(call.answered_by)}`],
    [call.sent_at, `Sent to ${call.connection}`],
    [call.ended_at, `Ended: ${CALL_STATUSES[call.status][0].toLowerCase()}`],
  ];
  return (
    <ol className="timeline">
      {steps.map(
        ([time, words]) =>
          time &&
          words && (
            <li key={words}>
              <Untrusted text={words} />
              <time dateTime={time} title={time}>
                {exactTime(time)}
              </time>
            </li>
          ),
      )}
    </ol>
  );
}

function Contents({ details }: Pick<ActivityDetail, 'details'>): ReactNode {
  if (!details)
    return <Notice>Only the call’s person and its approvers see its arguments and result.</Notice>;
  const parts = {
    Arguments: details.arguments,
    'Arguments as edited': details.approval?.edited_arguments,
    Result: details.result,
  };
  return (
    <>
      {Object.entries(parts).map(
        ([title, value]) =>
          value && (
            <Card key={title} title={title}>
              <UntrustedJson label={title} value={value} />
            </Card>
          ),
      )}
      {details.result_erased && <Notice>The result is no longer kept.</Notice>}
    </>
  );
}

function Call({ call }: { call: ActivityDetail }): ReactNode {
  const agentName = useNames('agents.list');
  const personName = useNames('people.list');
  const { person, cost, details, approval_id } = call;
  const facts = {
    'Called by': <AgentLabel name={agentName(call.agent)} />,
    For: <Untrusted text={person ? personName(person) : 'Nobody: it was unattended'} />,
    Workflow: call.started_by?.workflow,
    Approval: details && approval_id && (
      <Link href={`/approvals/${approval_id}`}>Open its card</Link>
    ),
    Error: call.error && <code>{call.error.code}</code>,
    Cost: cost && describeCost(cost),
    Took: call.duration_ms !== undefined && `${Math.round(call.duration_ms).toLocaleString()} ms`,
    'Retries joined': call.retries || undefined,
    Id: <code>{call.id}</code>,
    Trace: <code>{call.trace_id}</code>,
  };
  return (
    <>
      {details?.error && (
        <Notice
          tone="amber"
          title={<Untrusted text={details.error.why} />}
          text={details.error.next_step}
        />
      )}
      <Card>
        <Facts facts={facts} />
      </Card>
      <Card title="Timeline">
        <Timeline call={call} />
      </Card>
      <Contents details={details} />
    </>
  );
}

export default function OneCall(): ReactNode {
  const { id } = useParams<{ id: string }>();
  const query = useApi(
    'activity.get',
    { id },
    { refetchInterval: ({ state: { data } }) => !!data && !data.ended_at && FRESH_MS },
  );
  return (
    <Page
      title={query.data?.tool ?? 'Call'}
      status={query.data && <CallStatusChip status={query.data.status} />}
      actions={query.data && <FlagCall call={query.data} />}
      back={{ to: '/activity', label: 'Activity' }}
      narrow
    >
      <Loaded query={query}>{(call) => <Call call={call} />}</Loaded>
    </Page>
  );
}
