import { applyConfig, type ConfigInput } from '@toolgate/contracts/config';
import { freePort, startNats } from '@toolgate/servers';
import { natsSettings } from '@toolgate/testing';
import { onCleanUp } from '../run-and-clean-up';
import { startDatabase, type Settings } from './database';
import { startSeparateServices, type ServiceProcess } from './separate-services';
import { startTelemetrySink } from './telemetry-sink';
import { reachedAt, startToolgate, type Reached, type Toolgate } from './toolgate';

/** Starts MongoDB, NATS and a sink for telemetry, and gives Toolgate's settings for them. */
export async function startServers(dataDir: string): Promise<Settings> {
  const settings = { ...(await startTelemetrySink()).env, ...(await startDatabase(dataDir)) };
  const nats = await startNats({ dataDir, onProgress: console.error });
  onCleanUp(nats.stop);
  return { ...settings, ...(await natsSettings(nats, dataDir)) };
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

/** Starts each service in its own process, on the servers of `startServers`, and applies `config`. */
export async function startSeparateToolgate(
  settings: Settings,
  config?: ConfigInput,
): Promise<Reached & { services: ServiceProcess[] }> {
  const services = await startSeparateServices(settings);
  const gateway = services.find(({ name }) => name === 'gateway') as ServiceProcess;
  const reached = reachedAt(gateway.port);
  if (config) await reached.operator.run(applyConfig, { config });
  return { ...reached, services };
}
