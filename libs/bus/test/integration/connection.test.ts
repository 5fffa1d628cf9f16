import { SYSTEM } from '@toolgate/contracts/primitives';
import { startNats } from '@toolgate/servers';
import { temporaryDirectory } from '@toolgate/testing';
import { pino } from 'pino';
import { Bus, snapshotOf } from '../../src';

test('whatever awaits a reply fails when the connection drops, and not by its time-out', async () => {
  const server = await startNats({ dataDir: temporaryDirectory(), onProgress: console.error });
  const { url, creds } = server;
  const log = pino({ level: 'silent' });
  const bus = await Bus.connect({ url, creds, replicas: 1, name: 'test', log });
  const unanswered = { ...snapshotOf('policy'), timeoutMs: 3_600_000 };
  bus.requests.serve(unanswered, () => new Promise(() => undefined));

  server.signal('SIGSTOP');
  const outcomes = Promise.allSettled([
    bus.requests.ask(unanswered, SYSTEM, { kinds: [] }),
    bus.backlog.streamBytes(),
    bus.keyValues.get('checkpoint', 'acme'),
    bus.bodies.store('{}'),
  ]);
  server.signal('SIGKILL');

  const errors = (await outcomes).map(({ reason }) => reason.problem?.code ?? reason.name);
  await bus.close();
  await server.stop();
  expect(errors).toEqual(['unavailable', 'RequestError', 'RequestError', 'RequestError']);
});
