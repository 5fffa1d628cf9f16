import { found } from '@toolgate/contracts/errors';
import type { Trigger, TriggerSettings, Workflow } from '@toolgate/contracts/trigger';

/** A trigger that names no agent runs as its workflow would if a person started it. */
export function withRunner(
  trigger: TriggerSettings,
  workflow: Pick<Workflow, 'agent' | 'on_behalf_of'> | undefined,
): Trigger {
  if (trigger.agent !== undefined) return { ...trigger, agent: trigger.agent };
  const { agent, on_behalf_of } = found(workflow, `workflow "${trigger.workflow}"`);
  return { ...trigger, agent, on_behalf_of: trigger.on_behalf_of ?? on_behalf_of };
}
