import { renameFields, updateEach, type Migration } from '@toolgate/service';
import { EXPIRING_FIELDS } from './proposal/erasure';

export const MIGRATIONS: Migration[] = [
  // Format 2 adds a proposal's key, the removal that withdrew it, and who named a channel.
  // Nothing is rewritten.
  async () => undefined,
  // Format 2 kept a proposal's reason and amounts after its arguments had expired.
  updateEach('proposals', { delete_at: { $exists: true } }, [{ $unset: EXPIRING_FIELDS }]),
  renameFields('proposals', {
    'call.stamp': 'call.settings_sequence',
    'call.custody': 'call.key_origin',
    'target.lane': 'target.worker_group',
  }),
  renameFields('receipts', { admission: 'result' }),
];
