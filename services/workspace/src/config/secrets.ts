import type { Config } from '@toolgate/contracts/config';
import { ToolgateError } from '@toolgate/contracts/errors';
import {
  AGENTS,
  CREDENTIALS,
  isAgentKey,
  PEOPLE,
  type Credential,
  type Issued,
} from '@toolgate/contracts/workspace';
import { lastApplied, sha256, takeDifferences, type Change } from '@toolgate/service';
import { Keyring, type Holder, type Keyrings } from '../credential/keyring';
import { prefixOf } from '../credential/prefix';

type Given = { holder: Holder; hash: string };

function holdersIn({ people, agents }: Config): { holder: Holder; secret?: string }[] {
  return [
    ...people.map(({ id, token }) => ({ holder: { kind: 'person' as const, id }, secret: token })),
    ...agents.map(({ id, key }) => ({ holder: { kind: 'agent' as const, id }, secret: key })),
  ];
}

/** The file may still name someone who was removed through the API. They get no credential. */
async function presenceIn(change: Change, workspace: string): Promise<(who: Holder) => boolean> {
  const present = {
    person: await change.list(PEOPLE, workspace),
    agent: await change.list(AGENTS, workspace),
  };
  return ({ kind, id }) => present[kind].has(id);
}

async function hashesInUse(change: Change, workspace: string): Promise<Set<string>> {
  const stored = await change.stored.listEverywhere(CREDENTIALS);
  const elsewhere = stored.filter((record) => record.workspace !== workspace);
  const here = (await change.list(CREDENTIALS, workspace)).values();
  return new Set([...elsewhere.map(({ value }) => value), ...here].map(({ hash }) => hash));
}

function secretInUse({ kind, id }: Holder): ToolgateError {
  return new ToolgateError('conflict', {
    why: `The secret given for the ${kind} "${id}" is already someone else’s.`,
    next_step: 'Give each key and token a value of its own, or leave it out to have one generated.',
  });
}

/** Stores the keys and tokens that the file gives, where they differ from the last file's. */
export async function applyGivenSecrets(
  change: Change,
  config: Config,
  { ringOf, operatorKey }: { ringOf: Keyrings; operatorKey?: string },
): Promise<void> {
  const workspace = config.workspace.id;
  const entries = new Map<string, Given>();
  for (const { holder, secret } of holdersIn(config)) {
    if (secret !== undefined) entries.set(prefixOf(holder), { holder, hash: sha256(secret) });
  }
  const section = { owner: 'workspace' as const, name: 'given_secret', workspace };
  const differences = await takeDifferences(change, section, entries);
  if (differences.length === 0) return;

  // All old ones go first, so that a secret can pass from one holder to another.
  const writtenDown = new Map<string, Credential>();
  for (const { was, now } of differences) {
    const ring = ringOf(((now ?? was) as Given).holder);
    // A key that is in use, and is only now written into the file, is not revoked by that.
    const same = ring.credentials.find(({ hash }) => hash === now?.hash);
    if (same && isAgentKey(same)) writtenDown.set(same.hash, same);
    await ring.remove((credential) => credential === same);
    await ring.revoke(({ source }) => source === 'file');
  }

  const isPresent = await presenceIn(change, workspace);
  const inUse = await hashesInUse(change, workspace);
  if (operatorKey !== undefined) inUse.add(sha256(operatorKey));
  for (const { now } of differences) {
    if (now === undefined || !isPresent(now.holder)) continue;
    if (inUse.has(now.hash)) throw secretInUse(now.holder);
    inUse.add(now.hash);
    const id = await ringOf(now.holder).add(now.hash, { source: 'file' });
    const same = writtenDown.get(now.hash);
    if (same) await ringOf(now.holder).handOver(same, id);
  }
}

/** A holder who has a secret from the API, and is now added to the file, gets no generated one. */
export async function keepOwnSecrets(
  change: Change,
  config: Config,
  ringOf: Keyrings,
): Promise<void> {
  const workspace = config.workspace.id;
  const memory = lastApplied('workspace');
  const lastFile = await change.list(memory, workspace);
  for (const { holder, secret } of holdersIn(config)) {
    const isNewInFile = !lastFile.has(`${holder.kind}/${holder.id}`);
    if (secret !== undefined || !isNewInFile || ringOf(holder).credentials.length === 0) continue;
    await change.set(memory, { workspace, id: `generated_secret/${prefixOf(holder)}` }, holder);
  }
}

/** Generates a secret, once, for each holder that the file leaves without one. */
export async function issueMissingSecrets(change: Change, config: Config): Promise<Issued[]> {
  const workspace = config.workspace.id;
  const lacking = holdersIn(config).filter(({ secret }) => secret === undefined);
  const entries = new Map(lacking.map(({ holder }) => [prefixOf(holder), holder]));
  const section = { owner: 'workspace' as const, name: 'generated_secret', workspace };
  const differences = await takeDifferences(change, section, entries);
  if (differences.length === 0) return [];

  const isPresent = await presenceIn(change, workspace);
  const ringOf = await Keyring.openAll(change, workspace);
  const issued: Issued[] = [];
  for (const { now } of differences) {
    if (now && isPresent(now)) issued.push(await ringOf(now).issue({ source: 'file' }));
  }
  return issued;
}
