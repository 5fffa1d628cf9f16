import { HOUR_MS, SYSTEM } from '@toolgate/contracts/primitives';
import type { ServiceContext } from '@toolgate/service';
import { keyOriginOfRun } from '../run/key-origin';
import { newRun, runIdOf, type Run } from '../run/run';
import type { RunStore } from '../run/store';
import { personOf, TRIGGERS, WORKFLOWS, type StoredTrigger } from '../settings/records';
import type { Settings } from '../settings/settings';
import type { EventStore, StoredEvent } from './store';

const BATCH = 100;

/** The hour that an event counts against: that of its arrival, so a backlog is no burst. */
function periodOf({ trigger, queued, received_at }: StoredEvent): string {
  const hour = Math.floor((received_at - Date.parse(queued?.switched_at ?? '')) / HOUR_MS);
  return `${trigger} ${queued?.switched_at} ${hour}`;
}

/** A person asked for it, so it is no sign of a loop and counts against no limit. */
const wasAskedFor = ({ queued }: StoredEvent): boolean => queued?.asked_at !== undefined;

/** Turns queued events into runs. A run's id comes from its event's, so doing it twice is safe. */
export class Dispatcher {
  constructor(
    private readonly context: ServiceContext,
    private readonly settings: Settings,
    private readonly events: EventStore,
    private readonly runs: RunStore,
  ) {}

  /** Answers whether there were any. */
  async runOnce(): Promise<boolean> {
    const queued = await this.events.findQueued(BATCH);
    if (queued.length === 0) return false;
    await this.context.models.confirm();
    const groups = new Map<string, [StoredEvent, ...StoredEvent[]]>();
    for (const event of queued) {
      const key = `${event.workspace} ${periodOf(event)} ${wasAskedFor(event)}`;
      if (!groups.get(key)?.push(event)) groups.set(key, [event]);
    }
    for (const group of groups.values()) await this.dispatch(group);
    return true;
  }

  private async dispatch(group: [StoredEvent, ...StoredEvent[]]): Promise<void> {
    const { context, events } = this;
    const [first] = group;
    const { workspace } = first;
    const trigger = context.models.get(TRIGGERS, workspace, first.trigger);
    const workflow = context.models.get(WORKFLOWS, workspace, trigger?.workflow ?? '');
    const isOn = trigger?.enabled && trigger.changed_at === first.queued?.switched_at;
    if (!isOn || (trigger.workflow && !workflow?.enabled)) return events.settle(group, 'off');

    const room = await this.roomFor(group, trigger);
    const [within, beyond] = [group.slice(0, room), group.slice(room)];
    const person = personOf(context, workspace, trigger);
    const key_origin = keyOriginOfRun(context.models, { workspace, person, workflow, trigger });
    const runOf = ({ id, type, received_at, queued }: StoredEvent): Run =>
      newRun(workflow, {
        _id: runIdOf(id),
        workspace,
        agent: trigger.agent,
        person,
        key_origin,
        started_by: { trigger: trigger.id, event: id },
        started_at: queued?.asked_at ?? received_at,
        event_type: type,
        event_at: queued?.asked_at && received_at,
        input_json: queued?.input_json ?? 'null',
      });
    await Promise.all(within.map((event) => this.runs.add(runOf(event))));
    await events.settle(within, 'started');
    if (beyond.length > 0) await this.stop(workspace, trigger);
    await events.settle(beyond, 'over_limit');
  }

  /** Counts the events against their hour, and answers with how many of them may start. */
  private async roomFor(
    group: [StoredEvent, ...StoredEvent[]],
    trigger: StoredTrigger,
  ): Promise<number> {
    const [first] = group;
    if (wasAskedFor(first)) return group.length;
    const before = await this.events.count(first.workspace, periodOf(first), group.length);
    return Math.max(0, trigger.max_runs_per_hour - before);
  }

  private stop(workspace: string, { id, changed_at }: StoredTrigger): Promise<void> {
    return this.settings.edit({ ...SYSTEM, workspace }, async (editor) => {
      const trigger = await editor.change.get(TRIGGERS, workspace, id);
      if (!trigger?.enabled || trigger.changed_at !== changed_at) return;
      const why = `It had more events in an hour than its limit of ${trigger.max_runs_per_hour} runs.`;
      await editor.switchTrigger(trigger, false, why);
      const notice = {
        title: `The trigger ${id} was switched off`,
        text: `${why} Check that its runs do not cause its own events, then switch it on again and start the events that it has kept.`,
      };
      editor.change.note(workspace, { action: 'trigger.over_limit', target: id, notice });
    });
  }
}
