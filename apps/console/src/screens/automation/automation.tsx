import type { TriggerView, WorkflowView } from '@toolgate/contracts/trigger';
import { Plus, Workflow, Zap } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useAll } from '../../api/hooks';
import { nameOf, useMe, useNames } from '../../api/session';
import {
  Empty,
  OpenButton,
  Page,
  SmallPrint,
  TableCard,
  Tabs,
  Untrusted,
  type Column,
} from '../../ui';
import { OnSwitch, type Kind } from './review';
import { Runs } from './runs';
import { sourceOf } from './trigger-fields';
import { TriggerDialog } from './trigger-form';
import { WorkflowDialog } from './workflow-form';

function useColumns<Row extends TriggerView | WorkflowView>(
  kind: Kind,
  summaryOf: (row: Row) => string,
): Column<Row>[] {
  const agentName = useNames('agents.list');
  return [
    {
      header: 'Name',
      cell: (row) => (
        <>
          <Link className="row-link" href={`/automation/${kind}/${row.id}`}>
            <Untrusted text={nameOf(row)} />
          </Link>
          <SmallPrint text={summaryOf(row)} />
        </>
      ),
    },
    {
      header: 'Agent',
      width: '14rem',
      hideOnPhone: true,
      cell: ({ agent }) => <Untrusted text={agentName(agent)} />,
    },
    {
      header: 'On',
      width: '5rem',
      alignEnd: true,
      cell: (row) => <OnSwitch kind={kind} item={row} hideLabel />,
    },
  ];
}

function Triggers(): ReactNode {
  const columns = useColumns<TriggerView>(
    'triggers',
    (trigger) =>
      trigger.off_because ??
      `${sourceOf(trigger)}, ${trigger.workflow ? `starts ${trigger.workflow}` : 'goes to its agent'}`,
  );
  return (
    <TableCard
      label="Triggers"
      query={useAll('triggers.list', {})}
      columns={columns}
      empty={
        <Empty icon={Zap} title="No triggers yet">
          A trigger starts a workflow or wakes an agent, on a webhook or a schedule.
        </Empty>
      }
    />
  );
}

function Workflows(): ReactNode {
  const columns = useColumns<WorkflowView>(
    'workflows',
    ({ steps, changed_by }) =>
      `${steps.length} ${steps.length === 1 ? 'step' : 'steps'}${changed_by.kind === 'agent' ? ', drafted by an AI agent' : ''}`,
  );
  return (
    <TableCard
      label="Workflows"
      query={useAll('workflows.list', {})}
      columns={columns}
      empty={
        <Empty icon={Workflow} title="No workflows yet">
          A workflow is a saved list of tool calls. Write one, or ask an agent for a draft.
        </Empty>
      }
    />
  );
}

export default function Automation(): ReactNode {
  const { isAdmin } = useMe();
  return (
    <Page
      title="Triggers and workflows"
      description="Work that starts by itself. Each step passes the same checks as any other call."
      actions={
        <>
          <OpenButton label="New workflow" button={{ icon: Plus }}>
            {(close) => <WorkflowDialog onClose={close} />}
          </OpenButton>
          {isAdmin && (
            <OpenButton label="New trigger" button={{ variant: 'primary', icon: Plus }}>
              {(close) => <TriggerDialog onClose={close} />}
            </OpenButton>
          )}
        </>
      }
    >
      <Tabs
        label="Triggers and workflows"
        tabs={[
          { id: 'triggers', label: 'Triggers', content: <Triggers />, hidden: !isAdmin },
          { id: 'workflows', label: 'Workflows', content: <Workflows /> },
          { id: 'runs', label: 'Run history', content: <Runs /> },
        ]}
      />
    </Page>
  );
}
