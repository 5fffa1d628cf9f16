import { found, type Trigger, type TriggerSettings, type Workflow } from '@toolgate/contracts';

/** A trigger that names no agent runs as its workflow would if a person started it. */
export function withRunner(
  trigger: TriggerSettings,
  workflow: Pick<Workflow, 'agent' | 'on_behalf_of'> | undefined,
): Trigger {
  if (trigger.agent !== undefined) return { ...trigger, agent: trigger.agent };
  const { agent, on_behalf_of } = found(workflow, `workflow "${trigger.workflow}"`);
  return { ...trigger, agent, on_behalf_of: trigger.on_behalf_of ?? on_behalf_of };
}
