import { randomBytes } from 'node:crypto';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { freePort, startMongo, startNats } from '@toolgate/servers';
import { onCleanUp } from '../run-and-clean-up';
import { built, startNode, type NodeProcess } from './node-process';
import { startTelemetrySink } from './telemetry-sink';
import type { Deployment } from './workspace';

export type Settings = Record<string, string> & { MONGODB_URL: string };

export interface System extends Deployment, NodeProcess {
  metricsUrl: string;
}

const newKey = (): string => randomBytes(24).toString('hex');

export const isReadyAt = (port: number) => async (): Promise<boolean> =>
  (await fetch(`http://127.0.0.1:${port}/readyz`)).ok;

/** Starts MongoDB, and gives all that a service needs but NATS. */
export async function startAllButNats(dataDir: string): Promise<Settings> {
  await mkdir(dataDir, { recursive: true });
  const mongo = await startMongo({ dataDir, onProgress: console.error });
  onCleanUp(mongo.stop);
  return {
    ...(await startTelemetrySink()).env,
    MONGODB_URL: mongo.url,
    TOOLGATE_MASTER_KEY: newKey(),
    TOOLGATE_OPERATOR_KEY: newKey(),
  };
}

export async function startServers(dataDir: string): Promise<Settings> {
  const settings = await startAllButNats(dataDir);
  const { url, creds, clients, stop } = await startNats({ dataDir, onProgress: console.error });
  onCleanUp(stop);
  const credsPath = join(dataDir, 'services.creds');
  await writeFile(credsPath, creds, { mode: 0o600 });
  return {
    ...settings,
    NATS_URL: url,
    NATS_CREDS: credsPath,
    NATS_CLIENTS_SIGNING_KEY: clients.signingKey,
    NATS_PUBLIC_URLS: url,
    NATS_WEBSOCKET_URL: clients.websocketUrl,
  };
}

/** Starts every service in one process, with only an empty workspace. */
export async function startSystem(folder: string, settings: Settings): Promise<System> {
  const configPath = join(folder, 'toolgate.json');
  const config = { workspace: { id: 'empty' }, people: [{ id: 'owner', role: 'owner' }] };
  await writeFile(configPath, JSON.stringify(config));
  const [port, healthPort] = [await freePort(), await freePort()];
  const flags = ['--config', configPath, '--data-dir', join(folder, 'data'), '--port', `${port}`];

  const node = await startNode([built('toolgate.js'), 'start', ...flags], isReadyAt(port), {
    ...settings,
    TOOLGATE_HEALTH_PORT: String(healthPort),
  });
  return {
    ...node,
    url: `http://127.0.0.1:${port}`,
    operatorKey: settings.TOOLGATE_OPERATOR_KEY as string,
    metricsUrl: `http://127.0.0.1:${healthPort}/metrics`,
  };
}
