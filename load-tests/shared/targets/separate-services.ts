import { ServiceName } from '@toolgate/contracts/primitives';
import { freePort } from '@toolgate/servers';
import { portSettingOf } from '@toolgate/testing';
import { onCleanUp } from '../run-and-clean-up';
import { built, startNode, type NodeProcess } from './node-process';
import { isReadyAt, OPERATOR_KEY } from './toolgate';

export interface ServiceProcess extends NodeProcess {
  name: ServiceName;
  /** A gateway's door, and the health port of any other service. */
  port: number;
  metricsUrl: string;
}

async function startService(
  name: ServiceName,
  settings: Record<string, string>,
): Promise<ServiceProcess> {
  const port = await freePort();
  const healthPort = name === 'gateway' ? await freePort() : port;
  const node = await startNode([built(`${name}.js`)], isReadyAt(port), {
    TOOLGATE_OPERATOR_KEY: OPERATOR_KEY,
    ...settings,
    TOOLGATE_HEALTH_PORT: String(healthPort),
    ...portSettingOf({ name, port }),
  });
  return { ...node, name, port, metricsUrl: `http://127.0.0.1:${healthPort}/metrics` };
}

/** Starts each service in processes of its own, on the NATS and MongoDB that `settings` names. */
export async function startSeparateServices(
  settings: Record<string, string>,
  replicas: number = 1,
): Promise<ServiceProcess[]> {
  const names = ServiceName.options.flatMap((name) => Array<ServiceName>(replicas).fill(name));
  const services = await Promise.all(names.map((name) => startService(name, settings)));
  // Their data is thrown away, and one by one they would each wait for those already gone.
  onCleanUp(() => Promise.all(services.map(({ stop }) => stop('SIGKILL'))));
  return services;
}
