import type { JsonObject } from '@toolgate/contracts/json';
import type { Actor } from '@toolgate/contracts/primitives';
import { sha256 } from '@toolgate/service';

export const HASH_LENGTH = 64;
const MAX_SEGMENT_LENGTH = 256 * 1024;

export interface Entry {
  at: number;
  actor: Actor;
  action: string;
  target: string;
  before?: unknown;
  after?: unknown;
  details?: JsonObject;
}

/** The last entry of a workspace's chain. */
export interface Head {
  sequence: number;
  hash: string;
}

/** A run of entries, one to a line: its hash, then its JSON. */
export interface Segment {
  workspace: string;
  first: number;
  /** Each action in it, and each action's first word. */
  actions: string[];
  lines: string;
}

/** A chain starts from its workspace's id, so that no workspace's log can pass for another's. */
export function genesisOf(workspace: string): Head {
  return { sequence: 0, hash: sha256(`toolgate audit log of ${workspace}`) };
}

export function actionNames(action: string): string[] {
  return [action, action.slice(0, action.indexOf('.'))];
}

export function extend(
  workspace: string,
  from: Head,
  entries: Entry[],
): { head: Head; segments: Segment[] } {
  let { sequence, hash } = from;
  const drafts: { first: number; actions: Set<string>; lines: string[]; length: number }[] = [];
  for (const entry of entries) {
    sequence += 1;
    let draft = drafts.at(-1);
    if (draft === undefined || draft.length > MAX_SEGMENT_LENGTH) {
      draft = { first: sequence, actions: new Set(), lines: [], length: 0 };
      drafts.push(draft);
    }
    const json = `{"sequence":${sequence},${JSON.stringify(entry).slice(1)}`;
    hash = sha256(hash + json);
    draft.lines.push(hash + json);
    draft.actions.add(entry.action);
    draft.length += json.length;
  }
  const segments = drafts.map(({ first, actions, lines }) => ({
    workspace,
    first,
    actions: [...new Set([...actions].flatMap(actionNames))],
    lines: lines.join('\n'),
  }));
  return { head: { sequence, hash }, segments };
}

export function entryOf(line: string): Entry & Head {
  const entry = JSON.parse(line.slice(HASH_LENGTH)) as Entry & { sequence: number };
  return { ...entry, hash: line.slice(0, HASH_LENGTH) };
}

/** With an action, it spares parsing the lines that cannot be of it. */
export function entriesOf({ lines }: Segment, action = ''): (Entry & Head)[] {
  const opening = `"action":"${action}`;
  return lines
    .split('\n')
    .filter((line) => line.includes(opening))
    .map(entryOf);
}

/** Follows a segment from `from`, and stops before the first entry that does not belong there. */
export function follow(
  from: Head,
  { lines }: Pick<Segment, 'lines'>,
): { head: Head; isWhole: boolean } {
  let { sequence, hash } = from;
  for (const line of lines.split('\n')) {
    const expected = sha256(hash + line.slice(HASH_LENGTH));
    if (!line.startsWith(expected)) return { head: { sequence, hash }, isWhole: false };
    sequence += 1;
    hash = expected;
  }
  return { head: { sequence, hash }, isWhole: true };
}
