import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import {
  roomyConnection,
  SignInBrowser,
  startOAuthToolServer,
  startToolgate,
  waitFor,
} from '@toolgate/testing';
import { HttpClient } from '../../../src/adapter/http-client';
import { stepsOn } from './steps';

const DEAF_SERVER = fileURLToPath(new URL('deaf-server.mjs', import.meta.url));
const folder = mkdtempSync(join(tmpdir(), 'toolgate-held-up-'));
const deafFile = join(folder, 'deaf');
let vendor, toolgate, as, owner, place, ended;

beforeAll(async () => {
  vendor = await startOAuthToolServer();
  const patient = { timeout_seconds: 300 };
  const deaf = { command: process.execPath, args: [DEAF_SERVER, deafFile] };
  toolgate = await startToolgate({
    config: {
      workspace: { id: 'acme' },
      people: [{ id: 'ada', role: 'owner' }],
      agents: ['bystander', 'piped', 'renewing'].map((id) => ({ id, level: 4 })),
      connections: [
        roomyConnection('deaf', deaf, { ...patient, session: 'shared' }),
        roomyConnection('signed', { url: vendor.url, oauth: { sign_in: 'shared' } }, patient),
      ],
    },
  });
  ({ as, owner, place, ended } = stepsOn(toolgate));
}, 60_000);

afterAll(async () => {
  await toolgate?.stop();
  await vendor.stop();
  rmSync(folder, { recursive: true });
});

async function expectSwitchOffToEnd(call) {
  await owner.run('agents.update', { id: call.agent, enabled: false });
  const record = await ended(call);
  expect(record).toMatchObject({ status: 'refused', error: { code: 'agent_off' } });
  expect(record.sent_at).toBeUndefined();
}

test('a call that waits for a command to read its input is not sent once it is stopped', async () => {
  const save = (args) => as('bystander').call('deaf__save_note', args);
  await waitFor(async () => (await save({ text: 'first' })).status === 'succeeded');
  const filling = { text: 'fills the pipe', large: 'x'.repeat(900_000) };
  await place('bystander', 'deaf__save_note', filling);
  await waitFor(() => existsSync(deafFile));

  const call = await place('piped', 'deaf__save_note', { text: 'stopped' });
  await expectSwitchOffToEnd(call).finally(() => rmSync(deafFile));
  const { result } = await save({ text: 'last' });
  expect(result.structuredContent.texts).toEqual(['first', 'fills the pipe', 'last']);
});

test('a call that waits for a token to be renewed is not sent once it is stopped', async () => {
  const renewals = [];
  vendor.tokenSeconds = 3;
  const { url } = await owner.run('connections.sign-in', { id: 'signed' });
  await new SignInBrowser('ada@vendor').signIn(url);
  const save = () => as('bystander').call('signed__save_note', {});
  await waitFor(async () => (await save()).status === 'succeeded');
  vendor.beforeToken = () => new Promise((go) => renewals.push(go));
  await waitFor(() => renewals.length === 1);
  const heldAt = Date.now();
  await waitFor(() => Date.now() > heldAt + vendor.tokenSeconds * 1000);
  const sentBefore = vendor.calls.length;

  await expectSwitchOffToEnd(await place('renewing', 'signed__save_note', {}));
  Object.assign(vendor, { beforeToken: undefined, tokenSeconds: 3600 });
  for (const go of renewals) go();
  expect((await save()).status).toBe('succeeded');
  expect(vendor.calls).toHaveLength(sentBefore + 1);
});

test('a request that waits for its server to shake hands is given up once it is stopped', async () => {
  const silent = createServer().listen(0, '127.0.0.1');
  await once(silent, 'listening');
  const url = `https://127.0.0.1:${silent.address().port}`;
  const client = new HttpClient({ url }, { publicOnly: false });
  let isAllowed = true;
  const sending = client.send({ method: 'POST' }, { mayLeave: async () => isAllowed });
  const [socket] = await once(silent, 'connection');
  isAllowed = false;

  const { failure } = await sending.catch((error) => error);
  socket.destroy();
  silent.close();
  await client.close();
  expect(failure).toMatchObject({ kind: 'not_sent', isStopped: true });
});
