import { createHmac } from 'node:crypto';
import type { ServiceName } from '@toolgate/contracts/primitives';
import { collectionsOf } from '@toolgate/service';
import type { mongo } from 'mongoose';
import { SERVICES } from '../services';

const ACTIONS = [
  ...['find', 'insert', 'update', 'remove'],
  ...['createCollection', 'collMod', 'createIndex', 'dropIndex', 'listIndexes'],
];

const accountOf = (service: ServiceName): string => `toolgate-${service}`;

function passwordOf(seed: string, service: ServiceName): string {
  return createHmac('sha256', seed).update(service).digest('hex');
}

/** The administrator's address with the service's login. `URL` cannot read a list of hosts. */
export function databaseUrlOf(adminUrl: string, seed: string, service: ServiceName): string {
  const [, scheme, hosts, name, query] =
    /^(mongodb(?:\+srv)?):\/\/(?:[^/]*@)?([^/?]+)\/?([^?]*)\??(.*)$/.exec(adminUrl) ?? [];
  const database = name || 'toolgate';
  const options = new URLSearchParams(query);
  options.set('authSource', database);
  const login = `${accountOf(service)}:${passwordOf(seed, service)}`;
  return `${scheme}://${login}@${hosts}/${database}?${options}`;
}

/** MongoDB grants by exact name only, so a release that adds a collection needs this run again. */
export async function admitServices(database: mongo.Db, seed: string): Promise<void> {
  for (const { name: service, needs } of SERVICES) {
    const account = accountOf(service);
    const privileges = collectionsOf(needs).map((name) => ({
      resource: { db: database.databaseName, collection: `${service}_${name}` },
      actions: ACTIONS,
    }));
    const { roles } = await database.command({ rolesInfo: account });
    const roleVerb = roles.length === 0 ? 'createRole' : 'updateRole';
    await database.command({ [roleVerb]: account, privileges, roles: [] });

    const { users } = await database.command({ usersInfo: account });
    const userVerb = users.length === 0 ? 'createUser' : 'updateUser';
    const pwd = passwordOf(seed, service);
    await database.command({ [userVerb]: account, pwd, roles: [account] });
  }
}
