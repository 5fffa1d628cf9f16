import { resolve } from 'node:path';
import { print } from '@toolgate/cli';
import { embeddedNatsLogin } from '@toolgate/servers';
import { causeOf, natsCredsOf } from '@toolgate/service';
import type { Bus } from '@toolgate/bus';
import { joinBus } from '../provision/setup-bus';
import { fail, warn, type Finding } from './finding';
import {
  checkDataDirectory,
  checkDoor,
  checkFreePort,
  checkGivenKeys,
  checkKeyFile,
  checkProgram,
  checkSandbox,
} from './machine';
import { checkBus, checkDatabase } from './running';

const examine = (bus: Bus): Promise<Finding[]> => checkBus(bus).finally(() => bus.close());

async function checkOutsideBus(url: string): Promise<Finding[]> {
  try {
    return await examine(await joinBus(url, natsCredsOf(process.env)));
  } catch (error) {
    const needed = 'It must be running, with JetStream on for this user’s account.';
    return [fail('NATS', `The server in NATS_URL cannot be used: ${causeOf(error)}. ${needed}`)];
  }
}

async function checkEmbeddedBus(dataDir: string, port: number): Promise<Finding[]> {
  const host = process.env.TOOLGATE_HOST || '127.0.0.1';
  const bus = await embeddedNatsLogin(dataDir)
    .then(({ url, creds }) => joinBus(url, creds))
    .catch(() => undefined);
  if (bus) return [await checkDoor(host, port), ...(await examine(bus))];
  const stopped = warn('services', `Toolgate is not running on ${dataDir}.`);
  return [await checkFreePort(host, port), stopped];
}

/** Changes nothing and installs nothing. It fails if any check does. */
export async function doctor(flags: { dataDir: string; port: string }): Promise<void> {
  const { NATS_URL: natsUrl, MONGODB_URL: mongodbUrl, TOOLGATE_MASTER_KEY: key } = process.env;
  const dataDir = resolve(flags.dataDir);
  const checks = await Promise.all([
    natsUrl ? [] : checkProgram('nats-server'),
    mongodbUrl ? checkDatabase(mongodbUrl) : checkProgram('mongod'),
    natsUrl && mongodbUrl ? [] : checkDataDirectory(dataDir),
    // Where the services run apart, the connector's machine is likely another one.
    natsUrl && mongodbUrl ? [] : checkSandbox(),
    checkGivenKeys(process.env),
    key || mongodbUrl ? [] : checkKeyFile(dataDir),
    natsUrl ? checkOutsideBus(natsUrl) : checkEmbeddedBus(dataDir, Number(flags.port)),
  ]);
  const findings = checks.flat();
  for (const { level, topic, text } of findings) {
    print(`${level.padEnd(5)} ${topic.padEnd(16)} ${text}`);
  }
  if (findings.some(({ level }) => level === 'fail')) process.exitCode = 1;
}
