import { CallEvent } from '@toolgate/contracts/calls';
import { z } from 'zod';
import { decodeBody, encodeBody, type Body } from '../bodies/bodies';

export interface CallItem<Event extends CallEvent = CallEvent> {
  event: Event;
  body?: Body;
}

const CompiledCallEvent = z.compile(CallEvent);

/** Two lines for each item, so that a body is never escaped or parsed on its way through. */
export function encodeItem({ event, body }: CallItem): string {
  if (typeof body === 'string' && body.includes('\n')) {
    throw new Error('A body must be JSON on one line.');
  }
  return `${JSON.stringify(event)}\n${encodeBody(body)}\n`;
}

/** Events that an earlier release left on the stream have these keys under their old names. */
const RENAMED_KEYS = {
  stamp: 'settings_sequence',
  custody: 'key_origin',
  grant: 'approved',
  lane: 'worker_group',
};

function parseEvent(json: string): CallEvent | undefined {
  const event: unknown = JSON.parse(json);
  if (z.validate(CompiledCallEvent, event)) return event;

  const renamed = Object.entries(RENAMED_KEYS).reduce(
    (text, [from, to]) => text.replaceAll(`"${from}":`, `"${to}":`),
    json,
  );
  return renamed === json ? undefined : parseEvent(renamed);
}

/** A malformed item is reported and left out, and its neighbours are read as usual. */
export function decodeItems(text: string, onMalformed: () => void): CallItem[] {
  const lines = text.split('\n');
  const items: CallItem[] = [];
  for (let index = 0; index < lines.length - 1; index += 2) {
    try {
      const event = parseEvent(lines[index] as string);
      const body = decodeBody(lines[index + 1] as string);
      if (event) items.push({ event, body });
      else onMalformed();
    } catch {
      onMalformed();
    }
  }
  return items;
}
