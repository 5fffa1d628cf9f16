import { CallEvent } from '@toolgate/contracts/calls';
import { z } from 'zod';
import { decodeBody, encodeBody, type Body } from '../bodies/bodies';
import { isUsual, Variation, variationOf, vary } from './variations';

export interface CallItem<Event extends CallEvent = CallEvent> {
  event: Event;
  body?: Body;
}

const CompiledCallEvent = z.compile(CallEvent);

/** Such an event holds only ids, names and times. */
const USUAL_EVENT_BYTES = 1024;

/** About how much of a message an item takes. It throws for one that no message can carry. */
export function bytesOf({ event, body }: CallItem): number {
  const eventBytes = isUsual(event) ? USUAL_EVENT_BYTES : Buffer.byteLength(JSON.stringify(event));
  return eventBytes + Buffer.byteLength(bodyLine(body));
}

function bodyLine(body: Body | undefined): string {
  const line = encodeBody(body);
  if (line.includes('\n')) throw new Error('A body must be JSON on one line.');
  return line;
}

/** Two lines for each item, so that a body is never escaped or parsed on its way through. */
export function encodeItems(items: CallItem[]): string {
  let text = '';
  let before: CallEvent | undefined;
  for (const { event, body } of items) {
    const variation = before && variationOf(event, before);
    text += `${JSON.stringify(variation ?? event)}\n${bodyLine(body)}\n`;
    before = event;
  }
  return text;
}

/** Events that an earlier release left on the stream have these keys under their old names. */
const RENAMED_KEYS = {
  stamp: 'settings_sequence',
  custody: 'key_origin',
  grant: 'approved',
  lane: 'worker_group',
};

function parseEvent(json: string, before?: CallEvent): CallEvent | undefined {
  const event: unknown = JSON.parse(json);
  if (Array.isArray(event)) {
    return before && z.validate(Variation, event) ? vary(before, event) : undefined;
  }
  if (z.validate(CompiledCallEvent, event)) return event;

  const renamed = Object.entries(RENAMED_KEYS).reduce(
    (text, [from, to]) => text.replaceAll(`"${from}":`, `"${to}":`),
    json,
  );
  return renamed === json ? undefined : parseEvent(renamed);
}

function parseItem(event: string, body: string, before?: CallEvent): CallItem | undefined {
  try {
    const parsed = parseEvent(event, before);
    return parsed && { event: parsed, body: decodeBody(body) };
  } catch {
    return undefined;
  }
}

/** A malformed item is reported and left out, with its variations. The rest are read as usual. */
export function decodeItems(text: string, onMalformed: () => void): CallItem[] {
  const lines = text.split('\n');
  const items: CallItem[] = [];
  let item: CallItem | undefined;
  for (let index = 0; index < lines.length - 1; index += 2) {
    item = parseItem(lines[index] as string, lines[index + 1] as string, item?.event);
    if (item) items.push(item);
    else onMalformed();
  }
  return items;
}
