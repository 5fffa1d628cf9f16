import { isJsonObject, stringifyExact, type JsonObject } from '@toolgate/contracts/json';

const MAX_NOTE_LENGTH = 200;

/** One line of a run's arguments, by which its agent can recognise it later. */
export function noteOf(args: JsonObject): string {
  const note = Object.values(args)
    .flatMap((part) => (isJsonObject(part) ? Object.entries(part) : []))
    .map(([name, value]) => `${name}: ${stringifyExact(value)}`)
    .join(', ');
  const line = note.slice(0, MAX_NOTE_LENGTH).replace(/\s+/g, ' ');
  return note.length > MAX_NOTE_LENGTH ? `${line}…` : line || 'No arguments';
}
