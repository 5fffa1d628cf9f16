import { ServiceName } from '@toolgate/contracts/primitives';
import { freePort } from '@toolgate/servers';
import { portSettingOf } from '@toolgate/testing';
import { onCleanUp } from '../../shared/run-and-clean-up';
import { openDatabase, startDatabase } from '../../shared/targets/database';
import { built, startNode } from '../../shared/targets/node-process';
import { startTelemetrySink } from '../../shared/targets/telemetry-sink';
import { isReadyAt, OPERATOR_KEY, type Deployment } from '../../shared/targets/toolgate';
import { NODES, startNatsCluster, type NatsCluster } from './nats-cluster';

export type Part = ServiceName | 'NATS' | 'MongoDB';

export interface Member {
  part: Part;
  pid: number;
}

export interface Fleet extends Deployment {
  gatewayUrls: string[];
  members: Member[];
  nats: NatsCluster;
}

const REPLICAS = 2;

/** Starts each service twice, as processes of their own, on three NATS nodes and one MongoDB. */
export async function startFleet(folder: string): Promise<Fleet> {
  const [database, nats] = await Promise.all([startDatabase(folder), startNatsCluster(folder)]);
  const settings = {
    ...database,
    ...(await startTelemetrySink()).env,
    TOOLGATE_OPERATOR_KEY: OPERATOR_KEY,
    NATS_URL: nats.urls.join(','),
    TOOLGATE_STREAM_REPLICAS: String(NODES),
  };

  const starting = ServiceName.options
    .flatMap((name) => Array<ServiceName>(REPLICAS).fill(name))
    .map(async (part) => {
      const port = await freePort();
      const env = { ...settings, ...portSettingOf({ name: part, port }) };
      return { part, port, ...(await startNode([built(`${part}.js`)], isReadyAt(port), env)) };
    });
  const services = await Promise.all(starting);
  // Their data is thrown away, and one by one they would each wait for those already gone.
  onCleanUp(() => Promise.all(services.map(({ stop }) => stop('SIGKILL'))));

  const mongo = await openDatabase(database).admin().serverStatus();
  const gatewayUrls = services
    .filter(({ part }) => part === 'gateway')
    .map(({ port }) => `http://127.0.0.1:${port}`);
  return {
    url: gatewayUrls[0] as string,
    operatorKey: OPERATOR_KEY,
    gatewayUrls,
    nats,
    members: [
      ...services,
      ...nats.nodes.map(({ pid }) => ({ part: 'NATS' as const, pid })),
      { part: 'MongoDB', pid: Number(mongo.pid) },
    ],
  };
}
