import { dirname, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Bus } from '@toolgate/bus';
import { print, readConfig, tell, UsageError } from '@toolgate/cli';
import { applyConfig } from '@toolgate/contracts/config';
import { ToolgateError } from '@toolgate/contracts/errors';
import { MINUTE_MS, OPERATOR } from '@toolgate/contracts/primitives';
import { reissueOwnerToken } from '@toolgate/contracts/workspace';
import { causeOf, connectDatabase, natsCredsOf } from '@toolgate/service';
import type { mongo } from 'mongoose';
import { describeLinks } from '../start/welcome';
import { admitServices } from './database';
import { askEveryService, joinBus } from './setup-bus';

const PATIENCE_MS = 4 * MINUTE_MS;
const RETRY_MS = 500;

function required(name: string): string {
  const value = process.env[name];
  if (value) return value;
  throw new UsageError(`Set ${name}. \`toolgate deploy secrets\` writes setup.env for this job.`);
}

/** Retries, since a job may start before the servers that it needs are up. */
async function waitFor<Value>(what: string, attempt: () => Promise<Value>): Promise<Value> {
  const giveUpAt = Date.now() + PATIENCE_MS;
  for (let told = ''; ; await sleep(RETRY_MS)) {
    try {
      return await attempt();
    } catch (error) {
      const why = causeOf(error);
      if (Date.now() > giveUpAt) throw new UsageError(`Gave up on ${what}: ${why}`);
      if (why !== told) tell(`Waiting for ${what}: ${why}`);
      told = why;
    }
  }
}

export async function prepareDatabase(): Promise<void> {
  const [url, seed] = [required('MONGODB_URL'), required('TOOLGATE_DATABASE_SEED')];
  const connection = await waitFor('MongoDB', () => connectDatabase(url));
  try {
    await admitServices(connection.db as mongo.Db, seed);
    print('Each service has a MongoDB user, with its own collections only.');
  } catch (error) {
    throw new UsageError(`The users could not be made: ${(error as Error).message}`);
  } finally {
    await connection.close();
  }
}

async function assertAllReady(bus: Bus): Promise<void> {
  const unready = (await askEveryService(bus)).filter(({ faults }) => faults.length > 0);
  if (unready.length > 0) throw new Error(unready.map(({ service }) => service).join(', '));
}

/** A job's output is a log, so it shows no key or token: only the link, which works once. */
export async function applyAndInvite(
  file: string,
  flags: { newLink?: string; directory?: string },
): Promise<void> {
  const config = await readConfig(file);
  const [url, creds] = [required('NATS_URL'), natsCredsOf(process.env)];
  const bus = await waitFor('NATS', () => joinBus(url, creds));
  try {
    await waitFor('the services', () => assertAllReady(bus));
    const path = resolve(file);
    const application = { config, directory: flags.directory ?? dirname(path), file: path };
    const { changes, links = [] } = await bus.requests.ask(applyConfig, OPERATOR, application);
    print(`Applied ${file}. Changes: ${changes}.`);
    const owner = { id: config.workspace.id, person: flags.newLink };
    const shown = flags.newLink
      ? [(await bus.requests.ask(reissueOwnerToken, OPERATOR, owner)).link]
      : links;
    if (shown.length > 0) print(describeLinks(shown));
  } catch (error) {
    throw error instanceof ToolgateError ? new UsageError(error.message) : error;
  } finally {
    await bus.close();
  }
}
