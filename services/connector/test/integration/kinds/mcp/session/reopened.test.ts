import { roomyConnection, startToolgate, waitFor } from '@toolgate/testing';
import { startHoldingServer } from '../../../stop/holding-server';
import { stepsOn } from '../../../stop/steps';

const secret = (value) => ({ name: 'notes_key', value, hosts: ['127.0.0.1'] });
let server, toolgate;

beforeAll(async () => {
  server = await startHoldingServer({ hasSessions: true });
  const headers = { authorization: 'Bearer {{secrets.notes_key}}' };
  toolgate = await startToolgate({
    config: {
      workspace: { id: 'acme' },
      people: [{ id: 'ada', role: 'owner' }],
      agents: ['first', 'second'].map((id) => ({ id, level: 4 })),
      secrets: [secret('the-first-value')],
      connections: [roomyConnection('notes', { url: server.url, headers })],
    },
  });
});

afterAll(async () => {
  await toolgate?.stop();
  await server.stop();
});

test('when a new secret reopens the link, a running change finishes, and one whose session was opening is not sent', async () => {
  const { owner, place, ended } = stepsOn(toolgate);
  const running = await place('first', 'notes__save_note', { text: 'held' });
  await waitFor(() => server.held.length === 1);
  server.state.holdsHandshakes = true;
  const opening = await place('second', 'notes__save_note', { text: 'opening' });
  await waitFor(() => server.held.length === 2);
  server.state.holdsHandshakes = false;

  await owner.run('secrets.set', secret('the-second-value'));
  await owner.run('connections.refresh', { id: 'notes' });
  server.held.pop()();
  expect(await ended(opening)).toMatchObject({ error: { code: 'connection_down' } });
  expect(server.timesSent('opening')).toBe(0);

  server.release();
  expect(await ended(running)).toMatchObject({ status: 'succeeded' });
});
