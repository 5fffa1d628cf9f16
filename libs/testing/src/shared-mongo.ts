// Jest's main process owns the run's mongod. It starts it when a test first asks, over a socket,
// so a run that needs no database never waits for one.
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import type { Server } from '@toolgate/servers';

type TestServer = Pick<Server, 'url' | 'stop'>;

function socketPath(): string {
  const folder = process.env.TOOLGATE_TEST_DIR;
  if (!folder) throw new Error("Test servers need jest's global set-up. Run `npm test`.");
  return join(folder, 'mongo');
}

/** Answers `sharedMongoUrl` until the function that it gives is called. */
export async function offerMongo(start: () => Promise<TestServer>): Promise<() => Promise<void>> {
  let mongo: Promise<TestServer> | undefined;
  const listener = createServer((socket) => {
    socket.on('error', () => socket.destroy());
    mongo ??= start();
    mongo.then(
      ({ url }) => socket.end(JSON.stringify({ url })),
      (error) => socket.end(JSON.stringify({ failure: String(error) })),
    );
  });
  await once(listener.listen(socketPath()), 'listening');

  return async () => {
    listener.close();
    // A failure to start has been reported to the tests that asked.
    const started = await mongo?.catch(() => undefined);
    await started?.stop();
  };
}

export async function sharedMongoUrl(): Promise<string> {
  const answer = (await json(connect(socketPath()))) as { url: string } | { failure: string };
  if ('failure' in answer) throw new Error(answer.failure);
  return answer.url;
}
