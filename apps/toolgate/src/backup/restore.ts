import { randomUUID } from 'node:crypto';
import { LogHistory } from '@toolgate/audit';
import { print, UsageError } from '@toolgate/cli';
import { RESTORE_FACT, SELF_CONTAINED_APP } from '@toolgate/service';
import type { Connection, mongo } from 'mongoose';
import { SERVICES } from '../services';
import { BSON, FRAME, readArchive } from './archive';
import { pruneRestoredData } from './prune-restored-data';
import { assertRestorable, Manifest } from './manifest';
import {
  collectionsIn,
  explained,
  factsOf,
  isOurs,
  keysAt,
  withDatabase,
  type RestoreFlags,
} from './place';
import { readProgress, saveProgress, type Progress } from './progress';
import { dropAside, isWorthSettingAside, relationOf, setAside } from './replaced';
import { describeRestore } from './report';

const BATCH_BYTES = 2 * 1024 * 1024;

interface Backup {
  file: string;
  manifest: Manifest;
  history: LogHistory;
}

async function checkArchive(file: string): Promise<Backup> {
  const history = new LogHistory();
  let manifest: Manifest | undefined;
  let [collection, isKnown] = ['', true];
  for await (const { kind, bson } of readArchive(file)) {
    if (kind === FRAME.document) history.take(collection, () => BSON.deserialize(bson));
    if (kind === FRAME.manifest) manifest = Manifest.safeParse(BSON.deserialize(bson)).data;
    if (kind !== FRAME.collection) continue;
    collection = BSON.deserialize(bson).name;
    isKnown &&= isOurs(collection);
  }
  if (manifest && isKnown) return { file, manifest, history };
  throw new UsageError('The backup is from a newer Toolgate. Upgrade Toolgate first.');
}

async function isRunningOn(db: mongo.Db): Promise<boolean> {
  const leased = { _id: /^lease /, $expr: { $gt: ['$until', '$$NOW'] } };
  for (const { name } of SERVICES) {
    if (await factsOf(db, name).findOne(leased)) return true;
  }
  // MONGODB_URL may name an embedded server. A hosted one may refuse the question, and is none.
  const own = [
    { $currentOp: { idleConnections: true } },
    { $match: { appName: SELF_CONTAINED_APP } },
  ];
  const connections = db.client.db('admin').aggregate(own).toArray();
  return (await connections.catch(() => [])).length > 0;
}

async function assertReplaceable(db: mongo.Db, overwrite?: true): Promise<void> {
  if (await isRunningOn(db)) {
    throw new UsageError(
      'Toolgate is running on this database. Stop every service, wait five seconds, and try again.',
    );
  }
  if (overwrite || (await collectionsIn(db)).length === 0) return;
  throw new UsageError('The database already holds Toolgate data. To replace it, add --overwrite.');
}

async function clear(db: mongo.Db): Promise<void> {
  const facts = new Map(
    SERVICES.map(({ name }) => factsOf(db, name)).map((each) => [each.collectionName, each]),
  );
  for (const name of await collectionsIn(db)) {
    await (facts.get(name)?.deleteMany({ _id: { $ne: RESTORE_FACT } }) ?? db.dropCollection(name));
  }
}

/** Each service makes its own indexes when it starts. */
async function load(db: mongo.Db, file: string): Promise<void> {
  let [name, bytes] = ['', 0];
  const batch: mongo.Document[] = [];
  async function flush(): Promise<void> {
    if (batch.length > 0) await db.collection(name).insertMany(batch.splice(0));
    bytes = 0;
  }
  for await (const { kind, bson } of readArchive(file)) {
    if (kind === FRAME.collection) {
      await flush();
      name = BSON.deserialize(bson).name;
    } else if (kind === FRAME.document) {
      const document = BSON.deserialize(bson, { promoteValues: false });
      // A lease in the backup is held by nobody, and an earlier restore is overtaken by this one.
      const isSpent =
        name.endsWith('_facts') && (document._id === RESTORE_FACT || /^lease /.test(document._id));
      if (!isSpent) batch.push(document);
      bytes += bson.length;
      if (bytes > BATCH_BYTES) await flush();
    }
  }
  await flush();
}

/**
 * Flags the restore as incomplete, so that no service starts on half of the data if it is cut
 * short.
 */
async function begin(db: mongo.Db, connection: Connection, taken_at: number): Promise<Progress> {
  const last = await readProgress(db);
  const progress = { ...last, id: randomUUID(), taken_at, is_complete: false };
  // What a restore that was cut short has loaded is not the data that it replaces.
  if (last?.is_complete !== false) {
    await dropAside(db);
    progress.is_setting_aside = await isWorthSettingAside(connection);
  }
  await saveProgress(db, progress);
  if (progress.is_setting_aside) await setAside(db);
  progress.is_setting_aside = false;
  await saveProgress(db, progress);
  return progress;
}

/** Answers with what to tell the operator. */
async function replace(
  db: mongo.Db,
  connection: Connection,
  { file, manifest: { taken_at }, history }: Backup,
  keepsKeys: boolean,
): Promise<string> {
  const progress = await begin(db, connection, taken_at);
  const found = await relationOf(connection, history);
  const relation = found === 'newer' && progress.lacks_revocations ? 'related' : found;
  const terms = { relation, endsKeys: relation !== 'newer' && !keepsKeys };

  await clear(db);
  await load(db, file);
  const ended = await pruneRestoredData(connection, terms);
  await saveProgress(db, {
    ...progress,
    is_complete: true,
    lacks_revocations: relation !== 'newer',
  });
  await dropAside(db);
  return describeRestore(taken_at, terms, ended);
}

export async function restore(file: string, flags: RestoreFlags): Promise<void> {
  const { dataDir, overwrite, keepKeys = false } = flags;
  const backup = await checkArchive(file);
  assertRestorable(backup.manifest, await keysAt(dataDir).catch(explained));

  await withDatabase(dataDir, { mayBeRunning: false }, async (db, connection) => {
    await assertReplaceable(db, overwrite);
    print(await replace(db, connection, backup, keepKeys));
  }).catch(explained);
}
