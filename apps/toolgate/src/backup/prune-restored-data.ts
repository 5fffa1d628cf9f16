import type { CallCopies } from '@toolgate/contracts/audit';
import { migrate, openStoredData, type Service, type StoredData } from '@toolgate/service';
import type { Connection } from 'mongoose';
import { SERVICES } from '../services';
import { ASIDE, type Relation } from './replaced';

export interface Terms {
  relation: Relation;
  endsKeys: boolean;
}

/** The names of what was ended, by what they are. */
export type Ended = Map<string, Set<string>>;

/** Has each service take from the loaded backup what was, or may have been, revoked or erased since. */
export async function pruneRestoredData(
  connection: Connection,
  { relation, endsKeys }: Terms,
): Promise<Ended> {
  const opened = new Map<Service, StoredData>();
  for (const service of SERVICES) {
    const restored = await openStoredData(service, connection);
    await migrate(service, restored.database);
    opened.set(service, restored);
  }

  async function eraseCopies(copies: CallCopies): Promise<void> {
    for (const [service, { database }] of opened) await service.eraseCopies?.(database, copies);
  }

  const ended: Ended = new Map();
  function reportEnded(what: string, { workspace, id }: { workspace: string; id: string }): void {
    const names = ended.get(what) ?? new Set();
    ended.set(what, names.add(workspace ? `${workspace}/${id}` : id));
  }

  for (const [service, restored] of opened) {
    if (service.pruneRestoredData === undefined) continue;
    const replaced =
      relation === 'none' ? undefined : await openStoredData(service, connection, ASIDE);
    const newer = relation === 'newer' ? replaced : undefined;
    await service.pruneRestoredData.run({
      restored,
      replaced,
      newer,
      endsKeys,
      eraseCopies,
      reportEnded,
    });
  }
  return ended;
}
