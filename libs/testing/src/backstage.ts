import { readFileSync } from 'node:fs';
import type { JetStreamManager } from '@nats-io/jetstream';
import type { Bus } from '@toolgate/bus';
import { ERASURES } from '@toolgate/contracts/workspace';
import type { Service, ServiceContext } from '@toolgate/service';
import type { mongo } from 'mongoose';
import type { Environment } from './toolgate-process';

// The clients are loaded on demand, since most tests have no use for them.

export interface Backstage {
  bus: Bus;
  jetstream: JetStreamManager;
  database: mongo.Db;
  close(): Promise<void>;
}

/** The servers behind a Toolgate, for a test that looks at what is stored or stages a fault. */
export async function openBackstage(env: Environment): Promise<Backstage> {
  const { jetstreamManager } = await import('@nats-io/jetstream');
  const { connect, credsAuthenticator } = await import('@nats-io/transport-node');
  const { Bus } = await import('@toolgate/bus');
  const { default: mongoose } = await import('mongoose');
  const { pino } = await import('pino');

  const url = env.NATS_URL as string;
  const creds = readFileSync(env.NATS_CREDS as string);
  const log = pino({ level: 'silent' });
  const bus = await Bus.connect({ url, creds: creds.toString(), replicas: 1, name: 'test', log });
  const nats = await connect({ servers: url, authenticator: credsAuthenticator(creds) });
  const client = new mongoose.mongo.MongoClient(env.MONGODB_URL as string);
  return {
    bus,
    jetstream: await jetstreamManager(nats),
    database: client.db(),
    async close() {
      await Promise.all([bus.close(), nats.close(), client.close()]);
    },
  };
}

export interface BareService {
  context: ServiceContext;
  stop(): Promise<void>;
}

/** The service runtime in the test's own process, around a service that does nothing by itself. */
export async function startBareService(
  env: Environment,
  service: Pick<Service, 'name'> & Partial<Pick<Service, 'owns' | 'reads' | 'needs'>>,
): Promise<BareService> {
  const { readSettings, startServices } = await import('@toolgate/service');
  const contexts: ServiceContext[] = [];
  const start = async (context: ServiceContext): Promise<void> => void contexts.push(context);
  const services: Service[] = [
    { owns: [], reads: [], ...service, start },
    // No service starts until it has learnt which workspaces were deleted.
    { name: 'workspace', owns: [ERASURES], reads: [], start },
  ];
  const { stop } = await startServices(services, readSettings({ ...env, LOG_LEVEL: 'silent' }));
  return { context: contexts[0] as ServiceContext, stop };
}
