import { CONNECTIONS, TOOLS, type Connection, type Tool } from '@toolgate/contracts/connector';
import type { Migration } from '@toolgate/service';
import { withEmailKinds } from './mail-server';

interface StoredRecord {
  /** `<kind>/<workspace>/<id>` */
  _id: string;
  json: string;
}

const LAST_CHARACTER = '\u{10FFFF}';

/**
 * Gives stored tools their e-mail kinds, one connection at a time. Waiting for the next listing
 * would let a call that is decided before it past the hold. Fingerprints stay, so nothing is held.
 */
export const migrateEmailKinds: Migration = async ({ collection, session, cursor }) => {
  const records = collection<StoredRecord>('records');
  const first = `${CONNECTIONS.name}/`;
  const next = await records.findOne(
    { _id: { $gt: cursor ?? first, $lt: first + LAST_CHARACTER } },
    { session, sort: { _id: 1 } },
  );
  if (next === null) return undefined;

  const prefix = `${TOOLS.name}/${next._id.slice(first.length)}/`;
  const stored = await records
    .find({ _id: { $gte: prefix, $lt: prefix + LAST_CHARACTER } }, { session })
    .toArray();
  const before = stored.map(({ json }) => JSON.parse(json) as Tool);
  const after = withEmailKinds(JSON.parse(next.json) as Connection, before);
  for (const [index, { _id }] of stored.entries()) {
    if (after[index] === before[index]) continue;
    await records.updateOne({ _id }, { $set: { json: JSON.stringify(after[index]) } }, { session });
  }
  return next._id;
};
