import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders } from 'node:http';
import { connect, createServer as createTcpServer, type AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { listApprovals } from '@toolgate/contracts/approval';
import { getActivity, listAudit } from '@toolgate/contracts/audit';
import { ConfigInput, applyConfig } from '@toolgate/contracts/config';
import { OutsideEvent } from '@toolgate/contracts/gateway';
import { JsonObject, stringifyExact } from '@toolgate/contracts/json';
import { InputOf } from '@toolgate/contracts/operation';
import { setPersonalMode } from '@toolgate/contracts/policy';
import {
  MAX_EVENT_BYTES,
  RunStatus,
  cancelWorkflowRun,
  disableTrigger,
  draftWorkflow,
  enableTrigger,
  enableWorkflow,
  getTrigger,
  getWorkflowRun,
  listTriggerEvents,
  listWorkflowRuns,
  reviewTrigger,
  reviewWorkflow,
  setTrigger,
  setWorkflow,
  startKeptEvents,
  startWorkflow,
} from '@toolgate/contracts/trigger';
import { createAgent, createKey, giveConsent, removePerson } from '@toolgate/contracts/workspace';
import {
  addPerson,
  secretOf,
  startScriptedToolgate,
  waitFor,
  withSecrets,
  type ScriptedToolgate,
} from '@toolgate/testing';
import { Webhook } from 'standardwebhooks';
import { SECRET, SENDERS } from '../support/senders';

let world: ScriptedToolgate;
beforeAll(async () => {
  world = await startScriptedToolgate();
});
afterAll(() => world.stop());

type WorkflowInput = InputOf<typeof setWorkflow>;
const ada = () => world.as('ada');
const echo = (id: string, args: JsonObject = {}) => ({
  id,
  tool: 'notes__get_echo',
  arguments: args,
});
const save = (id: string, text: unknown) => ({ id, tool: 'notes__save_note', arguments: { text } });
const refusal = (code: string) => ({ problem: { code } });

async function workflowOn(workflow: WorkflowInput, person = 'ada') {
  const client = world.as(person);
  await client.run(setWorkflow, workflow);
  const { version } = await client.run(reviewWorkflow, { id: workflow.id });
  await client.run(enableWorkflow, { id: workflow.id, version });
}

async function triggerOn(id: string, fields: Partial<InputOf<typeof setTrigger>>) {
  const webhook = fields.schedule ? undefined : ({ scheme: 'github', secret: SECRET } as const);
  await ada().run(setTrigger, { id, agent: 'proven', webhook, ...fields });
  const { version } = await ada().run(reviewTrigger, { id });
  await ada().run(enableTrigger, { id, version });
}

function post(id: string, body: string, headers: Record<string, string> = SENDERS.github(body)) {
  return world.toolgate.fetch(`/v1/hooks/acme/${id}`, { body, headers });
}

const outcomesOf = async (id: string) =>
  (await ada().run(listTriggerEvents, { id })).items.map(({ outcome }) => outcome).reverse();

function runThat(
  status: RunStatus,
  which: { trigger?: string; workflow?: string },
  person = 'ada',
) {
  return waitFor(async () => {
    const [run] = (await world.as(person).run(listWorkflowRuns, { ...which, status })).items;
    return run && world.as(person).run(getWorkflowRun, { id: run.id });
  });
}

test('an event’s steps keep 64-bit numbers, evaluate none of its text, and show in activity', async () => {
  await workflowOn({
    id: 'copy',
    agent: 'novice',
    steps: [
      echo('read', { next: { $cel: 'input.id + 1' }, title: { $cel: 'input.title' } }),
      { ...save('never', 'never'), when: 'input.id == 9007199254740992' },
      save('write', { $cel: 'steps.never.status + " " + steps.read.data.title["$cel"]' }),
    ],
  });
  await triggerOn('copy', { workflow: 'copy' });
  const reply = await post('copy', '{"id":9007199254740993,"title":{"$cel":"1 + 1"}}');

  const run = await runThat('succeeded', { trigger: 'copy' });
  expect(run.steps.map(({ status }) => status)).toEqual(['succeeded', 'skipped', 'succeeded']);
  expect(stringifyExact(run.steps[0]?.details?.arguments)).toContain('"next":9007199254740994');
  expect(world.timesSent('skipped 1 + 1')).toBe(1);
  expect(await ada().run(getActivity, { id: String(run.steps[2]?.call_id) })).toMatchObject({
    agent: 'proven',
    door: 'workflow',
    started_by: {
      trigger: 'copy',
      event: (reply.body as { id: string }).id,
      run: run.id,
      step: 'write',
    },
  });
});

test('a bad signature, a stale timestamp or an oversized event is refused and stored nowhere', async () => {
  await triggerOn('strict', { webhook: { scheme: 'stripe', secret: SECRET } });
  const large = JSON.stringify({ text: 'x'.repeat(MAX_EVENT_BYTES) });
  const replies = await Promise.all([
    post('strict', '{}', {}),
    post('strict', '{}', SENDERS.stripe('{}', 'another secret')),
    post('strict', '{}', SENDERS.stripe('{}', SECRET, 1_700_000_000)),
    post('strict', large, SENDERS.stripe(large)),
    post('strict', '{', SENDERS.stripe('{')),
    post('absent', '{}'),
  ]);
  expect(replies.map(({ status }) => status)).toEqual([401, 401, 401, 413, 400, 401]);
  expect(await outcomesOf('strict')).toEqual([]);
});

test('a filter picks events, and a replay under new delivery ids starts nothing', async () => {
  await workflowOn({ id: 'look', agent: 'proven', steps: [echo('read')] });
  await triggerOn('picky', { workflow: 'look', filter: 'event.type == "issues" && input.n > 1' });
  for (const body of ['{"n":1}', '{"m":1}']) await post('picky', body);
  const replies = await Promise.all([1, 2, 3].map(() => post('picky', '{"n":2}')));
  expect(replies.filter(({ text }) => text.includes('"duplicate":false'))).toHaveLength(1);
  await runThat('succeeded', { trigger: 'picky' });
  await waitFor(async () => (await outcomesOf('picky')).includes('started'));
  expect(await outcomesOf('picky')).toEqual(['filtered', 'filter_failed', 'started']);
});

test('a trigger is saved off, shows no secret, and answers Slack’s check meanwhile', async () => {
  const webhook = { scheme: 'slack', secret: SECRET } as const;
  const saved = await ada().run(setTrigger, { id: 'chat', agent: 'novice', webhook });
  expect(saved).toMatchObject({
    enabled: false,
    webhook: { url: `${world.toolgate.url}/v1/hooks/acme/chat` },
  });
  await ada().run(setTrigger, {
    id: 'chat',
    agent: 'novice',
    name: 'Chat',
    webhook: { scheme: 'slack' },
  });
  const check = '{"type":"url_verification","challenge":"abc"}';
  expect((await post('chat', check, SENDERS.slack(check))).body).toEqual({ challenge: 'abc' });
  await post('chat', '{}', SENDERS.slack('{}'));
  expect(await outcomesOf('chat')).toEqual(['off']);
  const seen = [saved, await ada().run(listAudit, {}), world.toolgate.logs()];
  expect(JSON.stringify(seen)).not.toContain(SECRET.slice(6));
});

test('a review tells what each tool would do, and an edit voids it', async () => {
  const steps = [echo('read'), save('write', 'x'), { id: 'other', tool: 'notes__absent' }];
  await workflowOn({ id: 'mixed', agent: 'proven', steps });
  await triggerOn('mixed', { agent: 'novice', workflow: 'mixed' });
  const { tools, version } = await ada().run(reviewTrigger, { id: 'mixed' });
  expect(tools.map(({ verdict }) => verdict)).toEqual(['run', 'wait', 'refuse']);

  const edited = { id: 'mixed', agent: 'proven', steps: [save('write', 'y')] };
  expect(await ada().run(setWorkflow, edited)).toMatchObject({ enabled: false });
  await expect(ada().run(startWorkflow, { id: 'mixed' })).rejects.toMatchObject(
    refusal('conflict'),
  );
  await workflowOn(edited);
  expect(await ada().run(getTrigger, { id: 'mixed' })).toMatchObject({ enabled: false });
  await expect(ada().run(enableTrigger, { id: 'mixed', version })).rejects.toMatchObject(
    refusal('conflict'),
  );
});

test('an agent drafts, only its person switches on, and only she sees the run’s data', async () => {
  const draft = {
    id: 'hers',
    steps: [save('write', { $cel: 'input.text' }), echo('after', { text: 'old' })],
  };
  const call = { name: 'core_workflow_draft', arguments: draft };
  const drafted = await world.toolgate.fetch('/mcp', {
    token: secretOf('aide'),
    headers: { accept: 'application/json, text/event-stream' },
    body: { jsonrpc: '2.0', id: 1, method: 'tools/call', params: call },
  });
  expect(drafted.text).toContain('Ask cleo to review it');
  const cleo = world.as('cleo');
  const { version } = await cleo.run(reviewWorkflow, { id: 'hers' });
  const enable = (who: string) => world.as(who).run(enableWorkflow, { id: 'hers', version });
  await expect(enable('aide')).rejects.toMatchObject(refusal('forbidden'));
  await expect(enable('dan')).rejects.toMatchObject(refusal('not_found'));
  await enable('cleo');
  await expect(world.as('aide').run(draftWorkflow, draft)).rejects.toMatchObject(
    refusal('conflict'),
  );

  const { id } = await cleo.run(startWorkflow, { id: 'hers', input: { text: 'private' } });
  const waiting = await runThat('awaiting_approval', { workflow: 'hers' }, 'cleo');
  await cleo.run(setWorkflow, {
    id: 'hers',
    agent: 'aide',
    steps: [echo('after', { text: 'new' })],
  });
  await world.toolgate.fetch(`/v1/approvals/${waiting.steps[0]?.approval_id}/approve`, {
    token: secretOf('cleo'),
    body: {},
  });
  expect(await runThat('succeeded', { workflow: 'hers' }, 'cleo')).toMatchObject({
    input: { text: 'private' },
    steps: [
      { details: { arguments: { text: 'private' } } },
      { details: { arguments: { text: 'old' } } },
    ],
  });
  expect(JSON.stringify(await ada().run(getWorkflowRun, { id }))).not.toContain('private');
  await expect(world.as('dan').run(getWorkflowRun, { id })).rejects.toMatchObject(
    refusal('not_found'),
  );
});

test('a person’s block stops a run that is made for her', async () => {
  await world.as('cleo').run(setPersonalMode, { tool: 'notes__get_slow', mode: 'blocked' });
  const steps = [{ id: 'slow', tool: 'notes__get_slow', arguments: { ms: 0 } }, echo('after')];
  await workflowOn({ id: 'barred', agent: 'proven', steps });
  await triggerOn('barred', { agent: 'aide', workflow: 'barred' });
  await post('barred', '{}');
  expect(await runThat('failed', { trigger: 'barred' })).toMatchObject({
    error: { code: 'blocked' },
    steps: [{ status: 'refused' }, { status: 'not_reached' }],
  });
});

test('alike runs have a proposal each, and cancelling one withdraws its own', async () => {
  await workflowOn({ id: 'twin', agent: 'novice', steps: [save('write', 'twin')] });
  const { id } = await ada().run(startWorkflow, { id: 'twin' });
  await ada().run(startWorkflow, { id: 'twin' });
  const waiting = async () =>
    (await ada().run(listWorkflowRuns, { workflow: 'twin', status: 'awaiting_approval' })).items;
  await waitFor(async () => (await waiting()).length === 2);
  await ada().run(cancelWorkflowRun, { id });
  expect((await runThat('cancelled', { workflow: 'twin' })).id).toBe(id);
  const pending = await ada().run(listApprovals, { status: 'pending' });
  expect(pending.items.map((item) => item.id)).toEqual([
    (await waiting())[0]?.steps[0]?.approval_id,
  ]);
});

test('a trigger that passes its limit is switched off', async () => {
  await workflowOn({ id: 'loop', agent: 'proven', steps: [echo('read')] });
  await triggerOn('loop', { workflow: 'loop', max_runs_per_hour: 3 });
  await Promise.all([1, 2, 3, 4, 5, 6].map((n) => post('loop', `{"n":${n}}`)));
  await waitFor(async () => !(await outcomesOf('loop')).includes('queued'));
  expect((await ada().run(listWorkflowRuns, { trigger: 'loop' })).items).toHaveLength(3);
  expect(await ada().run(getTrigger, { id: 'loop' })).toMatchObject({
    enabled: false,
    off_because: expect.stringContaining('3 runs'),
  });
  expect((await ada().run(listAudit, { action: 'trigger.over_limit' })).items).toHaveLength(1);
});

describe('events that started nothing', () => {
  const startKept = (id: string) => ada().run(startKeptEvents, { id });
  const switchOn = async (id: string) => {
    const { version } = await ada().run(reviewTrigger, { id });
    await ada().run(enableTrigger, { id, version });
  };
  const settled = (id: string) => waitFor(async () => !(await outcomesOf(id)).includes('queued'));

  test('are kept past the limit and while it is off, and each runs once when asked', async () => {
    const steps = [echo('read', { text: { $cel: 'input.text' } })];
    await workflowOn({ id: 'rush', agent: 'proven', steps });
    await triggerOn('rush', { workflow: 'rush', max_runs_per_hour: 1, filter: 'input.text != ""' });
    const texts = ['rush 1', 'rush 2', 'rush 3', 'rush 4'];
    for (const text of [...texts, '']) {
      await post('rush', JSON.stringify({ text }));
      await settled('rush');
    }
    expect(await outcomesOf('rush')).toEqual(['started', 'over_limit', 'off', 'off', 'off']);
    await expect(startKept('rush')).rejects.toThrow('is off');

    await switchOn('rush');
    const answers = await Promise.all([startKept('rush'), startKept('rush')]);
    expect(answers[0].queued + answers[1].queued).toBe(3);
    await waitFor(() => texts.every((text) => world.timesSent(text) > 0));
    await settled('rush');
    expect(await startKept('rush')).toEqual({ queued: 0 });
    expect(texts.map(world.timesSent)).toEqual([1, 1, 1, 1]);
    expect((await ada().run(getTrigger, { id: 'rush' })).enabled).toBe(true);
  });

  test('are refused, and not dropped, once a trigger has kept a thousand', async () => {
    const webhook = { scheme: 'github', secret: SECRET } as const;
    await ada().run(setTrigger, { id: 'full', agent: 'proven', webhook });
    for (let round = 0; round < 20; round += 1) {
      const bodies = Array.from({ length: 50 }, (_, n) => JSON.stringify({ round, n }));
      const replies = await Promise.all(bodies.map((body) => post('full', body)));
      expect(new Set(replies.map(({ status }) => status))).toEqual(new Set([200]));
    }
    expect((await post('full', '{}')).status).toBe(503);

    await triggerOn('full', { filter: 'input.round == 0 && input.n == 0', workflow: 'rush' });
    expect(await startKept('full')).toEqual({ queued: 1 });
  });

  test('tell a runtime when they came, and not when they were started', async () => {
    const webhook = { scheme: 'github', secret: SECRET } as const;
    await ada().run(setTrigger, { id: 'stale', agent: 'proven', webhook });
    await post('stale', '{}');
    const [kept] = (await ada().run(listTriggerEvents, { id: 'stale' })).items;
    await switchOn('stale');
    const events: OutsideEvent[] = [];
    const subscription = world.as('proven').subscribe({ onEvent: (event) => events.push(event) });
    await subscription.ready;
    await startKept('stale');
    await runThat('succeeded', { trigger: 'stale' }).finally(() => subscription.close());
    expect(events).toMatchObject([{ id: kept.id, received_at: kept.received_at }]);
  });

  test('are not handed to another agent than the one that they came for', async () => {
    const webhook = { scheme: 'github', secret: SECRET } as const;
    await ada().run(setTrigger, { id: 'private', agent: 'aide', webhook });
    await post('private', '{"for":"cleo"}');
    const kept = async () => (await ada().run(listTriggerEvents, { id: 'private' })).items;
    expect(await kept()).toMatchObject([{ outcome: 'off', can_start: true }]);
    await triggerOn('private', { agent: 'novice' });
    expect(await startKept('private')).toEqual({ queued: 0 });
    expect(await kept()).toMatchObject([{ outcome: 'off', can_start: false }]);
  });
});

test('an event waits for the agent’s runtime, which gets it labelled', async () => {
  await triggerOn('inbox', { agent: 'aide' });
  await post('inbox', '{"n":1}');
  await waitFor(
    async () => (await ada().run(listWorkflowRuns, { trigger: 'inbox' })).items[0]?.error,
  );
  const events: OutsideEvent[] = [];
  const subscription = world.as('aide').subscribe({ onEvent: (event) => events.push(event) });
  await waitFor(() => events.length).finally(() => subscription.close());
  expect(events).toMatchObject([
    {
      notice: expect.stringContaining('from outside'),
      data: { type: 'issues', payload: { n: 1 } },
    },
  ]);
  await runThat('succeeded', { trigger: 'inbox' });
});

test('a person’s event goes to a key that an admin made only once she allows it', async () => {
  const { id: key, secret } = await world.as('ben').run(createKey, { id: 'aide' });
  const events: OutsideEvent[] = [];
  const subscription = world.toolgate
    .as(secret)
    .subscribe({ onEvent: (event) => events.push(event) });
  try {
    await subscription.ready;
    await triggerOn('mail', { agent: 'aide' });
    await post('mail', '{"n":1}');
    await waitFor(async () => {
      const [run] = (await ada().run(listWorkflowRuns, { trigger: 'mail' })).items;
      return run?.error?.why.includes('cleo, who has not allowed');
    });
    expect(events).toEqual([]);

    await world.as('cleo').run(giveConsent, { agent: 'aide', key });
    await waitFor(() => events.length);
    expect(events[0]).not.toHaveProperty('person');
  } finally {
    await subscription.close();
  }
});

test('a newcomer with a removed person’s id has none of her runs, and they do not go on', async () => {
  const addEve = async () => world.toolgate.as(await addPerson(ada(), { id: 'eve' }));
  const earlier = await addEve();
  await ada().run(createAgent, { id: 'eves', acts_for: ['eve'] });
  await triggerOn('eves', { agent: 'eves' });
  await post('eves', '{}');
  const { id } = await waitFor(async () => (await earlier.run(listWorkflowRuns, {})).items[0]);

  await ada().run(removePerson, { id: 'eve' });
  const later = await addEve();
  expect((await later.run(listWorkflowRuns, {})).items).toEqual([]);
  await expect(later.run(cancelWorkflowRun, { id })).rejects.toMatchObject(refusal('not_found'));
  expect((await runThat('cancelled', { trigger: 'eves' })).id).toBe(id);
});

test('the API refuses a runtime’s address on a private network', async () => {
  const deliver_to = { url: world.server.url, secret: SECRET };
  await expect(triggerOn('inward', { deliver_to })).rejects.toMatchObject(
    refusal('invalid_request'),
  );
});

test('the file’s trigger is on, signs and retries its deliveries, and stays off once switched off', async () => {
  const received: { headers: IncomingHttpHeaders; body: string }[] = [];
  const runtime = createServer(async (request, response) => {
    received.push({ headers: request.headers, body: await text(request) });
    response.writeHead(received.length === 1 ? 500 : 204).end();
  }).listen(0, '127.0.0.1');
  await waitFor(() => runtime.listening);
  const deliver_to = {
    url: `http://127.0.0.1:${(runtime.address() as AddressInfo).port}`,
    secret: SECRET,
  };
  const triggers = [
    {
      id: 'filed',
      agent: 'proven',
      webhook: { scheme: 'github' as const, secret: SECRET },
      deliver_to,
    },
  ];
  const apply = (changed: Partial<ConfigInput>) =>
    world.toolgate
      .as(world.toolgate.operatorKey)
      .run(applyConfig, { config: { ...withSecrets(world.config), ...changed } });
  try {
    await apply({ triggers });
    await post('filed', '{"n":1}');
    await runThat('succeeded', { trigger: 'filed' });
  } finally {
    runtime.close();
  }
  const opened = received.map(({ body, headers }) =>
    new Webhook(SECRET).verify(body, headers as Record<string, string>),
  );
  expect(opened).toEqual([opened[1], expect.objectContaining({ type: 'trigger.event' })]);

  await ada().run(disableTrigger, { id: 'filed' });
  expect(await apply({ triggers })).toMatchObject({ changes: 0 });
  await apply({});
  await expect(ada().run(getTrigger, { id: 'filed' })).rejects.toMatchObject(refusal('not_found'));
});

test('a signing secret outlasts a change of the master key', async () => {
  await triggerOn('lasting', {});
  const { env } = world.toolgate;
  Object.assign(env, {
    TOOLGATE_PREVIOUS_MASTER_KEY: env.TOOLGATE_MASTER_KEY,
    TOOLGATE_MASTER_KEY: secretOf('new'),
  });
  await world.toolgate.restart();
  delete env.TOOLGATE_PREVIOUS_MASTER_KEY;
  await world.toolgate.restart();
  // Left undelivered, the event would reach the runtime of a later test.
  const runtime = world.as('proven').subscribe({ onEvent: () => undefined });
  try {
    await runtime.ready;
    expect((await post('lasting', '{}')).body).toMatchObject({ duplicate: false });
    await runThat('succeeded', { trigger: 'lasting' });
  } finally {
    runtime.close();
  }
});

test('an event that goes to a runtime whose network is gone reaches another', async () => {
  const sockets = [];
  const relay = createTcpServer((socket) => {
    const gateway = connect(Number(new URL(world.toolgate.url).port), '127.0.0.1');
    sockets.push(socket, gateway);
    socket.pipe(gateway).pipe(socket);
  });
  await once(relay.listen(0, '127.0.0.1'), 'listening');
  const relayUrl = `http://127.0.0.1:${(relay.address() as AddressInfo).port}`;
  const events: OutsideEvent[] = [];
  const listener = { onEvent: (event: OutsideEvent) => events.push(event) };
  const cutOff = world.as('proven', relayUrl).subscribe(listener);
  await cutOff.ready;
  const live = world.as('proven').subscribe(listener);
  try {
    await live.ready;
    for (const socket of sockets) socket.unpipe();
    await triggerOn('asleep', {});
    await post('asleep', '{"n":1}');
    await runThat('succeeded', { trigger: 'asleep' });
    expect(events).toMatchObject([{ trigger: 'asleep' }]);
  } finally {
    for (const subscription of [cutOff, live]) subscription.close();
    for (const socket of sockets) socket.destroy();
    relay.close();
  }
});

test('a subscription that only follows calls takes no events away', async () => {
  const events: OutsideEvent[] = [];
  const ofCalls = world.as('proven').subscribe({ onCall: () => undefined });
  await ofCalls.ready;
  const ofEvents = world.as('proven').subscribe({ onEvent: (event) => events.push(event) });
  try {
    await ofEvents.ready;
    await triggerOn('wanted', {});
    await post('wanted', '{"n":1}');
    await runThat('succeeded', { trigger: 'wanted' });
    expect(events).toMatchObject([{ trigger: 'wanted' }]);
  } finally {
    for (const subscription of [ofCalls, ofEvents]) subscription.close();
  }
});
