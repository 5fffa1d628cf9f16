// What a restore replaces is set aside until the restore is whole, so that one which is cut short
// can still tell, when it is run again, what was revoked or erased after the backup.
import { auditService, type LogHistory } from '@toolgate/audit';
import { DEPLOYMENT } from '@toolgate/contracts/primitives';
import { ERASURES } from '@toolgate/contracts/workspace';
import {
  FORMAT_FACT,
  formatNeededBy,
  formatOf,
  migrate,
  openStoredData,
  type Service,
} from '@toolgate/service';
import { workspaceService } from '@toolgate/workspace';
import type { Connection, mongo } from 'mongoose';
import { ZodError } from 'zod';
import { SERVICES } from '../services';
import { collectionsIn, factsOf } from './place';

export const ASIDE = 'replaced_';

/**
 * How the replaced data stands to the backup. `newer` goes on from it. `related` is the same
 * deployment's, but older, or went on from an earlier backup. `none` is absent, another's or unreadable.
 */
export type Relation = 'newer' | 'related' | 'none';

const PRUNING_SERVICES = SERVICES.filter(
  ({ pruneRestoredData }) => pruneRestoredData !== undefined,
);

/** False for the data of a later release, and for damaged records. */
async function isReadable(service: Service, connection: Connection): Promise<boolean> {
  const format = await factsOf(connection.db as mongo.Db, service.name).findOne({
    _id: FORMAT_FACT,
  });
  if (format === null || formatNeededBy(format) > formatOf(service)) return false;
  const { database, records } = await openStoredData(service, connection);
  try {
    await migrate(service, database);
    for (const kind of service.owns) await records.listEverywhere(kind);
    return true;
  } catch (error) {
    if (error instanceof ZodError || error instanceof SyntaxError) return false;
    throw error;
  }
}

/** It also brings the data to this release's formats, in which it will be compared. */
export async function isWorthSettingAside(connection: Connection): Promise<boolean> {
  for (const service of PRUNING_SERVICES)
    if (!(await isReadable(service, connection))) return false;
  return true;
}

/** Moves what the services will compare. It goes on where it was cut short. */
export async function setAside(db: mongo.Db): Promise<void> {
  const wanted = PRUNING_SERVICES.flatMap(({ name: service, pruneRestoredData }) =>
    ['records', ...(pruneRestoredData?.reads ?? [])].map((name) => `${service}_${name}`),
  );
  for (const name of await collectionsIn(db)) {
    if (wanted.includes(name)) await db.renameCollection(name, ASIDE + name);
  }
}

export async function relationOf(connection: Connection, backup: LogHistory): Promise<Relation> {
  const { database } = await openStoredData(auditService, connection, ASIDE);
  if (!(await backup.sharesOriginWith(database))) return 'none';
  const { records } = await openStoredData(workspaceService, connection, ASIDE);
  const deleted = new Set((await records.list(ERASURES, DEPLOYMENT)).keys());
  return (await backup.isContinuedIn(database, deleted)) ? 'newer' : 'related';
}

export async function dropAside(db: mongo.Db): Promise<void> {
  for (const name of await collectionsIn(db, ASIDE)) await db.dropCollection(name);
}
