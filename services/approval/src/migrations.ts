import type { Migration } from '@toolgate/service';
import { EXPIRING_FIELDS } from './proposal/erasure';
import type { Proposal } from './proposal/proposal';

const PAGE = 1000;

/** Format 2 kept a proposal's reason and amounts after its arguments had expired. */
const eraseExpiredTexts: Migration = async ({ collection, session, cursor = '' }) => {
  const proposals = collection<Proposal>('proposals');
  const inOrder = { sort: { _id: 1 }, limit: PAGE, projection: { _id: 1 }, session } as const;
  const page = await proposals.find({ _id: { $gt: cursor } }, inOrder).toArray();
  const expired = { _id: { $in: page.map(({ _id }) => _id) }, delete_at: { $exists: true } };
  await proposals.updateMany(expired, [{ $unset: EXPIRING_FIELDS }], { session });
  return page.length === PAGE ? page.at(-1)?._id : undefined;
};

export const MIGRATIONS: Migration[] = [
  // Format 2 adds a proposal's key, the removal that withdrew it, and who named a channel.
  // Nothing is rewritten.
  async () => undefined,
  eraseExpiredTexts,
];
