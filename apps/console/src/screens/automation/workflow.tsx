import type { WorkflowView } from '@toolgate/contracts/trigger';
import { Play } from 'lucide-react';
import type { ReactNode } from 'react';
import { useParams } from 'wouter';
import { useApi } from '../../api/hooks';
import { nameOf, useNames } from '../../api/session';
import {
  Card,
  DialogButton,
  Facts,
  Loaded,
  Notice,
  OpenButton,
  Page,
  RemoveButton,
  Tabs,
  TextArea,
  Untrusted,
} from '../../ui';
import { OnSwitch } from './review';
import { Runs } from './runs';
import { Steps } from './steps';
import { WorkflowDialog } from './workflow-form';

function Details({ workflow }: { workflow: WorkflowView }): ReactNode {
  const { id, agent, description, changed_by, steps } = workflow;
  const agentName = useNames('agents.list');
  return (
    <>
      {changed_by.kind === 'agent' && (
        <Notice tone="blue" title="An AI agent drafted this">
          Read its steps before you switch it on.
        </Notice>
      )}
      <Card>
        <OnSwitch kind="workflows" item={workflow} />
        <Facts
          facts={{
            Description: description && <Untrusted text={description} />,
            Agent: <Untrusted text={agentName(agent)} />,
          }}
        />
      </Card>
      <Tabs
        label="This workflow"
        tabs={[
          {
            id: 'steps',
            label: 'Steps',
            content: (
              <Card>
                <Steps steps={steps} />
              </Card>
            ),
          },
          { id: 'runs', label: 'Runs', content: <Runs workflow={id} /> },
        ]}
      />
    </>
  );
}

export default function Workflow(): ReactNode {
  const { id = '' } = useParams();
  const reading = useApi('workflows.get', { id });
  const actions = reading.data && (
    <>
      <RemoveButton
        operation="workflows.remove"
        id={id}
        leaveFor="/automation?tab=workflows"
        title={`Remove ${id}?`}
        description="Its triggers are switched off."
        done="Removed"
      />
      <OpenButton label="Edit">{(close) => <WorkflowDialog id={id} onClose={close} />}</OpenButton>
      {reading.data.enabled && (
        <DialogButton
          label="Start"
          button={{ variant: 'primary', icon: Play }}
          title="Start a run"
          description="Its calls are real, and go on record as started by you."
          submit="Start the run"
          done="Run started"
          onSubmit={(values, send) => send('workflows.start', { id, input: values.json('input') })}
        >
          <TextArea
            label="Input"
            name="input"
            code
            placeholder="{}"
            hint="A JSON object, which the steps read as input."
          />
        </DialogButton>
      )}
    </>
  );
  return (
    <Page
      title={nameOf(reading.data ?? { id })}
      back={{ to: '/automation?tab=workflows', label: 'Workflows' }}
      actions={actions}
    >
      <Loaded query={reading}>{(workflow) => <Details workflow={workflow} />}</Loaded>
    </Page>
  );
}
