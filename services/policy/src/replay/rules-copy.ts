import { RecordTable, type RecordChange } from '@toolgate/bus';
import { CONNECTIONS, type Connection } from '@toolgate/contracts/connector';
import { DEPLOYMENT } from '@toolgate/contracts/primitives';
import { Rulebook, RULEBOOK_KINDS } from '../rulebook/rulebook';
import type { WorkspaceRules } from '../rulebook/workspace-rules';

/** A connection that happens to be down today would refuse every call, and hide the change. */
function inGoodHealth(record: RecordChange): RecordChange {
  if (record.kind !== CONNECTIONS.name || record.value === undefined) return record;
  const value = { ...(record.value as Connection), status: 'ready', paused_until: undefined };
  return { ...record, value };
}

/** The records that bear on a workspace's calls, as they are at this moment. */
export function recordsOf(live: RecordTable, workspace: string): RecordChange[] {
  return RULEBOOK_KINDS.flatMap((kind) =>
    [workspace, DEPLOYMENT].flatMap((place) =>
      [...live.list<unknown>(kind, place)].map(([id, value]) =>
        inGoodHealth({ kind: kind.name, workspace: place, id, value }),
      ),
    ),
  );
}

/** A separate copy of the rules, which no live call sees. A later record replaces an earlier one. */
export function rulesFrom(records: RecordChange[], workspace: string): WorkspaceRules {
  const table = new RecordTable(RULEBOOK_KINDS);
  table.apply(records);
  return new Rulebook(table).of(workspace);
}
