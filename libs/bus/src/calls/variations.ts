import type { CallEvent } from '@toolgate/contracts/calls';
import isDeepEqual from 'fast-deep-equal';
import { z } from 'zod';

/**
 * All that an event has of its own when it is otherwise the same as the one before. The calls of
 * a busy agent are, so their message has the agent, the tool and the verdict only once.
 */
export const Variation = z.compile(z.tuple([z.string(), z.string()], z.number()));
export type Variation = [id: string, traceparent: string, ...times: number[]];

/** The times of an event that a call has on its usual way. Other events are always sent whole. */
function timesOf(event: CallEvent): number[] | undefined {
  if (event.type === 'requested' && !event.call.approved) return [event.call.received_at];
  if (event.type === 'decided' && event.decision.verdict === 'run' && !event.call.approved) {
    return [event.call.received_at, event.at, event.decision.deadline];
  }
  if (event.type === 'finished' && event.sent_at !== undefined && !event.error) {
    return [event.sent_at, event.at];
  }
  return undefined;
}

export function isUsual(event: CallEvent): boolean {
  return timesOf(event) !== undefined;
}

/** Gives nothing if the variation does not fit the event. */
export function vary(event: CallEvent, variation: Variation): CallEvent | undefined {
  const [id, traceparent, ...times] = variation;
  if (times.length !== timesOf(event)?.length) return undefined;
  const [since, at, deadline] = times as [number, number, number];
  switch (event.type) {
    case 'requested':
      return { ...event, call: { ...event.call, id, traceparent, received_at: since } };
    case 'decided': {
      const call = { ...event.call, id, traceparent, received_at: since };
      const decision = { ...event.decision, deadline };
      return { ...event, call, at, decision };
    }
    case 'finished':
      return { ...event, call: { ...event.call, id, traceparent }, sent_at: since, at };
    default:
      return undefined;
  }
}

function ownPartOf(event: CallEvent): Variation | undefined {
  const times = timesOf(event);
  if (times === undefined || event.type === 'noted') return undefined;
  const own = [event.call.id, event.call.traceparent, ...times];
  return z.validate(Variation, own) ? own : undefined;
}

/** The variation that makes exactly `event` out of `before`, if there is one. */
export function variationOf(event: CallEvent, before: CallEvent): Variation | undefined {
  // A reader skips an event whose own part is malformed, and would lose this one with it.
  const variation = ownPartOf(before) && ownPartOf(event);
  return variation && isDeepEqual(vary(before, variation), event) ? variation : undefined;
}
