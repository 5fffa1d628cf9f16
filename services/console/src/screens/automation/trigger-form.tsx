import type { Input } from '@toolgate/client';
import type { TriggerView, WebhookScheme, WorkflowView } from '@toolgate/contracts';
import { useState, type ReactNode } from 'react';
import { useLocation } from 'wouter';
import { CREATE_ONLY, useAll } from '../../api/hooks';
import { nameOf } from '../../api/session';
import {
  Checkbox,
  Disclosure,
  EditDialog,
  FormDialog,
  SecretField,
  Select,
  TextField,
  type Send,
  type Values,
} from '../../ui';
import { RunnerFields, runnerIn, runnerOf } from './runner-fields';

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

function triggerIn(values: Values): Input<'triggers.set'> {
  const source = values.text('source') as keyof typeof SOURCES;
  const url = values.optional('deliver_url');
  return {
    ...runnerIn(values),
    schedule:
      source === 'schedule'
        ? { cron: values.text('cron'), time_zone: values.text('time_zone') }
        : undefined,
    webhook:
      source === 'schedule' ? undefined : { scheme: source, secret: values.optional('secret') },
    filter: values.optional('filter'),
    workflow: values.optional('workflow'),
    deliver_to: url === undefined ? undefined : { url, secret: values.text('deliver_secret') },
    keep_deliver_to: values.checked('keep_deliver_to'),
    max_runs_per_hour: values.number('most'),
  };
}

function triggerOf(saved: TriggerView): Input<'triggers.set'> {
  const { schedule, webhook, filter, workflow, max_runs_per_hour } = saved;
  return {
    ...runnerOf(saved),
    schedule,
    webhook: webhook && { scheme: webhook.scheme },
    filter,
    workflow,
    keep_deliver_to: saved.deliver_to !== undefined,
    max_runs_per_hour,
  };
}

function TriggerFields({ trigger }: { trigger?: TriggerView }): ReactNode {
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

export function TriggerDialog({
  trigger,
  onClose,
}: {
  trigger?: TriggerView;
  onClose(): void;
}): ReactNode {
  const [, go] = useLocation();
  async function add(values: Values, send: Send): Promise<void> {
    const { id } = await send('triggers.set', triggerIn(values), CREATE_ONLY);
    go(`/automation/triggers/${id}`);
  }
  const dialog = {
    wide: true,
    description: 'Once saved it is off, until you review it.',
    submit: 'Save',
    done: 'Trigger saved',
    onClose,
  };
  return trigger ? (
    <EditDialog
      {...dialog}
      title="Edit the trigger"
      read="triggers.get"
      write="triggers.set"
      target={{ id: trigger.id }}
      fieldsIn={triggerIn}
      fieldsOf={triggerOf}
    >
      {(saved) => <TriggerFields trigger={saved} />}
    </EditDialog>
  ) : (
    <FormDialog {...dialog} title="New trigger" onSubmit={add}>
      <TriggerFields />
    </FormDialog>
  );
}
