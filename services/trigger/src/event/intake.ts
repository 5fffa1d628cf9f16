import { newId } from '@toolgate/bus';
import { found, ToolgateError } from '@toolgate/contracts/errors';
import { toPage, type OutputOf, type ParsedInputOf } from '@toolgate/contracts/operation';
import { DAY_MS } from '@toolgate/contracts/primitives';
import { listTriggerEvents, receiveWebhook, type TriggerEvent } from '@toolgate/contracts/trigger';
import { sha256, type ServiceContext } from '@toolgate/service';
import { runIdOf } from '../run/run';
import { TRIGGERS, type StoredTrigger } from '../settings/records';
import type { Settings } from '../settings/settings';
import { dispositionOf, recipientOf } from './disposition';
import { assertRoomToKeep } from './kept';
import { dueTime, nextTime } from './schedule';
import { badSignature, readSigned, type SignedEvent } from './schemes';
import type { EventStore, StoredEvent } from './store';

/** Longer than any of the senders goes on retrying. */
const EVENTS_KEPT_MS = 35 * DAY_MS;
const MAX_TYPE_LENGTH = 200;
const MAX_UNSTORED_BYTES = 64 * 1024 * 1024;

function viewOf(
  { id, type, received_at, outcome, why, kept }: StoredEvent,
  recipient: string,
): TriggerEvent {
  const run_id = outcome === 'started' ? runIdOf(id) : undefined;
  const can_start = kept?.recipient === recipient;
  const time = new Date(received_at).toISOString();
  return { id, type, received_at: time, outcome, why, run_id, can_start };
}

/** Takes in webhooks and the times of schedules, and stores each once. */
export class Intake {
  private readonly secrets = new WeakMap<StoredTrigger, string | undefined>();
  private readonly scheduled = new Map<StoredTrigger, { workspace: string; nextAt: number }>();
  private unstoredBytes = 0;

  constructor(
    private readonly context: ServiceContext,
    private readonly settings: Settings,
    private readonly store: EventStore,
    private readonly onQueued: () => void,
  ) {}

  serve(): void {
    const { context, store } = this;
    context.serve(receiveWebhook, (delivery) => this.receive(delivery));
    context.serve(listTriggerEvents, async ({ id, limit, cursor }, { workspace }) => {
      const trigger = found(context.models.get(TRIGGERS, workspace, id), `trigger "${id}"`);
      const recipient = recipientOf(context, workspace, trigger);
      const events = await store.list(workspace, id, limit + 1, cursor);
      const views = events.map((event) => viewOf(event, recipient));
      return toPage(views, limit, (event) => event.id);
    });
    context.models.watch(TRIGGERS, ({ workspace, before, after }) => {
      if (before) this.scheduled.delete(before);
      if (after?.enabled && after.schedule) this.scheduled.set(after, { workspace, nextAt: 0 });
    });
  }

  /** Every replica does this. The time is the event's key, so it is stored once. */
  async fireSchedules(now: number): Promise<void> {
    const { models, settings } = this.context;
    // Beside the gateway, whose probes keep the settings confirmed, there is no need to ask for nothing.
    const isAnyDue = [...this.scheduled.values()].some(({ nextAt }) => nextAt <= now);
    if (settings.isSelfContained && !isAnyDue) return;
    if (!models.isCurrent()) await models.confirm();
    const firing = [...this.scheduled].map(async ([trigger, entry]) => {
      if (entry.nextAt > now || !trigger.schedule) return;
      const due = dueTime(trigger.schedule, Date.parse(trigger.changed_at), now);
      if (due !== undefined) {
        const key = new Date(due).toISOString();
        const payload = { scheduled_at: key };
        await this.take(entry.workspace, trigger, { key, type: 'schedule', payload });
      }
      entry.nextAt = nextTime(trigger.schedule, now) ?? Infinity;
    });
    await Promise.all(firing);
  }

  private async receive(
    delivery: ParsedInputOf<typeof receiveWebhook>,
  ): Promise<OutputOf<typeof receiveWebhook>> {
    const { workspace, trigger: id, body } = delivery;
    const trigger = this.context.models.get(TRIGGERS, workspace, id);
    if (!trigger?.webhook) throw badSignature();
    if (!this.secrets.has(trigger)) {
      this.secrets.set(trigger, (await this.settings.secretsOf(workspace, id)).webhook);
    }
    const secret = this.secrets.get(trigger);
    if (secret === undefined) throw badSignature();
    const event = await readSigned(trigger.webhook.scheme, secret, delivery, Date.now());
    if (event.challenge !== undefined) return { challenge: event.challenge };

    if (this.unstoredBytes > MAX_UNSTORED_BYTES) {
      throw new ToolgateError('unavailable', {
        why: 'Events come faster than they can be stored.',
      });
    }
    this.unstoredBytes += body.length;
    return this.take(workspace, trigger, event).finally(() => (this.unstoredBytes -= body.length));
  }

  private async take(
    workspace: string,
    trigger: StoredTrigger,
    event: SignedEvent,
  ): Promise<{ id: string; duplicate: boolean }> {
    const recipient = recipientOf(this.context, workspace, trigger);
    const disposition = dispositionOf(trigger, event, recipient);
    if (disposition.kept) await assertRoomToKeep(this.store, workspace, trigger.id);
    const [id, now] = [newId('evt'), Date.now()];
    const first = await this.store.add({
      _id: sha256(`${workspace} ${trigger.id} ${event.key}`),
      id,
      workspace,
      trigger: trigger.id,
      type: event.type?.slice(0, MAX_TYPE_LENGTH),
      received_at: now,
      delete_at: event.isTimeless ? undefined : new Date(now + EVENTS_KEPT_MS),
      ...disposition,
    });
    if (first.queued) this.onQueued();
    return { id: first.id, duplicate: first.id !== id };
  }
}
