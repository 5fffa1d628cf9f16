import { table, whole } from '../../shared/figures';
import type { Database } from '../../shared/targets/database';

/** A query that reads more than this to answer one request is as bad as a scan. */
const MANY_DOCUMENTS = 5000;

const SCANS = { $or: [{ planSummary: /COLLSCAN/ }, { docsExamined: { $gt: MANY_DOCUMENTS } }] };

export async function watchForScans(database: Database): Promise<void> {
  await database.createCollection('system.profile', { capped: true, size: 64 * 2 ** 20 });
  await database.command({ profile: 1, filter: SCANS });
}

/** What MongoDB's profiler has seen scan a collection, or read very many documents by an index. */
export async function scansIn(database: Database): Promise<string> {
  await database.command({ profile: 0 });
  const groups = await database
    .collection('system.profile')
    .aggregate([
      {
        $group: {
          _id: { collection: '$ns', plan: '$planSummary', shape: '$queryHash' },
          times: { $sum: 1 },
          documents: { $max: '$docsExamined' },
          command: { $first: { $ifNull: ['$originatingCommand', '$command'] } },
        },
      },
      { $sort: { documents: -1 } },
    ])
    .toArray();
  if (groups.length === 0) return 'No query scanned a collection.';
  const rows = groups.map(({ _id, times, documents, command }) => [
    _id.collection,
    _id.plan,
    `\`${JSON.stringify(command.filter ?? command.q ?? command.query ?? command.pipeline ?? {}).slice(0, 100)}\``,
    whole(times),
    whole(documents),
  ]);
  return table([['Collection', 'Plan', 'Query', 'Times', 'Most documents read'], ...rows]);
}
