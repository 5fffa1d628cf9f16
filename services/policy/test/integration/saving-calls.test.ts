import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  openBackstage,
  playwrightCommand,
  roomyConnection,
  scriptedCommand,
  secretOf,
  startScriptedToolgate,
  temporaryDirectory,
  waitFor,
} from '@toolgate/testing';

const SNAPSHOT = 'browser__browser_snapshot';
const TOOLS_FILE = join(temporaryDirectory(), 'tools.json');
const CRASHING_READ = {
  name: 'get_crash',
  inputSchema: { type: 'object', properties: { output_path: { type: 'string' } } },
  annotations: { readOnlyHint: true },
};
let world, owner;

beforeAll(async () => {
  writeFileSync(TOOLS_FILE, JSON.stringify([CRASHING_READ]));
  world = await startScriptedToolgate({
    connections: [
      roomyConnection('browser', await playwrightCommand()),
      roomyConnection('flaky', scriptedCommand({ TOOLS_FILE })),
    ],
  });
  owner = world.as('ada');
  for (const id of ['browser', 'flaky']) await owner.run('connections.refresh', { id });
}, 120_000);
afterAll(() => world?.stop());

const verdictOf = async (id, args) =>
  (await owner.run('agents.check', { id, tool: SNAPSHOT, arguments: args })).verdict;

test('a level 1 agent’s snapshot runs, and waits as a change when it is to be saved', async () => {
  const file = join(world.toolgate.directory, 'try.yaml');
  writeFileSync(file, 'mine');
  const saving = await world.as('novice').call(SNAPSHOT, { filename: 'try.yaml' });
  expect(saving.status).toBe('awaiting_approval');
  expect(saving.approval.why).toMatch(/save a file is a change. The agent is at level 1/);
  const reading = await world.ended('novice', await world.as('novice').call(SNAPSHOT));
  expect(reading.status).toBe('succeeded');
  expect(readFileSync(file, 'utf8')).toBe('mine');
  expect(await owner.run('approvals.get', { id: saving.approval.id })).toMatchObject({
    permission: 'write',
    summary: expect.stringContaining('wants to change data'),
  });

  await owner.answer(saving.approval.id, 'approve');
  expect((await world.ended('novice', saving)).status).toBe('succeeded');
  expect(readFileSync(file, 'utf8')).not.toBe('mine');
  const recorded = async ({ id }) => (await owner.run('activity.get', { id })).permission;
  expect([await recorded(saving), await recorded(reading)]).toEqual(['write', 'read']);
}, 120_000);

test('dry runs and replay tell the two apart', async () => {
  await owner.run('agents.create', { id: 'learner' });
  expect(await verdictOf('learner', {})).toBe('run');
  expect(await verdictOf('learner', { filename: 'a.yaml' })).toBe('wait');
  expect(await verdictOf('proven', { filename: 'a.yaml' })).toBe('run');

  const { changes } = await owner.run('policy.replay', {
    change: { agent: { id: 'novice', level: 4 } },
  });
  expect(changes).toMatchObject([{ tool: SNAPSHOT, from: 'wait', to: 'run', calls: 1 }]);
});

test('agents are told which argument makes it a change', async () => {
  const tools = await world.as('novice').list();
  const saving = tools.filter(({ saves_with }) => saves_with);
  expect(saving.map(({ name, saves_with }) => `${name} ${saves_with}`)).toEqual([
    'browser__browser_console_messages filename',
    'browser__browser_find filename',
    'browser__browser_network_request filename',
    'browser__browser_network_requests filename',
    'browser__browser_snapshot filename',
    'browser__browser_take_screenshot filename',
    'flaky__get_crash output_path',
  ]);
  expect(await world.as('novice').run('tools.describe', { tool: SNAPSHOT })).toMatchObject({
    permission: 'read',
    waits: 'sometimes',
    not_when: expect.arrayContaining([expect.stringContaining('With "filename"')]),
  });

  const { body } = await world.toolgate.fetch('/mcp', {
    token: secretOf('novice'),
    headers: { accept: 'application/json, text/event-stream' },
    body: { jsonrpc: '2.0', id: 1, method: 'tools/list' },
  });
  const hintOf = (name) =>
    body.result.tools.find((tool) => tool.name === name).annotations.readOnlyHint;
  expect([hintOf(SNAPSHOT), hintOf('notes__get_echo')]).toEqual([false, true]);
});

test('it is claimed before it is sent, and is not repeated when the server dies', async () => {
  const call = await world.as('proven').call('flaky__get_crash', { output_path: 'a.txt' });
  expect((await world.ended('proven', call)).status).toBe('outcome_unknown');
  const backstage = await openBackstage(world.toolgate.env);
  const claims = backstage.database.collection('connector_claims');
  await waitFor(() => claims.findOne({ _id: { $regex: call.id } })).finally(backstage.close);
});

test('an agent that may only read cannot save, at any level', async () => {
  await owner.run('agents.update', { id: 'proven', permissions: ['read'] });
  const call = await world.as('proven').call(SNAPSHOT, { filename: 'refused.yaml' });
  expect(call.error).toMatchObject({
    code: 'out_of_scope',
    why: expect.stringContaining('write permission'),
  });
  expect(existsSync(join(world.toolgate.directory, 'refused.yaml'))).toBe(false);
  expect(await verdictOf('proven', {})).toBe('run');
});
