import { found, ToolgateError } from '@toolgate/contracts/errors';
import { parseExact } from '@toolgate/contracts/json';
import { DAY_MS, MINUTE_MS } from '@toolgate/contracts/primitives';
import { startKeptEvents } from '@toolgate/contracts/trigger';
import type { ServiceContext } from '@toolgate/service';
import { TRIGGERS } from '../settings/records';
import { dispositionOf, recipientOf } from './disposition';
import type { EventStore, StoredEvent } from './store';

/** No longer than a run is kept, whose id is what stops an event from running twice. */
const KEPT_MS = 30 * DAY_MS;
const MAX_KEPT = 1000;
const BATCH = 25;

/** A sender that is refused knows it, and can send the event again. */
export async function assertRoomToKeep(
  store: EventStore,
  workspace: string,
  trigger: string,
): Promise<void> {
  if ((await store.countKept(workspace, trigger)) < MAX_KEPT) return;
  throw new ToolgateError('unavailable', {
    why: 'The trigger is off, and has kept as many events as it can. This one was not taken.',
    next_step: 'Send it again once the trigger is on.',
  });
}

/** Lets a person start the events that came while a trigger was off or over its limit. */
export function serveKeptEvents(
  context: ServiceContext,
  store: EventStore,
  onQueued: () => void,
): void {
  context.every(MINUTE_MS, () => store.eraseKept(Date.now() - KEPT_MS));

  context.serve(startKeptEvents, async ({ id }, caller) => {
    const { workspace } = caller;
    const trigger = found(context.models.get(TRIGGERS, workspace, id), `trigger "${id}"`);
    if (!trigger.enabled) {
      const next_step = 'Review it and switch it on first.';
      throw new ToolgateError('conflict', { why: `The trigger "${id}" is off.`, next_step });
    }
    const recipient = recipientOf(context, workspace, trigger);

    /** The filter may have changed since, so it is asked again. */
    async function queue(event: StoredEvent): Promise<boolean> {
      const payload = parseExact(event.kept?.input_json ?? 'null');
      const disposition = dispositionOf(trigger, { payload, type: event.type }, recipient);
      if (disposition.queued) disposition.queued.asked_at = Date.now();
      return (await store.release(event, disposition)) && disposition.queued !== undefined;
    }

    let queued = 0;
    // Stops if the trigger is switched off, or the events that are then kept again would loop
    // forever.
    while (context.models.get(TRIGGERS, workspace, id)?.changed_at === trigger.changed_at) {
      const events = await store.findKept(workspace, id, recipient, BATCH);
      if (events.length === 0) break;
      queued += (await Promise.all(events.map(queue))).filter(Boolean).length;
      onQueued();
    }
    if (queued > 0) {
      const entry = { action: 'trigger.kept_events_started', target: id, after: { queued } };
      await context.records.change(caller, async (change) => change.note(workspace, entry));
    }
    return { queued };
  });
}
