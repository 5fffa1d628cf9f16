import type { Input } from '@toolgate/client';
import type { TriggerView, WebhookScheme } from '@toolgate/contracts/trigger';
import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import { CREATE_ONLY } from '../../api/hooks';
import { AddOrEditDialog, type Send, type Values } from '../../ui';
import { runnerIn, runnerOf } from './runner-fields';
import { TriggerFields } from './trigger-fields';

function triggerIn(values: Values): Input<'triggers.set'> {
  const source = values.text('source') as WebhookScheme | 'schedule';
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

export function TriggerDialog({ id, onClose }: { id?: string; onClose(): void }): ReactNode {
  const [, go] = useLocation();
  async function add(values: Values, send: Send): Promise<void> {
    const added = await send('triggers.set', triggerIn(values), CREATE_ONLY);
    go(`/automation/triggers/${added.id}`);
  }
  return (
    <AddOrEditDialog
      wide
      title={id ? 'Edit the trigger' : 'New trigger'}
      description="Once saved it is off, until you review it."
      done="Trigger saved"
      read="triggers.get"
      write="triggers.set"
      target={id ? { id } : undefined}
      fieldsIn={triggerIn}
      fieldsOf={triggerOf}
      onAdd={add}
      onClose={onClose}
    >
      {(saved) => <TriggerFields trigger={saved} />}
    </AddOrEditDialog>
  );
}
