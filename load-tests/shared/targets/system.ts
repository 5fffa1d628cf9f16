import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { freePort, startNats } from '@toolgate/servers';
import { onCleanUp } from '../run-and-clean-up';
import { startDatabase, type Settings } from './database';
import { startTelemetrySink } from './telemetry-sink';
import { startToolgate, type Toolgate } from './toolgate';

/** Starts MongoDB, NATS and a sink for telemetry, and gives Toolgate's settings for them. */
export async function startServers(dataDir: string): Promise<Settings> {
  const settings = { ...(await startTelemetrySink()).env, ...(await startDatabase(dataDir)) };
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
export async function startEmptyToolgate(
  folder: string,
  settings: Settings,
): Promise<Toolgate & { metricsUrl: string }> {
  const healthPort = await freePort();
  const toolgate = await startToolgate(
    folder,
    { workspace: { id: 'empty' }, people: [{ id: 'owner', role: 'owner' }] },
    { ...settings, TOOLGATE_HEALTH_PORT: String(healthPort) },
  );
  return { ...toolgate, metricsUrl: `http://127.0.0.1:${healthPort}/metrics` };
}
