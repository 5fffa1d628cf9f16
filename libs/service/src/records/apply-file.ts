import type { JsonObject } from '@toolgate/contracts/json';
import { applyPatch, patchBetween } from '@toolgate/contracts/operation';
import {
  AnyObject,
  recordKind,
  type RecordKind,
  type ServiceName,
} from '@toolgate/contracts/primitives';
import type { Change } from './change';

/** What the last configuration said of each record, by `<kind>/<id>`. It must hold no secret. */
export function lastApplied(owner: ServiceName): RecordKind<JsonObject> {
  return recordKind({ name: 'last_applied', owner, schema: AnyObject, private: true });
}

/** How the file's entry differs from the last one applied. Without `now`, the file dropped it. */
export interface FileDifference<Entry> {
  id: string;
  was?: Entry;
  now?: Entry;
}

/** Finds the entries of one section that differ from the last file applied, and remembers them. */
export async function takeDifferences<Entry extends JsonObject>(
  change: Change,
  section: { owner: ServiceName; name: string; workspace: string },
  entries: Map<string, Entry>,
): Promise<FileDifference<Entry>[]> {
  const { workspace } = section;
  const memory = lastApplied(section.owner);
  const prefix = `${section.name}/`;
  const remembered = await change.list(memory, workspace, prefix);
  const rememberedIds = [...remembered.keys()].map((key) => key.slice(prefix.length));

  const differences: FileDifference<Entry>[] = [];
  for (const id of new Set([...entries.keys(), ...rememberedIds])) {
    const was = remembered.get(prefix + id) as Entry | undefined;
    const now = entries.get(id);
    const differs = await change.set(memory, { workspace, id: prefix + id }, now);
    if (differs) differences.push({ id, was, now });
  }
  return differences;
}

/**
 * Applies the file's records of one kind. Only the fields that differ from the last file are
 * written, so what was changed through the API in the meantime stays.
 */
export async function applyFileRecords<Value extends JsonObject>(
  change: Change,
  kind: RecordKind<Value>,
  workspace: string,
  entries: Map<string, Value>,
): Promise<FileDifference<Value>[]> {
  const section = { owner: kind.owner, name: kind.name, workspace };
  const differences = await takeDifferences(change, section, entries);
  const stored = await change.list(kind, workspace);
  for (const { id, was, now } of differences) {
    const live = stored.get(id);
    const isEdit = was !== undefined && now !== undefined && live !== undefined;
    const value = isEdit ? applyPatch(kind.schema, live, patchBetween(was, now)) : now;
    await change.set(kind, { workspace, id }, value);
  }
  return differences;
}
