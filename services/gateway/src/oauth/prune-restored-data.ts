import type { RestorePruner } from '@toolgate/service';

interface Item {
  _id: string;
  consumed?: number;
}

/** Leaves out registered clients: anybody can register, so only codes and tokens give access. */
const ISSUED = { _id: { $not: /^Client / } };

/** Ends the restored codes and refresh tokens that were used or revoked since the backup. */
export const pruneRestoredData: RestorePruner = {
  reads: ['oauth'],

  async run({ restored, newer, endsKeys }) {
    const items = restored.database.storedAs<Item>('oauth');
    if (endsKeys) await items.deleteMany(ISSUED);
    if (newer === undefined) return;
    for await (const { _id } of items.find({ ...ISSUED, consumed: { $exists: false } })) {
      const later = await newer.database.storedAs<Item>('oauth').findOne({ _id });
      if (later === null || later.consumed !== undefined) await items.deleteOne({ _id });
    }
  },
};
