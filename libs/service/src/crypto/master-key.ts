import { SYSTEM } from '@toolgate/contracts/primitives';
import type { Database } from '../database/database';
import type { RecordStore } from '../records/record-store';
import { Sealer } from './sealer';
import type { Service } from '../service';
import { StartError, type Settings } from '../environment/settings';

export const KEY_FACT = 'master key';
const DIGEST_FACT = 'digest key';

async function resealRecords(
  service: Service,
  records: RecordStore,
  sealer: Sealer,
): Promise<void> {
  await records.change(SYSTEM, async (change) => {
    for (const kind of service.owns) {
      for (const { workspace, id, value } of await change.stored.listEverywhere(kind)) {
        const json = JSON.stringify(value);
        const resealed = sealer.resealAllIn(json);
        if (resealed !== json) {
          await change.set(kind, { workspace, id }, JSON.parse(resealed), false);
        }
      }
    }
  });
}

/** With a previous key, it first seals the service's records anew. A crash part-way does no harm. */
export async function openSealer(
  service: Service,
  { masterKey, previousMasterKey }: Settings,
  { database, records }: { database: Database; records: RecordStore },
): Promise<Sealer> {
  const sealer = new Sealer(masterKey, service.name, previousMasterKey);
  if (!sealer.opens(await database.settle(KEY_FACT, sealer.keyId))) {
    throw new StartError(
      'The master key is not the one that sealed this database’s credentials. ' +
        'Set TOOLGATE_MASTER_KEY to the original key, or to change keys, give the original as ' +
        'TOOLGATE_PREVIOUS_MASTER_KEY.',
    );
  }
  const digestKey = await database.settle(DIGEST_FACT, sealer.sealedDigestKey());
  sealer.keepDigestKey(digestKey);
  if (previousMasterKey === undefined) return sealer;

  await resealRecords(service, records, sealer);
  const { facts } = database;
  await facts.updateOne({ _id: DIGEST_FACT }, { $set: { value: sealer.resealAllIn(digestKey) } });
  await facts.updateOne({ _id: KEY_FACT }, { $set: { value: sealer.keyId } });
  return sealer;
}
