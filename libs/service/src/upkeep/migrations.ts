import type { mongo } from 'mongoose';
import type { Database } from '../database/database';
import type { Service } from '../service';
import { StartError } from '../environment/settings';
import type { Migration, MigrationStep } from './hooks';

export const FORMAT_FACT = 'format';

const DOCUMENTS_PER_STEP = 2000;

/** A migration that applies one update to each matching document. The collection's ids are strings. */
export function updateEach(
  name: string,
  filter: mongo.Document,
  update: mongo.Document | mongo.Document[],
): Migration {
  return async ({ collection, session, cursor = '' }) => {
    const documents = collection<{ _id: string }>(name);
    const last = await documents.findOne(
      { _id: { $gt: cursor } },
      { sort: { _id: 1 }, skip: DOCUMENTS_PER_STEP - 1, projection: { _id: 1 }, session },
    );
    const inStep = { _id: { $gt: cursor, ...(last && { $lte: last._id }) } };
    await documents.updateMany({ $and: [inStep, filter] }, update, { session });
    return last?._id;
  };
}

/** `names` gives each new name by the old one. Either may be a dotted path. */
export function renameFields(name: string, names: Record<string, string>): Migration {
  const hasOldName = Object.keys(names).map((field) => ({ [field]: { $exists: true } }));
  return updateEach(name, { $or: hasOldName }, { $rename: names });
}

/** The same for documents that hold their value as text, in `json`. Each key occurs once at most. */
export function renameJsonKeys(
  name: string,
  names: Record<string, string>,
  filter: mongo.Document = {},
): Migration {
  const stages = Object.entries(names).map(([from, to]) => ({
    $set: {
      json: { $replaceOne: { input: '$json', find: `"${from}":`, replacement: `"${to}":` } },
    },
  }));
  return updateEach(name, filter, stages);
}

type Migrating = Pick<Service, 'name' | 'migrations'>;

export function formatOf({ migrations = [] }: Migrating): number {
  return 1 + migrations.length;
}

function refuseNewer(service: Migrating, stored: number): never {
  throw new StartError(
    `The ${service.name} service’s data was written by a newer Toolgate (format ${stored}; this ` +
      `one reads ${formatOf(service)}). Upgrade Toolgate, or restore a backup from before.`,
  );
}

/** A step and the note of its progress are one transaction, so it counts once whoever runs it. */
async function takeStep(
  service: Migrating,
  database: Database,
  session: mongo.ClientSession,
): Promise<number> {
  const filter = { _id: FORMAT_FACT };
  // Written first, so that replicas take turns.
  const fact = await database.facts.findOneAndUpdate(filter, { $inc: { steps: 1 } }, { session });
  const { value: from, cursor: at } = fact as unknown as { value: number; cursor?: string };
  const migration = service.migrations?.[from - 1];
  if (migration === undefined) return from;

  const collection: MigrationStep['collection'] = (name) => database.storedAs(name);
  const cursor = await migration({ collection, session, cursor: at });
  const update =
    cursor === undefined
      ? { $set: { value: from + 1 }, $unset: { cursor: true as const } }
      : { $set: { cursor } };
  await database.facts.updateOne(filter, update, { session });
  return cursor === undefined ? from + 1 : from;
}

/** Brings a service's data to this release's format. A new database starts in it. */
export async function migrate(service: Migrating, database: Database): Promise<void> {
  const latest = formatOf(service);
  let format = await database.settle(FORMAT_FACT, latest);
  while (format < latest) {
    format = await database.transaction((session) => takeStep(service, database, session));
  }
  const fact = await database.facts.findOne({ _id: FORMAT_FACT });
  const needed = formatNeededBy(fact as mongo.Document);
  if (needed > latest) refuseNewer(service, needed);
}

/** Data that is part-way through a migration is already of the next format. */
export function formatNeededBy({ value, cursor }: mongo.Document): number {
  return cursor === undefined ? value : value + 1;
}
