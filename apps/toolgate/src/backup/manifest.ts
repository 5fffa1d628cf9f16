import { signersOf, SIGNING_KEY_FACT } from '@toolgate/audit';
import { UsageError } from '@toolgate/cli';
import {
  FORMAT_FACT,
  formatNeededBy,
  formatOf,
  KEY_FACT,
  Sealer,
  type Settings,
} from '@toolgate/service';
import type { mongo } from 'mongoose';
import { z } from 'zod';
import { SERVICES } from '../services';
import { factsOf } from './place';

/** What a backup needs of the Toolgate that restores it. */
export const Manifest = z.object({
  archive: z.literal(1),
  taken_at: z.number(),
  formats: z.record(z.string(), z.int()),
  /** Fingerprints, which tell keys apart and reveal nothing of them. */
  keys: z.array(
    z.object({ service: z.string(), use: z.enum(['sealing', 'signing']), id: z.string() }),
  ),
});
export type Manifest = z.infer<typeof Manifest>;

export async function readManifest(db: mongo.Db, session: mongo.ClientSession): Promise<Manifest> {
  const manifest: Manifest = { archive: 1, taken_at: Date.now(), formats: {}, keys: [] };
  const wanted = { _id: { $in: [FORMAT_FACT, KEY_FACT, SIGNING_KEY_FACT] } };
  for (const { name: service } of SERVICES) {
    for await (const fact of factsOf(db, service).find(wanted, { session })) {
      const use = fact._id === KEY_FACT ? 'sealing' : 'signing';
      if (fact._id === FORMAT_FACT) manifest.formats[service] = formatNeededBy(fact);
      else manifest.keys.push({ service, use, id: fact.value });
    }
  }
  return manifest;
}

export function describeKeys(keys: Manifest['keys']): string[] {
  return keys.map(({ service, use, id }) => {
    const name = use === 'sealing' ? 'the master key' : 'the audit key, or else the master key';
    return `  ${name} (${service}: ${id})`;
  });
}

function hasKey({ service, use, id }: Manifest['keys'][number], settings: Settings): boolean {
  if (use === 'signing') return signersOf(settings).some(({ publicKey }) => publicKey === id);
  const { masterKey, previousMasterKey } = settings;
  return masterKey !== undefined && new Sealer(masterKey, service, previousMasterKey).opens(id);
}

export function assertRestorable({ formats, keys }: Manifest, settings: Settings): void {
  for (const [name, format] of Object.entries(formats)) {
    const service = SERVICES.find((each) => each.name === name);
    if (service && format <= formatOf(service)) continue;
    throw new UsageError(
      `The backup is from a newer Toolgate (format ${format} of ${name}). Upgrade Toolgate first.`,
    );
  }
  const missing = keys.filter((key) => !hasKey(key, settings));
  if (missing.length === 0) return;
  const advice =
    'Set TOOLGATE_MASTER_KEY (and TOOLGATE_AUDIT_KEY, if there was one) as when it was taken, or ' +
    'put that master.key in the data directory. With Compose or Helm, it is master_key in ' +
    'root-keys.json. Nothing was changed.';
  throw new UsageError(
    ['The backup needs keys that are not here:', ...describeKeys(missing), advice].join('\n'),
  );
}
