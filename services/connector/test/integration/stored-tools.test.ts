import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseExact, parseRounded } from '@toolgate/contracts/json';
import {
  openBackstage,
  roomyConnection,
  scriptedCommand,
  startScriptedToolgate,
  temporaryDirectory,
  waitFor,
} from '@toolgate/testing';
import { storeTools, toTools } from '../../src/tool/tool-list';
import { MIGRATIONS } from '../../src/migrations';
import { migrateEmailKinds } from '../../src/tool/migrate-email-kinds';

const TOOLS_FILE = join(temporaryDirectory(), 'tools.json');
const SEND_MESSAGE = { name: 'send_message', inputSchema: { type: 'object' } };
let world, backstage;

beforeAll(async () => {
  writeFileSync(TOOLS_FILE, JSON.stringify([SEND_MESSAGE]));
  const tools = { send_message: { risks: [] } };
  world = await startScriptedToolgate({
    connections: [roomyConnection('gmail', scriptedCommand({ TOOLS_FILE }), { tools })],
  });
  backstage = await openBackstage(world.toolgate.env);
  await world.as('ada').run('connections.refresh', { id: 'gmail' });
});
afterAll(async () => {
  await backstage?.close();
  await world?.stop();
});

const send = () => world.as('proven').call('gmail__send_message');

test('a mail server’s send_message is held, and can be paused', async () => {
  expect((await send()).approval.why).toBe('The workspace holds every e-mail.');
  await world.as('ada').run('workspace.update', { email: { paused_kinds: ['general'] } });
  expect((await send()).error.code).toBe('email_paused');
});

test('a tool that was stored without its kind has it after an upgrade, unlisted and unreviewed', async () => {
  const records = backstage.database.collection('connector_records');
  const place = { _id: 'tool/acme/gmail/send_message' };
  const stored = async () => JSON.parse((await records.findOne(place)).json);
  // The server no longer lists it, so only the migration can give it its kind.
  writeFileSync(TOOLS_FILE, '[]');
  await world.as('ada').run('connections.refresh', { id: 'gmail' });
  const { email_kind, ...released } = await waitFor(async () => {
    const tool = await stored();
    return !tool.offered && tool;
  });
  await records.updateOne(place, { $set: { json: JSON.stringify(released) } });
  await backstage.database
    .collection('connector_facts')
    .updateOne({ _id: 'format' }, { $set: { value: MIGRATIONS.indexOf(migrateEmailKinds) + 1 } });

  await world.toolgate.restart();
  const { fingerprint } = released;
  expect(await stored()).toMatchObject({ email_kind, accepted_fingerprint: fingerprint });
});

test('a definition that was stored with rounded numbers gets their digits, and is not held', async () => {
  const withBound = (bound) => `{"name":"get_row","inputSchema":{"maximum":${bound}}}`;
  const listed = (bound) => toTools('rows', [parseExact(withBound(bound))]);
  const [rounded] = toTools('rows', [parseRounded(withBound('9223372036854775807'))]);
  let stored = { ...rounded, accepted_fingerprint: rounded.fingerprint };
  const change = {
    list: async () => new Map([['rows/get_row', stored]]),
    set: async (_kind, _place, tool) => (stored = tool),
    note: () => undefined,
  };
  const list = (bound) => storeTools(change, 'acme', { id: 'rows', reviewed: true }, listed(bound));

  for (let listing = 0; listing < 2; listing += 1) {
    await list('9223372036854775807');
    expect(stored.definition_json).toBe(withBound('9223372036854775807'));
    expect([stored.fingerprint, stored.accepted_fingerprint]).toEqual([
      rounded.fingerprint,
      rounded.fingerprint,
    ]);
  }
  await list('9223372036854775806');
  expect(stored.fingerprint).not.toBe(stored.accepted_fingerprint);
});
