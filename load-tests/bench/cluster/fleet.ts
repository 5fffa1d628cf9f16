import type { ServiceName } from '@toolgate/contracts/primitives';
import { openDatabase, startDatabase } from '../../shared/targets/database';
import { startSeparateServices } from '../../shared/targets/separate-services';
import { startTelemetrySink } from '../../shared/targets/telemetry-sink';
import { OPERATOR_KEY, type Deployment } from '../../shared/targets/toolgate';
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
    NATS_URL: nats.urls.join(','),
    TOOLGATE_STREAM_REPLICAS: String(NODES),
  };

  const services = await startSeparateServices(settings, REPLICAS);

  const mongo = await openDatabase(database).admin().serverStatus();
  const gatewayUrls = services
    .filter(({ name }) => name === 'gateway')
    .map(({ port }) => `http://127.0.0.1:${port}`);
  return {
    url: gatewayUrls[0] as string,
    operatorKey: OPERATOR_KEY,
    gatewayUrls,
    nats,
    members: [
      ...services.map(({ name, pid }) => ({ part: name, pid })),
      ...nats.nodes.map(({ pid }) => ({ part: 'NATS' as const, pid })),
      { part: 'MongoDB', pid: Number(mongo.pid) },
    ],
  };
}
