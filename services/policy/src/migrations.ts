import type { Decision } from '@toolgate/contracts/calls';
import { renameJsonKeys, updateEach, type Migration } from '@toolgate/service';
import { withoutText } from './approved-decisions';

const PAGE = 500;

/** A fixed window's count becomes one slice, which counts until that window would have ended. */
const slideWindows = updateEach('windows', { slices: { $exists: false } }, [
  { $set: { slices: [{ number: 0, used: '$used', counts_until: { $toLong: '$ends_at' } }] } },
  { $unset: 'used' },
]);

/** The stored refusals of approved calls kept their text, which erasing the call did not reach. */
const dropRefusalTexts: Migration = async ({ collection, session, cursor = '' }) => {
  const decisions = collection<{ _id: string; json: string }>('approved_decisions');
  const refusals = { _id: { $gt: cursor }, json: /"verdict":"refuse"/ };
  const page = await decisions.find(refusals, { sort: { _id: 1 }, limit: PAGE, session }).toArray();
  for (const { _id, json } of page) {
    const bare = JSON.stringify(withoutText(JSON.parse(json) as Decision));
    await decisions.updateOne({ _id }, { $set: { json: bare } }, { session });
  }
  return page.length === PAGE ? page.at(-1)?._id : undefined;
};

export const MIGRATIONS: Migration[] = [
  slideWindows,
  dropRefusalTexts,
  renameJsonKeys('approved_decisions', { lane: 'worker_group', stamp: 'settings_sequence' }),
];
