import type { TriggerView, WebhookScheme, WorkflowView } from '@toolgate/contracts/trigger';
import { useState, type ReactNode } from 'react';
import { useAll } from '../../api/hooks';
import { nameOf } from '../../api/session';
import { Checkbox, Disclosure, SecretField, Select, TextField } from '../../ui';
import { RunnerFields } from './runner-fields';

const SOURCES: Record<WebhookScheme | 'schedule', string> = {
  schedule: 'A schedule',
  github: 'A webhook from GitHub',
  slack: 'A webhook from Slack',
  stripe: 'A webhook from Stripe',
  standard: 'A Standard Webhook',
};

export function sourceOf({ webhook, schedule }: TriggerView): string {
  return webhook
    ? SOURCES[webhook.scheme]
    : `The schedule ${schedule?.cron} (${schedule?.time_zone})`;
}

function SourceFields({ trigger }: { trigger?: TriggerView }): ReactNode {
  const [source, choose] = useState<string>(trigger?.webhook?.scheme ?? 'schedule');
  const timeZone = trigger?.schedule?.time_zone ?? Intl.DateTimeFormat().resolvedOptions().timeZone;
  const hasSecret = trigger?.webhook !== undefined;
  return (
    <div className="columns">
      <Select
        label="Starts on"
        name="source"
        options={Object.entries(SOURCES)}
        value={source}
        onChange={({ target }) => choose(target.value)}
      />
      {source === 'schedule' ? (
        <>
          <TextField
            label="Schedule"
            name="cron"
            required
            placeholder="0 9 * * MON-FRI"
            defaultValue={trigger?.schedule?.cron}
            hint="As in cron."
          />
          <TextField label="Time zone" name="time_zone" required defaultValue={timeZone} />
        </>
      ) : (
        <SecretField
          label="Signing secret"
          name="secret"
          required={!hasSecret}
          hint={
            hasSecret ? 'Leave it empty to keep the present one.' : 'What the sender signs with.'
          }
        />
      )}
    </div>
  );
}

function TargetFields(props: {
  trigger?: TriggerView;
  workflows: WorkflowView[];
  workflow: string;
  choose(workflow: string): void;
}): ReactNode {
  const { trigger, workflows, workflow, choose } = props;
  const present = trigger?.deliver_to?.host;
  const options = [
    ['', 'Hand the event to the agent'],
    ...workflows.map((each) => [each.id, `Start ${nameOf(each)}`] as const),
  ] as const;
  return (
    <>
      <Select
        label="Then"
        name="workflow"
        options={options}
        value={workflow}
        onChange={({ target }) => choose(target.value)}
      />
      {workflow === '' && (
        <Disclosure summary="Post it to the agent’s own webhook" open={present !== undefined}>
          {present && (
            <Checkbox
              name="keep_deliver_to"
              label={`Go on posting to ${present}, unless another is given here`}
              defaultChecked
            />
          )}
          <div className="columns">
            <TextField label="Webhook’s address" name="deliver_url" type="url" />
            <SecretField label="Webhook’s secret" name="deliver_secret" />
          </div>
        </Disclosure>
      )}
    </>
  );
}

export function TriggerFields({ trigger }: { trigger?: TriggerView }): ReactNode {
  const workflows = useAll('workflows.list', {}).data ?? [];
  const [workflow, choose] = useState(trigger?.workflow ?? '');
  const newWorkflow = workflows.find(({ id }) => id === workflow && id !== trigger?.workflow);
  return (
    <>
      <RunnerFields item={trigger} workflow={newWorkflow} />
      <SourceFields trigger={trigger} />
      <TextField
        label="Only when"
        name="filter"
        className="mono"
        placeholder={'event.type == "issues"'}
        defaultValue={trigger?.filter}
        hint="CEL over input and event. Leave it empty for every event."
      />
      <TargetFields trigger={trigger} workflows={workflows} workflow={workflow} choose={choose} />
      <TextField
        label="Most runs in an hour"
        name="most"
        type="number"
        min={1}
        required
        defaultValue={trigger?.max_runs_per_hour ?? 100}
        hint="One more switches it off, and tells the owners."
      />
    </>
  );
}
