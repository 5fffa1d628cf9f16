import { randomBytes } from 'node:crypto';
import type { Config } from '@toolgate/contracts/config';
import { ToolgateError } from '@toolgate/contracts/errors';
import { DAY_MS, HOUR_MS } from '@toolgate/contracts/primitives';
import { PEOPLE, type PasswordLink, type Person } from '@toolgate/contracts/workspace';
import { sha256, takeDifferences, type Change, type RecordReader } from '@toolgate/service';
import type { Place } from '../records';
import { hasExpired } from '../rules/expiry';
import { ownersAmong } from '../rules/roles';
import { accountOf, isInUse, updateAccount } from './account';
import type { Account, Link } from './kinds';

const LIFETIMES_MS = { invitation: 7 * DAY_MS, reset: HOUR_MS };

interface Terms {
  publicUrl: string;
  purpose?: keyof Account['links'];
  source?: Link['source'];
  reset?: Link['reset'];
}

export interface OpenLink {
  place: Place;
  person: Person;
  account: Account;
  link: Link;
}

/** Takes the place of the person's last link of that purpose. */
export async function issueLink(
  change: Change,
  place: Place,
  { publicUrl, purpose = 'invitation', source = 'api', reset }: Terms,
): Promise<PasswordLink> {
  const { workspace, id } = place;
  const token = [workspace, id, randomBytes(32).toString('hex')].join('.');
  const expires_at = new Date(Date.now() + LIFETIMES_MS[purpose]).toISOString();
  const { links } = await accountOf(change, place);
  await updateAccount(change, place, {
    links: { ...links, [purpose]: { hash: sha256(token), expires_at, source, reset } },
  });
  change.note(workspace, {
    action: 'password.link_issued',
    target: id,
    after: { purpose, expires_at },
  });
  // Browsers send a fragment to no server, so it reaches no log.
  return { person: id, url: `${publicUrl}/set-password#${token}`, expires_at };
}

export async function openLink(
  reader: RecordReader,
  linkOrToken: string,
  nowMs: number,
): Promise<OpenLink> {
  const token = linkOrToken.slice(linkOrToken.indexOf('#') + 1).trim();
  const [workspace = '', id = ''] = token.split('.');
  const place = { workspace, id };
  const account = await accountOf(reader, place);
  const person = await reader.get(PEOPLE, workspace, id);
  const link = Object.values(account.links).find(({ hash }) => hash === sha256(token));
  if (!person || !link || hasExpired(link, nowMs)) throw new ToolgateError('link_invalid');
  return { place, person, account, link };
}

/** One link for each owner that a configuration names for the first time, or a restore locked out. */
export async function inviteNewOwners(
  change: Change,
  config: Config,
  publicUrl: string,
): Promise<PasswordLink[]> {
  const workspace = config.workspace.id;
  const named = new Set(config.people.map(({ id }) => id));
  const owners = ownersAmong(await change.list(PEOPLE, workspace)).filter(({ id }) =>
    named.has(id),
  );
  const section = { owner: 'workspace' as const, name: 'invited_owner', workspace };
  const differences = await takeDifferences<{ is_locked_out?: boolean }>(
    change,
    section,
    new Map(owners.map(({ id }) => [id, {}])),
  );

  const links: PasswordLink[] = [];
  for (const { id, was, now } of differences) {
    if (now === undefined) continue;
    if (!was?.is_locked_out && isInUse(await accountOf(change, { workspace, id }))) continue;
    links.push(await issueLink(change, { workspace, id }, { publicUrl }));
  }
  return links;
}
