import { mkdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { mongo } from 'mongoose';
import { keptSecret, newSecret, writePrivateFile } from './private-file';
import {
  launch,
  type Address,
  type Plan,
  type Recipe,
  type Server,
  type ServerOptions,
  type Until,
} from './process/launch';

const REPLICA_SET = 'toolgate';
const USER = 'toolgate';
const KEY_FILE = 'replica-set.key';
const URL_FILE = 'url';
const FOLDER = 'mongodb';
const DATA_FOLDER = 'db';

const OPTIONS = {
  dbpath: DATA_FOLDER,
  replSet: REPLICA_SET,
  keyFile: KEY_FILE,
  wiredTigerCacheSizeGB: 0.25,
  oplogSize: 256,
  // Frequent checkpoints leave little to replay after a crash.
  syncdelay: 10,
  // The log of slow operations would quote what they carry.
  slowOpSampleRate: 0,
  // Room for 33,000 sessions would be set aside at the start, and Toolgate opens 100 connections.
  // Four threads that write pages out would take every core from the calls for a moment.
  wiredTigerEngineConfigString: 'session_max=2000,eviction=(threads_min=1,threads_max=1)',
};

const PARAMETERS = {
  enableLocalhostAuthBypass: false,
  // Sampling itself every second is most of an idle server's work.
  diagnosticDataCollectionEnabled: false,
  // There is no other member to hand over to.
  shutdownTimeoutMillisForSignaledShutdown: 0,
  // Nothing reads old snapshots, and five minutes of them would crowd the small cache.
  minSnapshotHistoryWindowInSeconds: 5,
  // They tell other members that this one is alive, and would keep an idle disk busy.
  writePeriodicNoops: false,
  // So would noting every five minutes that the few pooled sessions are still in use.
  logicalSessionRefreshMillis: 24 * 3600 * 1000,
  // Without fixed numbers, it probes for the best ones ten times a second.
  wiredTigerConcurrentReadTransactions: 128,
  wiredTigerConcurrentWriteTransactions: 128,
};

/** The state of a member whose stored configuration names another address. */
const INVALID_REPLICA_SET_CONFIG = 93;
const NOT_YET_INITIALIZED = 94;

/** Takes the next step towards being primary, and tells whether that is reached. */
async function advanceToPrimary(client: mongo.MongoClient, host: string): Promise<boolean> {
  const admin = client.db('admin');
  const config = { _id: REPLICA_SET, version: 1, members: [{ _id: 0, host }] };
  try {
    await admin.command({ replSetGetStatus: 1 });
  } catch (error) {
    const { code } = error as mongo.MongoServerError;
    if (code === INVALID_REPLICA_SET_CONFIG) {
      await admin.command({ replSetReconfig: config, force: true });
    } else if (code !== NOT_YET_INITIALIZED) {
      throw error;
    } else if (!(await hasStoredConfig(client))) {
      await admin.command({ replSetInitiate: config });
    }
  }
  return (await admin.command({ hello: 1 })).isWritablePrimary === true;
}

/** A member also calls itself uninitialised while it is still loading its configuration. */
async function hasStoredConfig(client: mongo.MongoClient): Promise<boolean> {
  return (await client.db('local').collection('system.replset').findOne()) !== null;
}

async function admitUser(admin: mongo.Db, password: string): Promise<void> {
  const { users } = await admin.command({ usersInfo: USER });
  const verb = users.length === 0 ? 'createUser' : 'updateUser';
  await admin.command({ [verb]: USER, pwd: password, roles: ['root'] });
}

async function prepare(
  folder: string,
  { bind, host, port }: Address,
): Promise<Plan<{ url: string }>> {
  const password = await keptSecret(join(folder, 'password'));
  const key = newSecret();
  await writePrivateFile(join(folder, KEY_FILE), key);
  await mkdir(join(folder, DATA_FOLDER), { recursive: true, mode: 0o700 });
  const urlFor = (login: string, source: string): string =>
    `mongodb://${login}@${host}:${port}/?authSource=${source}&directConnection=true`;

  // Signing in with the replica set's key means that the server is never open, even when new.
  async function initialise(until: Until): Promise<void> {
    const { default: mongoose } = await import('mongoose');
    const client = new mongoose.mongo.MongoClient(urlFor(`__system:${key}`, 'local'));
    try {
      await until(() => advanceToPrimary(client, `127.0.0.1:${port}`));
      await admitUser(client.db('admin'), password);
    } finally {
      await client.close();
    }
  }

  const args = [
    '--quiet',
    '--nounixsocket',
    ...Object.entries({ bind_ip: bind, ...OPTIONS, port }).map(
      ([name, value]) => `--${name}=${value}`,
    ),
    ...Object.entries(PARAMETERS).map(([name, value]) => `--setParameter=${name}=${value}`),
  ];
  const url = urlFor(`${USER}:${encodeURIComponent(password)}`, 'admin');
  await writePrivateFile(join(folder, URL_FILE), url);
  return { args, access: { url }, initialise };
}

/** Log lines are JSON, with the severity in `s`. */
function faultIn(line: string): string | undefined {
  if (!/"s":"[EF]"/.test(line)) return undefined;
  return /"(?:error|errmsg|message)":"([^"]+)/.exec(line)?.[1] ?? /"msg":"([^"]+)/.exec(line)?.[1];
}

export const MONGO_RECIPE: Recipe<{ url: string }> = {
  program: 'mongod',
  folder: FOLDER,
  // Most of its work is the activity log, which no call waits for.
  niceness: 5,
  readyLogLine: 'Waiting for connections',
  faultIn,
  prepare,
};

/** Starts mongod as a replica set of one on a free loopback port, and waits until it takes writes. */
export function startMongo(options: ServerOptions): Promise<Server> {
  return launch(MONGO_RECIPE, options);
}

/** The address of the mongod that another Toolgate is running on this data directory. */
export function runningMongoUrl(dataDir: string): Promise<string> {
  return readFile(join(dataDir, FOLDER, URL_FILE), 'utf8');
}
