import {
  AGENTS,
  CONSENTS,
  CREDENTIALS,
  keysAllowedBy,
  type Credential,
} from '@toolgate/contracts/workspace';
import type { RecordReader } from '@toolgate/service';
import { Keyring, type Holder } from '../credential/keyring';
import { prefixOf } from '../credential/prefix';
import { generateAgain, keepGivenSecretsEnded } from './last-applied';
import { endRetiredProvider, takeNewerAccounts } from './people';
import { isWorkingSecret, reportCredential, type RestoredWorkspace } from './restored-workspace';

/** Takes over an earlier expiry or a changed `made_by` from the newer data. */
function narrowed(restored: Credential, newer: Credential): Credential {
  const ends = [restored.expires_at, newer.expires_at].filter((end) => end !== undefined);
  const [expires_at] = ends.sort((left, right) => Date.parse(left) - Date.parse(right));
  return { ...restored, expires_at, made_by: newer.made_by };
}

async function repeatForCredentials(target: RestoredWorkspace, newer: RecordReader): Promise<void> {
  const { change, workspace } = target;
  const remaining = [...(await newer.list(CREDENTIALS, workspace)).values()];
  // By secret, since one that is written into the file gets another id.
  const secretOf = ({ holder, hash }: Credential): string => prefixOf(holder) + hash;
  const bySecret = new Map(remaining.map((credential) => [secretOf(credential), credential]));
  const withSecrets = new Set(
    remaining.filter(isWorkingSecret).map(({ holder }) => prefixOf(holder)),
  );

  const holdersOfRevoked: Holder[] = [];
  const ringOf = await Keyring.openAll(change, workspace);
  for (const [id, credential] of await change.list(CREDENTIALS, workspace)) {
    const later = bySecret.get(secretOf(credential));
    if (later) {
      await change.set(CREDENTIALS, { workspace, id }, narrowed(credential, later), false);
      continue;
    }
    const { holder } = credential;
    await ringOf(holder).revoke((each) => each.id === credential.id);
    reportCredential(target, credential);
    if (isWorkingSecret(credential)) holdersOfRevoked.push(holder);
  }
  // A replacement made after the backup is lost, so its holder needs a new secret.
  const isLeftWithout = (holder: Holder): boolean =>
    withSecrets.has(prefixOf(holder)) && !ringOf(holder).credentials.some(isWorkingSecret);
  await generateAgain(target, holdersOfRevoked.filter(isLeftWithout));
  await keepGivenSecretsEnded(target, newer);
}

/** A missing consent allows the file's keys, so the ids of both sides must be compared. */
async function repeatForConsents(target: RestoredWorkspace, newer: RecordReader): Promise<void> {
  const { change, workspace, report } = target;
  const [restored, later] = [
    await change.list(CONSENTS, workspace),
    await newer.list(CONSENTS, workspace),
  ];
  for (const [id, { agent, person }] of new Map([...later, ...restored])) {
    if (!(await change.get(AGENTS, workspace, agent))?.acts_for.includes(person)) continue;
    const allowed = keysAllowedBy(restored.get(id));
    const keys = allowed.filter((key) => keysAllowedBy(later.get(id)).includes(key));
    if (keys.length === allowed.length) continue;
    await change.set(CONSENTS, { workspace, id }, { agent, person, keys }, false);
    report('consents', id);
  }
}

/** Ends all access that the backup has and the newer data no longer does. */
export async function repeatRevocations(
  target: RestoredWorkspace,
  newer: RecordReader,
): Promise<void> {
  await repeatForCredentials(target, newer);
  await takeNewerAccounts(target, newer);
  await endRetiredProvider(target, newer);
  await repeatForConsents(target, newer);
}
