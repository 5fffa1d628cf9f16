import { isDeepStrictEqual } from 'node:util';
import { randomHex } from '@toolgate/bus';
import { PROVIDER_FIELDS } from '@toolgate/catalogue';
import {
  getSecret,
  listSecrets,
  removeSecret,
  SECRETS,
  setSecret,
  type SecretSetting,
  type SecretView,
  type VaultSecret,
} from '@toolgate/contracts/connector';
import { found, ToolgateError } from '@toolgate/contracts/errors';
import { pageThrough } from '@toolgate/contracts/operation';
import { takeDifferences, type Change, type Sealer, type ServiceContext } from '@toolgate/service';
import { placeOfSecret, SEALED_SECRETS, type SealedSecret } from './vault';

const MAX_SECRETS = 500;

function viewOf(name: string, secret: VaultSecret | undefined): SecretView {
  const field = PROVIDER_FIELDS.get(name);
  return {
    name,
    category: field?.provider.category ?? 'custom',
    provider: field?.provider.name,
    label: field?.label,
    menu_path: field?.menuPath,
    hosts: secret?.hosts ?? field?.provider.hosts ?? [],
    is_set: secret !== undefined,
    set_at: secret?.set_at,
  };
}

async function saveSecret(
  change: Change,
  sealer: Sealer,
  workspace: string,
  { name, value, hosts: given }: SecretSetting,
): Promise<VaultSecret> {
  const stored = await change.list(SECRETS, workspace);
  const hosts = given ?? stored.get(name)?.hosts ?? PROVIDER_FIELDS.get(name)?.provider.hosts;
  if (hosts === undefined) {
    const why = `The secret "${name}" is no provider’s field, so it needs \`hosts\`.`;
    throw new ToolgateError('invalid_request', { why, next_step: 'List where it may be sent.' });
  }
  if (!stored.has(name) && stored.size >= MAX_SECRETS) {
    const why = `A workspace has at most ${MAX_SECRETS} secrets.`;
    throw new ToolgateError('conflict', { why, next_step: 'Remove one first.' });
  }
  const place = { workspace, id: name };
  const content: SealedSecret = { value, hosts };
  const [before, sealedBefore] = [
    stored.get(name),
    await change.get(SEALED_SECRETS, workspace, name),
  ];
  // A new `set_at` voids the proposals that rest on the secret, and restarts its commands.
  if (before && sealedBefore) {
    const contentBefore = sealer.open<SealedSecret>(sealedBefore, placeOfSecret(workspace, name));
    if (isDeepStrictEqual(contentBefore, content)) return before;
  }
  const sealed = sealer.seal(content, placeOfSecret(workspace, name));
  const secret = { name, hosts, revision: randomHex(16), set_at: new Date().toISOString() };
  await change.set(SEALED_SECRETS, place, sealed);
  await change.set(SECRETS, place, secret);
  return secret;
}

async function deleteSecret(change: Change, workspace: string, id: string): Promise<void> {
  await change.set(SEALED_SECRETS, { workspace, id }, undefined);
  await change.set(SECRETS, { workspace, id }, undefined);
}

/** Applies the file's `secrets`, and answers how many differed from the last file's. */
export async function applySecrets(
  change: Change,
  sealer: Sealer,
  workspace: string,
  secrets: SecretSetting[],
): Promise<number> {
  const byName = new Map(secrets.map((secret) => [secret.name, secret]));
  const entries = new Map(secrets.map((each) => [each.name, { digest: sealer.digest(each) }]));
  const section = { owner: 'connector', name: SECRETS.name, workspace } as const;
  const differences = await takeDifferences(change, section, entries);
  for (const { id } of differences) {
    const secret = byName.get(id);
    if (secret) await saveSecret(change, sealer, workspace, secret);
    else await deleteSecret(change, workspace, id);
  }
  return differences.length;
}

export function serveVault({ models, records, serve }: ServiceContext, sealer: Sealer): void {
  serve(listSecrets, ({ category, ...paging }, { workspace }) => {
    const stored = models.list(SECRETS, workspace);
    const views = [...new Set([...PROVIDER_FIELDS.keys(), ...stored.keys()])]
      .map((name) => viewOf(name, stored.get(name)))
      .filter((view) => category === undefined || view.category === category);
    return pageThrough(views, paging, (view) => `${view.category} ${view.name}`);
  });

  serve(getSecret, ({ name }, { workspace }) => {
    const stored = models.get(SECRETS, workspace, name);
    found(stored ?? PROVIDER_FIELDS.get(name), `secret "${name}"`);
    return viewOf(name, stored);
  });

  serve(setSecret, async (setting, caller) => {
    const secret = await records.change(caller, (change) =>
      saveSecret(change, sealer, caller.workspace, setting),
    );
    return viewOf(secret.name, secret);
  });

  serve(removeSecret, async ({ name }, caller) => {
    found(models.get(SECRETS, caller.workspace, name), `secret "${name}"`);
    await records.change(caller, (change) => deleteSecret(change, caller.workspace, name));
    return {};
  });
}
