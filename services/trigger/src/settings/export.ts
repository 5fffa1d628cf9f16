import { exportPart, withheld } from '@toolgate/contracts/config';
import type { JsonObject } from '@toolgate/contracts/json';
import { Trigger, Workflow } from '@toolgate/contracts/trigger';
import type { ServiceContext } from '@toolgate/service';
import { stepsOf, TRIGGERS, WORKFLOWS, type StoredTrigger, type StoredWorkflow } from './records';

function entryOf(values: JsonObject, fields: object): JsonObject {
  return Object.fromEntries([...Object.keys(fields), 'enabled'].map((key) => [key, values[key]]));
}

function workflowEntry(stored: StoredWorkflow): JsonObject {
  return entryOf({ ...stored, steps: stepsOf(stored) }, Workflow.shape);
}

function triggerEntry(stored: StoredTrigger, delimiter: string): JsonObject {
  const secretOf = (...field: string[]): string =>
    withheld(delimiter, 'trigger', stored.id, ...field);
  const webhook = stored.webhook && { ...stored.webhook, secret: secretOf('secret') };
  const deliver_to = stored.deliver_to && {
    url: secretOf('delivery', 'url'),
    secret: secretOf('delivery', 'secret'),
  };
  return entryOf({ ...stored, webhook, deliver_to }, Trigger.shape);
}

export function serveExport({ models, serve }: ServiceContext): void {
  serve(exportPart.trigger, ({ delimiter }, { workspace }) => ({
    workflows: [...models.list(WORKFLOWS, workspace).values()].map(workflowEntry),
    triggers: [...models.list(TRIGGERS, workspace).values()].map((each) =>
      triggerEntry(each, delimiter),
    ),
  }));
}
