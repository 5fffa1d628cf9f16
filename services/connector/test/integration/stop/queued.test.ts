import { roomyConnection, secretOf, startToolgate, waitFor, withSecrets } from '@toolgate/testing';
import { startHoldingServer } from './holding-server';
import { stepsOn } from './steps';

const SLOTS = 128;
const UNATTENDED = [
  ...['filler', 'bystander', 'worker', 'switched', 'removed', 'reborn', 'leaky', 'rotated'],
  ...['demoted', 'scoped', 'unlisted', 'cancelling', 'runner', 'hasty'],
];
const ACTING = { aide: ['cleo'], former: ['dan'], leaver: ['eve'] };
let config, server, stateful, toolgate, as, owner, place, cleared, ended;

beforeAll(async () => {
  server = await startHoldingServer();
  stateful = await startHoldingServer({ hasSessions: true });
  const patient = { timeout_seconds: 300 };
  config = {
    workspace: { id: 'acme' },
    people: [{ id: 'ada', role: 'owner' }, { id: 'cleo' }, { id: 'dan' }, { id: 'eve' }],
    agents: [
      ...UNATTENDED.map((id) => ({ id, level: 4 })),
      ...Object.entries(ACTING).map(([id, acts_for]) => ({ id, level: 4, acts_for })),
      { id: 'counted', level: 4, limits: { per_day: 2 } },
      { id: 'novice' },
    ],
    connections: [
      ...['jobs', 'quiet', 'gone', 'moved'].map((id) =>
        roomyConnection(id, { url: server.url }, patient),
      ),
      roomyConnection('stateful', { url: stateful.url }, patient),
    ],
  };
  toolgate = await startToolgate({ config });
  ({ as, owner, place, cleared, ended } = stepsOn(toolgate));
  await waitFor(async () => {
    const { items } = await owner.run('connections.list', {});
    return items.every(({ status }) => status === 'ready');
  });
});

afterAll(async () => {
  await toolgate?.stop();
  server.stop();
  stateful.stop();
});

const setAgent = (id, settings) => owner.run('agents.update', { id, ...settings });
const setTool = (upstream_name, settings) =>
  owner.run('connections.tools.update', { id: 'jobs', upstream_name, ...settings });
const stopAll = (agents_stopped) => owner.run('workspace.update', { agents_stopped });

async function fillSlots(connection, at = server) {
  const calls = Array.from({ length: SLOTS }, () =>
    as('filler').call(`${connection}__save_note`, { text: 'held' }),
  );
  await waitFor(() => at.held.length === SLOTS);
  return async () => {
    at.release();
    return Promise.all(calls.map(async (call) => (await ended(await call)).status));
  };
}

async function expectUnsent(call, code, text, at = server) {
  const record = await ended(call);
  expect(record).toMatchObject({ status: 'refused', error: { code } });
  expect(record.sent_at).toBeUndefined();
  expect(at.timesSent(text)).toBe(0);
}

test('with 128 changes running and 72 queued, an emergency stop ends the 72 unsent', async () => {
  const finishRunning = await fillSlots('jobs');
  const queued = Array.from({ length: 72 }, () =>
    as('worker').call('jobs__save_note', { text: 'queued' }),
  );
  const query = { agent: 'worker', status: 'running', limit: 100 };
  await waitFor(async () => (await owner.run('activity.list', query)).items.length === 72);
  await stopAll(true);
  const running = await finishRunning();
  const codes = (await Promise.all(queued)).map(({ error }) => error?.code);
  await stopAll(false);

  expect(server.timesSent('queued')).toBe(0);
  expect(codes).toEqual(Array(72).fill('agent_off'));
  expect(running).toEqual(Array(SLOTS).fill('succeeded'));
});

describe('while every slot is taken', () => {
  let finishRunning, unaffected;

  beforeAll(async () => {
    finishRunning = await fillSlots('jobs');
    unaffected = [
      await place('bystander', 'jobs__save_note', {
        text: 'unaffected',
        large: 'x'.repeat(50_000),
      }),
      await place('counted', 'jobs__save_note', { text: 'unaffected' }),
      await place('rotated', 'jobs__save_note', { text: 'unaffected' }),
    ];
    await owner.run('agents.keys.rotate', { id: 'rotated', current_key: secretOf('rotated') });
  });

  afterAll(() => server.release());

  async function replaceAgent() {
    await owner.run('agents.remove', { id: 'reborn' });
    await owner.run('agents.create', { id: 'reborn', level: 4 });
  }
  const rule = { when: "args.text == 'a new rule blocks it'", mode: 'blocked' };
  const othersOnly = [...UNATTENDED, ...Object.keys(ACTING), 'counted', 'novice'].filter(
    (id) => !['unlisted', 'removed'].includes(id),
  );

  // prettier-ignore
  test.each([
    ['its agent is switched off', 'switched', 'get_note', 'agent_off', () => setAgent('switched', { enabled: false })],
    ['its agent is removed', 'removed', 'save_note', 'agent_off', () => owner.run('agents.remove', { id: 'removed' })],
    ['another agent takes its agent’s id', 'reborn', 'save_note', 'agent_off', replaceAgent],
    ['its key is replaced after a leak', 'leaky', 'save_note', 'key_revoked', () => owner.run('agents.keys.rotate', { id: 'leaky' })],
    ['its person is removed', 'leaver', 'save_note', 'out_of_scope', () => owner.run('people.remove', { id: 'eve' })],
    ['its agent stops acting for its person', 'former', 'save_note', 'out_of_scope', () => setAgent('former', { acts_for: ['cleo'] })],
    ['its person blocks the tool', 'aide', 'save_note', 'blocked', () => as('cleo').run('modes.set', { tool: 'jobs__save_note', mode: 'blocked' })],
    ['its tool is blocked', 'worker', 'save_blocked', 'blocked', () => setTool('save_blocked', { mode: 'blocked' })],
    ['its tool is switched off', 'worker', 'save_unlisted', 'unknown_tool', () => setTool('save_unlisted', { enabled: false })],
    ['its tool is kept for other agents', 'worker', 'save_narrowed', 'out_of_scope', () => setTool('save_narrowed', { agents: ['filler'] })],
    ['its agent is scoped', 'scoped', 'get_note', 'out_of_scope', () => setAgent('scoped', { scoped: true })],
    ['its agent leaves the access list', 'unlisted', 'save_note', 'out_of_scope', () => owner.run('connections.policy.update', { id: 'jobs', agents: othersOnly })],
    ['a new rule blocks it', 'worker', 'save_other', 'blocked', () => setTool('save_other', { rules: [rule] })],
    ['its tool comes to need approval', 'worker', 'save_asking', 'approval_needed', () => setTool('save_asking', { mode: 'needs_approval' })],
    ['its agent’s level is lowered', 'demoted', 'save_note', 'approval_needed', () => setAgent('demoted', { level: 1 })],
    ['its agent cancels it', 'cancelling', 'save_note', 'cancelled', ({ id }) => as('cancelling').run('calls.cancel', { id })],
  ])('a queued call ends unsent once %s', async (text, agent, tool, code, stop) => {
    const call = await place(agent, `jobs__${tool}`, { text });
    await stop(call);
    await expectUnsent(call, code, text);
  });

  test('an approved change is checked again', async () => {
    const call = await as('novice').call('jobs__save_note', { text: 'approved' });
    await owner.run('approvals.approve', { id: call.approval.id });
    await waitFor(
      async () => (await owner.run('activity.get', { id: call.id })).status === 'running',
    );
    await setAgent('novice', { enabled: false });
    await expectUnsent(call, 'agent_off', 'approved');
  });

  test('a workflow’s queued step ends unsent once its run is cancelled', async () => {
    const steps = [{ id: 'save', tool: 'jobs__save_note', arguments: { text: 'step' } }];
    await owner.run('workflows.set', { id: 'saving', agent: 'runner', steps });
    const { version } = await owner.run('workflows.review', { id: 'saving' });
    await owner.run('workflows.enable', { id: 'saving', version });
    const starting = () => owner.run('workflows.start', { id: 'saving' });
    const call = await cleared('runner', starting);
    const [{ id }] = (await owner.run('workflows.runs.list', {})).items;
    await owner.run('workflows.runs.cancel', { id });

    await expectUnsent(call, 'cancelled', 'step');
    await waitFor(
      async () => (await owner.run('workflows.runs.get', { id })).status === 'cancelled',
    );
  });

  test('the calls that nothing covers are sent in the end, and counted once', async () => {
    await finishRunning();
    for (const call of unaffected) expect((await ended(call)).status).toBe('succeeded');
    expect(server.timesSent('unaffected')).toBe(3);
    const again = async () => (await as('counted').call('jobs__get_note', { text: 'more' })).status;
    expect([await again(), await again()]).toEqual(['succeeded', 'refused']);
  });
});

describe('a call is not sent if it is stopped while it waits for', () => {
  afterEach(() => setAgent('hasty', { enabled: true }));
  const switchOff = () => setAgent('hasty', { enabled: false });
  /** An agent's call is refused by the very settings that the connector in this process holds. */
  const untilObeyed = () =>
    waitFor(async () => (await as('hasty').call('jobs__get_note', { text: 'probe' })).error);

  test('its second try', async () => {
    const call = await place('hasty', 'quiet__get_note', { text: 'held, then busy' });
    await waitFor(() => server.held.length === 1);
    await switchOff();
    await untilObeyed();
    server.release();
    expect((await ended(call)).status).toBe('failed');
    expect(server.timesSent('held, then busy')).toBe(1);
  });

  test('a Retry-After', async () => {
    await as('worker').call('quiet__save_note', { text: 'busy', retry_after: 200 });
    const call = await place('hasty', 'quiet__save_note', { text: 'after the pause' });
    await switchOff();
    await expectUnsent(call, 'agent_off', 'after the pause');
  });

  test('its session to open', async () => {
    stateful.state.holdsHandshakes = true;
    const call = await place('hasty', 'stateful__save_note', { text: 'opening' });
    await waitFor(() => stateful.held.length === 1);
    await switchOff();
    await expectUnsent(call, 'agent_off', 'opening', stateful).finally(() => stateful.release());
  });

  test('a forgotten session to be renewed', async () => {
    await as('hasty').call('stateful__get_note', { text: 'first' });
    Object.assign(stateful.state, { holdsHandshakes: true, session: 2 });
    const call = await place('hasty', 'stateful__save_note', { text: 'renewing' });
    await waitFor(() => stateful.held.length === 1);
    await switchOff();
    await untilObeyed();
    stateful.release();
    await expectUnsent(call, 'agent_off', 'renewing', stateful);
  });
});

/** Only the file can name a server on loopback. */
function moveConnection(id) {
  config.connections = config.connections.map((each) =>
    each.id === id ? { ...each, mcp: { url: `${server.url}/elsewhere` } } : each,
  );
  const changed = withSecrets(config);
  return toolgate.as(toolgate.operatorKey).run('config.apply', { config: changed });
}

test.each([
  ['Removing', 'gone', 'unknown_tool'],
  ['Replacing the set-up of', 'moved', 'connection_down'],
  ['Giving a server without sessions to', 'stateful', 'connection_down'],
])('%s a connection ends its queue, and lets its running changes finish', async (_, id, code) => {
  const finishRunning = await fillSlots(id, id === 'stateful' ? stateful : server);
  const call = await place('worker', `${id}__save_note`, { text: id });
  if (id === 'gone') await owner.run('connections.remove', { id });
  else await moveConnection(id);

  await expectUnsent(call, code, id);
  expect(await finishRunning()).toEqual(Array(SLOTS).fill('succeeded'));
});

test('deleting the workspace ends its queue', async () => {
  await fillSlots('jobs');
  let calling;
  await cleared('worker', () => (calling = as('worker').call('jobs__save_note', { text: 'last' })));
  await toolgate.as(toolgate.operatorKey).run('workspaces.delete', { id: 'acme' });

  expect(await calling).toMatchObject({ status: 'refused', error: { code: 'agent_off' } });
  server.release();
  expect(server.timesSent('last')).toBe(0);
});
