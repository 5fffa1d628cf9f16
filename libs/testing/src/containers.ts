import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { StartedTestContainer } from 'testcontainers';
import { waitFor } from './wait-for';

export interface TestServer {
  url: string;
  stop(): Promise<void>;
}

const NATS_PORT = 4222;
const MONGO_PORT = 27017;

/** Looks for a socket first, since loading testcontainers takes longer than many a test. */
export async function dockerRuns(): Promise<boolean> {
  const sockets = [
    '/var/run/docker.sock',
    join(homedir(), '.docker/run/docker.sock'),
    join(homedir(), '.docker/desktop/docker.sock'),
    join(process.env.XDG_RUNTIME_DIR ?? '/run', 'docker.sock'),
  ];
  if (!process.env.DOCKER_HOST && !sockets.some(existsSync)) return false;
  const { getContainerRuntimeClient } = await import('testcontainers');
  return getContainerRuntimeClient().then(
    () => true,
    () => false,
  );
}

async function startContainer(
  image: string,
  command: string[],
  port: number,
  readyLogLine: string,
): Promise<{ container: StartedTestContainer; address: string; stop(): Promise<void> }> {
  const { GenericContainer, Wait } = await import('testcontainers');
  const container = await new GenericContainer(image)
    .withCommand(command)
    .withExposedPorts(port)
    .withWaitStrategy(Wait.forLogMessage(readyLogLine))
    .start();
  return {
    container,
    address: `${container.getHost()}:${container.getMappedPort(port)}`,
    async stop() {
      await container.stop();
    },
  };
}

export async function startNatsContainer(): Promise<TestServer> {
  const nats = await startContainer('nats:2.12', ['--jetstream'], NATS_PORT, 'Server is ready');
  return { url: `nats://${nats.address}`, stop: nats.stop };
}

export async function startMongoContainer(): Promise<TestServer> {
  const command = ['--replSet', 'toolgate', '--bind_ip_all'];
  const mongo = await startContainer('mongo:8.0', command, MONGO_PORT, 'Waiting for connections');
  const evaluate = async (script: string): Promise<string> =>
    (await mongo.container.exec(['mongosh', '--quiet', '--eval', script])).stdout.trim();
  await evaluate('rs.initiate()');
  await waitFor(async () => (await evaluate('db.hello().isWritablePrimary')) === 'true');
  return { url: `mongodb://${mongo.address}/?directConnection=true`, stop: mongo.stop };
}
