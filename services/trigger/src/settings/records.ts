import { found } from '@toolgate/contracts/errors';
import { parseExact } from '@toolgate/contracts/json';
import { Actor, recordKind, Time } from '@toolgate/contracts/primitives';
import {
  Switch,
  Trigger,
  TriggerView,
  webhookPath,
  WebhookScheme,
  Workflow,
  type TriggerSettings,
  type WorkflowStep,
  type WorkflowView,
} from '@toolgate/contracts/trigger';
import { AGENTS, personOfCall } from '@toolgate/contracts/workspace';
import type { ServiceContext } from '@toolgate/service';
import { z } from 'zod';
import { nextTime } from '../event/schedule';

const owner = 'trigger';

/** `version` is a digest of everything that a review shows, and of the secrets. */
const Versioned = { ...Switch.shape, version: z.string() };

/** Who did something, and when, since their id may pass to another. */
const Attribution = z.object({ by: Actor, at: Time });
export type Attribution = z.infer<typeof Attribution>;

const StoredWorkflow = Workflow.omit({ steps: true }).extend({
  ...Versioned,
  /** As text, so that its numbers keep their digits. */
  steps_json: z.string(),
});
export type StoredWorkflow = z.infer<typeof StoredWorkflow>;

const StoredTrigger = Trigger.extend({
  ...Versioned,
  webhook: z.object({ scheme: WebhookScheme }).optional(),
  deliver_to: TriggerView.shape.deliver_to,
  off_because: z.string().optional(),
  saved: Attribution,
  /** Whoever chose the signing secret can send events, also after somebody else's edit. */
  secret_chosen: Attribution.optional(),
});
export type StoredTrigger = z.infer<typeof StoredTrigger>;

export interface TriggerSecrets {
  webhook?: string;
  /** Only an address from the configuration file may be on a private network. */
  deliver_to?: { url: string; secret: string; isGuarded: boolean };
}

export const WORKFLOWS = recordKind({ name: 'workflow', owner, schema: StoredWorkflow });
export const TRIGGERS = recordKind({ name: 'trigger', owner, schema: StoredTrigger });

/** Sealed `TriggerSecrets`, by the trigger's id. */
export const TRIGGER_SECRETS = recordKind({
  name: 'trigger_secrets',
  owner,
  schema: z.object({ sealed: z.string() }),
  private: true,
});

export function switched(enabled: boolean, { kind, id }: Actor): Switch {
  return { enabled, changed_by: { kind, id }, changed_at: new Date().toISOString() };
}

export function attributionOf({ changed_by, changed_at }: Switch): Attribution {
  return { by: changed_by, at: changed_at };
}

export function stepsOf({ steps_json }: { steps_json: string }): WorkflowStep[] {
  return parseExact(steps_json) as WorkflowStep[];
}

/** Whom the calls of a workflow or trigger are made for. */
export function personOf(
  { models }: ServiceContext,
  workspace: string,
  { agent, on_behalf_of }: { agent: string; on_behalf_of?: string },
): string | undefined {
  return personOfCall(models.get(AGENTS, workspace, agent), on_behalf_of);
}

/** A trigger that names no agent runs as its workflow would if a person started it. */
export function withRunner(
  trigger: TriggerSettings,
  workflow: Pick<Workflow, 'agent' | 'on_behalf_of'> | undefined,
): Trigger {
  if (trigger.agent !== undefined) return { ...trigger, agent: trigger.agent };
  const { agent, on_behalf_of } = found(workflow, `workflow "${trigger.workflow}"`);
  return { ...trigger, agent, on_behalf_of: trigger.on_behalf_of ?? on_behalf_of };
}

export function workflowView(stored: StoredWorkflow): WorkflowView {
  const { id, name, description, agent, on_behalf_of } = stored;
  const steps = stepsOf(stored);
  return { id, name, description, agent, on_behalf_of, steps, ...Switch.parse(stored) };
}

export function triggerView(stored: StoredTrigger, workspace: string, base: string): TriggerView {
  const { id, webhook, schedule, enabled } = stored;
  const next = enabled && schedule ? nextTime(schedule, Date.now()) : undefined;
  return TriggerView.parse({
    ...stored,
    webhook: webhook && { ...webhook, url: base + webhookPath(workspace, id) },
    next_at: next && new Date(next).toISOString(),
  });
}
