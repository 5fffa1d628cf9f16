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
import { generateAgain, keepGivenSecretsEnded } from './file-memory';
import { endRetiredProvider, takeNewerAccounts } from './people';
import { isWorkingSecret, reportCredential, type Scope } from './scope';

/** A key may since have been given an earlier end, or have lost its maker's consent. */
function narrowed(restored: Credential, newer: Credential): Credential {
  const ends = [restored.expires_at, newer.expires_at].filter((end) => end !== undefined);
  const [expires_at] = ends.sort((left, right) => Date.parse(left) - Date.parse(right));
  return { ...restored, expires_at, made_by: newer.made_by };
}

async function repeatForCredentials(scope: Scope, newer: RecordReader): Promise<void> {
  const { change, workspace } = scope;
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
    reportCredential(scope, credential);
    if (isWorkingSecret(credential)) holdersOfRevoked.push(holder);
  }
  // A successor is not in the backup, so whoever was given one would be left with none.
  const isLeftWithout = (holder: Holder): boolean =>
    withSecrets.has(prefixOf(holder)) && !ringOf(holder).credentials.some(isWorkingSecret);
  await generateAgain(scope, holdersOfRevoked.filter(isLeftWithout));
  await keepGivenSecretsEnded(scope, newer);
}

/** Where there is no consent on record, the file's keys are allowed, so both sides are gone through. */
async function repeatForConsents(scope: Scope, newer: RecordReader): Promise<void> {
  const { change, workspace, report } = scope;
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

/** Ends each way in that the backup has and the newer data no longer does. */
export async function repeatRevocations(scope: Scope, newer: RecordReader): Promise<void> {
  await repeatForCredentials(scope, newer);
  await takeNewerAccounts(scope, newer);
  await endRetiredProvider(scope, newer);
  await repeatForConsents(scope, newer);
}
