import type { CallItem, StoredMessage } from '@toolgate/bus';
import type { CallEvent } from '@toolgate/contracts/calls';

/** Where on the stream an event is. */
export type Origin = Pick<StoredMessage, 'sequence' | 'storedAt'>;

/** Such an event adds nothing to the audit log, and sends no change. */
function mayBeHeld(event: CallEvent): boolean {
  if (event.type === 'requested') return !event.call.approved;
  if (event.type !== 'decided' || event.call.approved) return false;
  const { decision } = event;
  if (decision.verdict !== 'run') return false;
  return decision.target.permission === 'read' && decision.quoted_micros === undefined;
}

/**
 * The first events of reads that are still running. They are held back from commits, so that a read
 * is stored once, whole. The stored position stays before them, so a crash loses none.
 */
export class HeldCalls {
  /** By record id, oldest first. */
  private calls = new Map<string, { origin: Origin; items: CallItem[] }>();

  get oldest(): Origin | undefined {
    return this.calls.values().next().value?.origin;
  }

  has(id: string): boolean {
    return this.calls.has(id);
  }

  /** Takes an event of a call that is not on record. Gives the events that must be recorded now. */
  pass(id: string, item: CallItem, origin: Origin): CallItem[] {
    const call = this.calls.get(id) ?? { origin, items: [] };
    call.items.push(item);
    if (mayBeHeld(item.event)) {
      this.calls.set(id, call);
      return [];
    }
    this.calls.delete(id);
    // Emptied, since a map that has grown old keeps its deleted values until a full collection.
    return call.items.splice(0);
  }

  /** Gives up the calls that began before an instant. */
  release(before: number): CallItem[] {
    const released: CallItem[] = [];
    for (const [id, { origin, items }] of this.calls) {
      if (origin.storedAt >= before) break;
      released.push(...items);
      this.calls.delete(id);
    }
    // A copy is young again, so what passes through it is freed early.
    this.calls = new Map(this.calls);
    return released;
  }
}
