import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { newId } from '@toolgate/bus';
import { readConfig } from '@toolgate/cli';
import { applyConfig } from '@toolgate/contracts/config';
import { MINUTE_MS } from '@toolgate/contracts/primitives';
import { connectApp } from '@toolgate/contracts/workspace';
import { faultsOfConfiguredRules } from '@toolgate/policy';
import {
  callHeader,
  openBackstage,
  startScriptedToolgate,
  temporaryDirectory,
  waitFor,
  withSecrets,
} from '@toolgate/testing';
import { faultsOfAutomation } from '@toolgate/trigger';

let scripted, backstage;
const as = (id) => scripted.as(id);
const refusal = (request) =>
  request.then(
    () => undefined,
    (error) => error.problem,
  );
const codeOf = async (request) => (await refusal(request))?.code;
const STEPS = [{ id: 'look', tool: 'notes__get_echo', arguments: { text: 'in a run' } }];

beforeAll(async () => {
  scripted = await startScriptedToolgate();
  backstage = await openBackstage(scripted.toolgate.env);
});

afterAll(async () => {
  await backstage?.close();
  await scripted?.stop();
});

test('only an owner uses a removed agent’s id again', async () => {
  await as('ben').run('agents.create', { id: 'temp' });
  await as('ben').run('agents.remove', { id: 'temp' });
  expect(await codeOf(as('ben').run('agents.create', { id: 'temp' }))).toBe('forbidden');
  expect(await codeOf(as('ada').run('agents.create', { id: 'temp' }))).toBeUndefined();
});

test('an admin gets no key to somebody’s connected app, nor its id once it is gone', async () => {
  const cleo = { kind: 'person', id: 'cleo', workspace: 'acme', role: 'member' };
  const app = {
    name: 'Desk',
    permissions: ['read'],
    client_id: 'desk',
    redirect_host: 'localhost',
  };
  const { id } = await backstage.bus.requests.ask(connectApp, cleo, app);
  expect(await codeOf(as('ben').run('agents.keys.create', { id }))).toBe('conflict');
  expect(await codeOf(as('ben').run('agents.keys.rotate', { id }))).toBe('conflict');

  await as('cleo').run('connected-apps.revoke', { id });
  expect(await codeOf(as('ben').run('agents.create', { id }))).toBe('forbidden');
});

test.each([
  ['its own switch', (isOff) => as('ada').run('agents.update', { id: 'novice', enabled: !isOff })],
  ['the workspace', (isOff) => as('ada').run('workspace.update', { agents_stopped: isOff })],
])('an agent that is off by %s drafts nothing and reads no kept result', async (_, setOff) => {
  const writeUp = { kind: 'problem_report', title: 'Slow', text: 'The notes are slow.' };
  const attempts = () =>
    Promise.all([
      codeOf(as('novice').run('write-ups.draft', writeUp)),
      codeOf(as('novice').run('workflows.draft', { id: 'draft', steps: STEPS })),
      codeOf(as('novice').run('runs.list', {})),
      codeOf(as('novice').run('runs.get', { call_id: 'call_1' })),
    ]);
  await setOff(true);
  expect(await attempts()).toEqual(Array(4).fill('agent_off'));
  await setOff(false);
  expect(await attempts()).toEqual([undefined, undefined, undefined, 'not_found']);
});

test.each([
  ['cleo', 'cleo'],
  ['dan', undefined],
])('a call for %s that is too late to check is recorded for %s', async (person, recorded) => {
  const id = newId('call');
  const call = { ...callHeader(id), agent: 'aide', person, received_at: Date.now() - MINUTE_MS };
  await backstage.bus.calls.publish({ event: { type: 'requested', call }, body: '{}' });
  expect((await scripted.ended('aide', { id })).error.code).toBe('unavailable');
  expect((await as('ada').run('activity.get', { id })).person).toBe(recorded);
});

test('with both limits full, a caller is told to wait for the day’s', async () => {
  const limits = { per_minute: 1, per_day: 1 };
  const { key } = await as('ada').run('agents.create', { id: 'thrifty', limits });
  const call = () => scripted.toolgate.as(key.secret).call('notes__get_echo', { text: 'once' });
  expect((await call()).status).toBe('succeeded');
  const waitOf = async () => (await call()).error.retry_after_seconds;
  expect(await waitOf()).toBeGreaterThan(80_000);

  // A replica that knows nothing yet has to find it out.
  await scripted.toolgate.restart();
  expect(await waitOf()).toBeGreaterThan(80_000);
  expect(await waitOf()).toBeGreaterThan(80_000);
}, 90_000);

test('a run waits out a rate limit, and then makes its call once', async () => {
  const owner = as('ada');
  const { key } = await owner.run('agents.create', { id: 'runner', limits: { per_day: 1 } });
  await scripted.toolgate.as(key.secret).call('notes__get_echo', { text: 'first' });
  await owner.run('workflows.set', {
    id: 'job',
    agent: 'runner',
    steps: STEPS,
  });
  const { version } = await owner.run('workflows.review', { id: 'job' });
  await owner.run('workflows.enable', { id: 'job', version });
  const { id } = await owner.run('workflows.start', { id: 'job' });
  const read = () => owner.run('workflows.runs.get', { id });

  await waitFor(async () => (await read()).error);
  expect(await read()).toMatchObject({ status: 'running', error: { code: 'rate_limited' } });

  await owner.run('agents.update', { id: 'runner', limits: { per_day: 5 } });
  await backstage.database
    .collection('trigger_runs')
    .updateOne({ _id: id }, { $set: { not_before: 0 } });
  await waitFor(async () => (await read()).ended_at);
  expect((await read()).status).toBe('succeeded');
  expect(scripted.timesSent('in a run')).toBe(1);
});

test('a configuration with a bad schedule changes nothing', async () => {
  const { toolgate, config: before } = scripted;
  const config = withSecrets({
    ...before,
    agents: [...before.agents, { id: 'newcomer' }],
    triggers: [{ id: 'nightly', agent: 'proven', schedule: { cron: '99 99 * * *' } }],
  });
  const problem = await refusal(toolgate.as(toolgate.operatorKey).run(applyConfig, { config }));
  expect(problem.why).toContain('config.triggers[0]');
  expect(await codeOf(as('ada').run('agents.get', { id: 'newcomer' }))).toBe('not_found');
});

test('bad rules, steps and schedules are told by line, with the file’s other faults', async () => {
  const file = join(temporaryDirectory(), 'toolgate.yaml');
  const lines = [
    'workspace: { id: acme }',
    'people: [{ id: ada, role: owner }]',
    'agents: [{ id: aide, level: 9 }]',
    'connections:',
    '  - id: files',
    '    mcp: { command: serve }',
    '    tools: { save: { rules: [{ when: "args.size >", mode: blocked }] } }',
    'workflows: [{ id: job, agent: aide, steps: [{ id: a, tool: files__save, when: "1 +" }] }]',
    'triggers: [{ id: nightly, agent: aide, schedule: { cron: "99 99 * * *" } }]',
  ];
  writeFileSync(file, lines.join('\n'));
  const error = await readConfig(file, [faultsOfConfiguredRules, faultsOfAutomation]).catch(
    (thrown) => thrown,
  );
  expect(error.faults.map(({ line, path }) => `${line} ${path}`)).toEqual([
    '3 agents[0].level',
    '7 connections[0].tools.save.rules[0]',
    '8 workflows[0]',
    '9 triggers[0]',
  ]);
});

test('a read that a dead connector had sent is not said to have stayed unsent', async () => {
  await as('ada').run('connections.update', { id: 'notes', timeout_seconds: 4 });
  as('proven')
    .call('notes__get_hang', { text: 'cut off' })
    .catch(() => undefined);
  await waitFor(() => scripted.timesSent('cut off') > 0);
  const { items } = await as('ada').run('activity.list', { tool: 'notes__get_hang' });
  await scripted.toolgate.restart({ signal: 'SIGKILL' });
  expect((await scripted.ended('proven', items[0])).status).toBe('failed');
}, 120_000);
