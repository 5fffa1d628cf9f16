import { stringifyExact } from '@toolgate/contracts/json';
import { eitherRemovedAt } from '@toolgate/contracts/workspace';
import { perRecord, type ServiceContext } from '@toolgate/service';
import { personOf, type StoredTrigger } from '../settings/records';
import { compileFilter } from '../workflow/plan';
import type { SignedEvent } from './schemes';
import type { Disposition } from './store';

const filterOf = perRecord(({ filter = 'true' }: StoredTrigger) => compileFilter(filter));

/** The agent and person that a trigger serves now, told apart from any who had their ids before. */
export function recipientOf(
  context: ServiceContext,
  workspace: string,
  trigger: StoredTrigger,
): string {
  const { agent } = trigger;
  const person = personOf(context, workspace, trigger);
  return [agent, person, eitherRemovedAt(context.models, { workspace, agent, person })].join(' ');
}

function filteredOut(
  trigger: StoredTrigger,
  { payload, type }: Pick<SignedEvent, 'payload' | 'type'>,
): Disposition | undefined {
  try {
    return !trigger.filter || filterOf(trigger)(payload, type)
      ? undefined
      : { outcome: 'filtered' };
  } catch (error) {
    return { outcome: 'filter_failed', why: (error as Error).message };
  }
}

/** What becomes of an event that reaches a trigger. */
export function dispositionOf(
  trigger: StoredTrigger,
  event: Pick<SignedEvent, 'payload' | 'type'>,
  recipient: string,
): Disposition {
  const unwanted = filteredOut(trigger, event);
  if (unwanted) return trigger.enabled ? unwanted : { outcome: 'off' };
  const input = { input_json: stringifyExact(event.payload), recipient };
  if (!trigger.enabled) return { outcome: 'off', kept: input };
  return { outcome: 'queued', queued: { ...input, switched_at: trigger.changed_at } };
}
