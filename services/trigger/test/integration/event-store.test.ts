import { startBareService, testServers } from '@toolgate/testing';
import { EventStore } from '../../src/event/store';
import { NEEDS } from '../../src/needs';

let servers, service;

beforeAll(async () => {
  servers = await testServers();
  service = await startBareService(servers.env, { name: 'trigger', needs: NEEDS });
});
afterAll(async () => {
  await service?.stop();
  await servers?.stop();
});

test('an old event loses its kept input, and is still known as a repeat', async () => {
  const store = await EventStore.open(service.context.database);
  const eventAt = (received_at, id) => ({
    _id: String(received_at),
    id,
    workspace: 'acme',
    trigger: 'hook',
    received_at,
    outcome: 'off' as const,
    kept: { input_json: '{}', recipient: 'scout' },
  });
  await Promise.all([store.add(eventAt(1000, 'old')), store.add(eventAt(3000, 'new'))]);

  await store.eraseKept(2000);
  expect(await store.findKept('acme', 'hook', 'scout', 10)).toMatchObject([{ id: 'new' }]);
  expect((await store.add(eventAt(1000, 'repeat'))).id).toBe('old');
});
