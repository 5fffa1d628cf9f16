import { existsSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { print, UsageError } from '@toolgate/cli';
import type { mongo } from 'mongoose';
import { watchForInterruption } from '../start/interruption';
import { FRAME, frameOf, writeArchive, type Frame } from './archive';
import { describeKeys, readManifest, type Manifest } from './manifest';
import { collectionsIn, explained, isEmbedded, withDatabase, type BackupFlags } from './place';

const HISTORY = 'minSnapshotHistoryWindowInSeconds';
const HISTORY_SECONDS = 6 * 3600;
const SNAPSHOT_TOO_OLD = 239;

/** The server would send 16 MiB of small documents at once, and the driver keeps many times that. */
const BATCH_DOCUMENTS = 2000;

/** The embedded server keeps a snapshot for seconds. Somebody else's is not ours to reconfigure. */
async function keepingHistory(db: mongo.Db, work: () => Promise<void>): Promise<void> {
  if (!isEmbedded()) return work();
  // A snapshot is as old as the last write. After a long rest, the next write would end it.
  const note = { appendOplogNote: 1, data: { msg: 'backup' }, writeConcern: { w: 'majority' } };
  await db.admin().command(note);
  const { was } = await db.admin().command({ setParameter: 1, [HISTORY]: HISTORY_SECONDS });
  await work().finally(() => db.admin().command({ setParameter: 1, [HISTORY]: was }));
}

async function* framesOf(
  db: mongo.Db,
  manifest: Manifest,
  session: mongo.ClientSession,
): AsyncIterable<Frame> {
  yield frameOf(FRAME.manifest, manifest);
  for (const name of await collectionsIn(db)) {
    yield frameOf(FRAME.collection, { name });
    const options = { session, raw: true, batchSize: BATCH_DOCUMENTS };
    for await (const bson of db.collection(name).find<Buffer>({}, options)) {
      yield { kind: FRAME.document, bson };
    }
  }
}

/** Every collection is read as of one moment. The file has its name only once it is whole. */
async function writeSnapshot(db: mongo.Db, file: string, signal: AbortSignal): Promise<void> {
  const session = db.client.startSession({ snapshot: true });
  const partial = `${file}.${process.pid}.partial`;
  try {
    const manifest = await readManifest(db, session);
    if (Object.keys(manifest.formats).length === 0) {
      throw new UsageError(
        'That database holds no Toolgate data. Check MONGODB_URL or --data-dir.',
      );
    }
    await writeArchive(partial, framesOf(db, manifest, session), signal);
    await rename(partial, file);
    const summary = `Wrote ${file}. It holds no keys. Keep these apart from it, for a restore:`;
    print([summary, ...describeKeys(manifest.keys)].join('\n'));
  } catch (error) {
    if ((error as mongo.MongoError).code !== SNAPSHOT_TOO_OLD) throw error;
    throw new UsageError(
      `The backup outlasted MongoDB’s snapshot. Raise ${HISTORY} on the server.`,
    );
  } finally {
    await rm(partial, { force: true });
    await session.endSession();
  }
}

export async function backup(file: string, { dataDir, overwrite }: BackupFlags): Promise<void> {
  if (existsSync(file) && !overwrite) {
    throw new UsageError(`${file} exists. Choose another name, or add --overwrite.`);
  }
  if (isEmbedded() && !existsSync(join(dataDir, 'mongodb'))) {
    throw new UsageError(`${dataDir} holds no database. Give --data-dir, or set MONGODB_URL.`);
  }
  const signal = watchForInterruption();
  await withDatabase(dataDir, { mayBeRunning: true }, (db) =>
    keepingHistory(db, () => writeSnapshot(db, file, signal)),
  ).catch(explained);
}
