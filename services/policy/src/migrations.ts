import type { Migration } from '@toolgate/service';
import type { Window } from './limits/windows';

const PAGE = 500;

/** A fixed window's count becomes one slice, which counts until that window would have ended. */
const slideWindows: Migration = async ({ collection, session, cursor = '' }) => {
  const windows = collection<Window>('windows');
  const page = await windows
    .find({ _id: { $gt: cursor } }, { sort: { _id: 1 }, limit: PAGE, session })
    .toArray();
  const slice = { number: 0, used: '$used', counts_until: { $toLong: '$ends_at' } };
  await windows.updateMany(
    { _id: { $in: page.map(({ _id }) => _id) }, slices: { $exists: false } },
    [{ $set: { slices: [slice] } }, { $unset: 'used' }],
    { session },
  );
  return page.length === PAGE ? page.at(-1)?._id : undefined;
};

export const MIGRATIONS: Migration[] = [slideWindows];
