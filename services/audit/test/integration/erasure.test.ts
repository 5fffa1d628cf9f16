import { createHmac } from 'node:crypto';
import { approve, decline } from '@toolgate/contracts/approval';
import { hasEnded } from '@toolgate/contracts/calls';
import type { ConfigInput } from '@toolgate/contracts/config';
import { getCall } from '@toolgate/contracts/gateway';
import { DAY_MS } from '@toolgate/contracts/primitives';
import {
  MONID_KEY,
  openBackstage,
  roomyConnection,
  secretOf,
  startHttpToolServer,
  startMonid,
  startToolgate,
  usd,
  waitFor,
} from '@toolgate/testing';

const HOOK_SECRET = 'the secret that signs each event';
let toolgate, server, monid, backstage;
const as = (id: string) => toolgate.as(secretOf(id));
const ada = () => as('ada');
const collection = (name: string) => backstage.database.collection(name);

beforeAll(async () => {
  server = await startHttpToolServer({ generation: 'modern' });
  const paid = { provider: 'acme', endpoint: '/search' };
  monid = await startMonid([
    {
      ...paid,
      price: { type: 'PER_CALL', amount: usd(0.001) },
      input: { body: { type: 'object' } },
      run: () => ({ micros: 1000, output: { hits: 1 } }),
    },
  ]);
  const text = { $cel: 'input.text' };
  const save = { id: 'save', tool: 'notes__save_note', arguments: { text } };
  const look = { id: 'look', tool: 'notes__get_echo', arguments: { text } };
  const wait = { ...save, arguments: { text: { $cel: 'string(size(input.text))' } } };
  const copy = { ...look, id: 'copy', when: 'has(steps.look.data)', arguments: {} };
  const config: ConfigInput = {
    workspace: { id: 'acme' },
    people: [{ id: 'ada', role: 'owner' }],
    agents: [{ id: 'novice' }],
    connections: [roomyConnection('notes', { url: server.url })],
    workflows: [
      { id: 'save', agent: 'novice', steps: [save] },
      { id: 'copy', agent: 'novice', steps: [look, copy] },
      { id: 'look-first', agent: 'novice', steps: [look, wait] },
    ],
    triggers: [
      {
        id: 'hook',
        agent: 'novice',
        workflow: 'save',
        webhook: { scheme: 'github', secret: HOOK_SECRET },
      },
    ],
    notifications: [{ id: 'ops', kind: 'slack', url: `${server.url}/nobody` }],
    monid: {
      api_key: MONID_KEY,
      base_url: monid.url,
      opening_credits_usd: 1,
      endpoints: [{ id: 'search', ...paid, agents: ['novice'], read_only: true }],
    },
  };
  toolgate = await startToolgate({ config });
  backstage = await openBackstage(toolgate.env);
});

afterAll(async () => {
  await backstage.close();
  await Promise.all([toolgate.stop(), server.stop(), monid.close()]);
});

async function ended(id: string): Promise<string> {
  await waitFor(async () => hasEnded((await as('novice').run(getCall, { id, wait: 5 })).status));
  return id;
}

function runThat(id: string, status: string) {
  return waitFor(async () => {
    const run = await ada().run('workflows.runs.get', { id });
    return run.status === status && run;
  });
}

async function approveItsStep(runId: string): Promise<string> {
  const step = (await runThat(runId, 'awaiting_approval')).steps.at(-1);
  await ada().run(approve, { id: step.approval_id });
  await runThat(runId, 'succeeded');
  return step.call_id;
}

/** Each puts `text` wherever its kind of call can hold it, and answers with the ended call's id. */
const CALLS: Record<string, (text: string) => Promise<string>> = {
  async 'edited, joined and approved with a reason'(text) {
    const call = await as('novice').call('notes__save_note', { text });
    await as('novice').call('notes__save_note', { text });
    const edit = { arguments: { text: `${text} edited` }, reason: text };
    await ada().run(approve, { id: call.approval.id, ...edit });
    await ended(call.id);
    await ada().run('activity.flag', { id: call.id });
    return call.id;
  },

  async 'declined with a reason'(text) {
    const call = await as('novice').call('notes__save_note', { text });
    await ada().run(decline, { id: call.approval.id, reason: text });
    return ended(call.id);
  },

  async 'refused after its approval, in words that quote it'(text) {
    const call = await as('novice').call('notes__save_note', {
      text: 'x',
      [text]: 'a@example.com',
    });
    await ada().run('connections.policy.update', { id: 'notes', allow_personal_data: false });
    await ada().run(approve, { id: call.approval.id });
    await ended(call.id);
    await ada().run('connections.policy.update', {
      id: 'notes',
      allow_personal_data: true,
      confirm_terms: true,
    });
    return call.id;
  },

  async 'of a run that a person started'(text) {
    return approveItsStep((await ada().run('workflows.start', { id: 'save', input: { text } })).id);
  },

  async 'of a run that an event started'(text) {
    const body = JSON.stringify({ text });
    const signature = createHmac('sha256', HOOK_SECRET).update(body).digest('hex');
    const headers = { 'x-github-event': 'issues', 'x-hub-signature-256': `sha256=${signature}` };
    const reply = await toolgate.fetch('/v1/hooks/acme/hook', { body, headers });
    const runId = JSON.parse(reply.text).id.replace('evt_', 'wfr_');
    await waitFor(() => collection('trigger_runs').findOne({ _id: runId }));
    return approveItsStep(runId);
  },

  async 'that was paid for'(text) {
    return ended((await as('novice').call('monid__search', { body: { text } })).id);
  },
};

async function collectionsHolding(text: string): Promise<string[]> {
  const holding = [];
  for (const { name } of await backstage.database.listCollections().toArray()) {
    const documents = await collection(name).find({}, { raw: true }).toArray();
    if (documents.some((bson: Buffer) => bson.includes(text))) holding.push(name);
  }
  return holding;
}

async function routesShowing(text: string, callId: string): Promise<string[]> {
  const { approval_id, started_by } = await ada().run('activity.get', { id: callId });
  const routes = [
    ...['activity', `activity/${callId}`, 'approvals', 'audit', 'workflow-runs'],
    ...['triggers/hook/events', 'activity/export.jsonl', 'activity/export.csv'],
    ...['audit/export.jsonl', 'audit/export.csv'],
    ...(approval_id ? [`approvals/${approval_id}`] : []),
    ...(started_by ? [`workflow-runs/${started_by.run}`] : []),
  ].map((route) => ['ada', route]);
  const showing = [];
  for (const [who, route] of [...routes, ['novice', `calls/${callId}`], ['novice', 'runs']]) {
    const reply = await toolgate.fetch(`/v1/${route}`, { token: secretOf(who) });
    expect([route, reply.status]).toEqual([route, 200]);
    if (reply.text.includes(text)) showing.push(route);
  }
  return showing;
}

const markerFor = (test: string, kind: string) =>
  `${test}_${Object.keys(CALLS).indexOf(kind)}_mark`;

async function oneOfEach(test: string): Promise<string[]> {
  const ids = [];
  for (const [kind, make] of Object.entries(CALLS)) ids.push(await make(markerFor(test, kind)));
  return ids;
}

test.each(Object.keys(CALLS))('erasing a call %s leaves nothing of it', async (kind) => {
  const text = markerFor('erased', kind);
  const id = await CALLS[kind](text);
  expect(await routesShowing(text, id)).not.toEqual([]);

  await ada().run('activity.erase', { id });
  expect(await collectionsHolding(text)).toEqual([]);
  expect(await routesShowing(text, id)).toEqual([]);
  expect(await ada().run('audit.verify', {})).toMatchObject({ valid: true });
});

test('a run that is still open shows its input no more, goes on, and drops it at its end', async () => {
  const text = 'open_run_mark';
  const { id } = await ada().run('workflows.start', { id: 'look-first', input: { text } });
  const { call_id } = (await runThat(id, 'awaiting_approval')).steps[0];
  await ada().run('activity.erase', { id: call_id });
  expect(await routesShowing(text, call_id)).toEqual([]);

  await approveItsStep(id);
  expect(await collectionsHolding(text)).toEqual([]);
});

test('a run fails, and skips nothing, if a result that it has yet to read was erased', async () => {
  const { id } = await ada().run('workflows.start', { id: 'copy', input: { text: 'unread' } });
  await ada().run('activity.erase', { id: (await runThat(id, 'succeeded')).steps[0].call_id });
  // As it was stored when its first call had only been placed.
  const unread = { status: 'running', 'steps.0.status': 'running', not_before: 0 };
  await collection('trigger_runs').updateOne({ _id: id }, { $set: unread });
  expect((await runThat(id, 'failed')).error.why).toContain('erased before the later steps');
});

test('an upgrade finishes the erasures of an earlier release, whose entries still verify', async () => {
  const ids = await oneOfEach('released');
  // That release's entry, without any of what it did erase.
  for (const target of ids) {
    const actor = { kind: 'person', id: 'ada' };
    const note = { id: `note_${target}`, workspace: 'acme', at: Date.now(), actor, target };
    await backstage.bus.calls.publish({ event: { type: 'noted', action: 'call.erased', ...note } });
  }
  await ada().run('audit.checkpoint', {});
  // And what it left of a refusal, and of a proposal whose arguments had expired.
  const refusal = { verdict: 'refuse', error: { code: 'blocked', why: 'released_refusal' } };
  await collection('policy_approved_decisions').insertOne({
    json: JSON.stringify(refusal),
    _id: 'call_old',
  });
  const expired = { 'answer.reason': 'released_reason', delete_at: new Date(Date.now() + DAY_MS) };
  const call_id = await CALLS['declined with a reason']('long ago');
  await collection('approval_proposals').updateOne({ 'call.id': call_id }, { $set: expired });
  for (const service of ['audit', 'approval', 'policy']) {
    await collection(`${service}_facts`).updateOne({ _id: 'format' }, { $set: { value: 1 } });
  }
  await toolgate.restart();

  await waitFor(async () => (await collectionsHolding('released_')).length === 0);
  expect(await ada().run('audit.verify', {})).toMatchObject({ valid: true });
});

test('retention leaves no more than erasure does', async () => {
  await oneOfEach('expired');
  await ada().run('retention.set', { arguments_days: 2 });
  await waitFor(async () => !(await collection('approval_proposals').findOne({ ended_at: null })));
  await toolgate.kill('toolgate', { signal: 'SIGTERM' });
  for (const [name, time] of [
    ['audit_bodies', 'kept_at'],
    ['audit_calls', 'ended_at'],
    ['approval_proposals', 'ended_at'],
    ['trigger_runs', 'ended_at'],
    ['billing_reservations', 'at'],
  ]) {
    const earlier = [{ $set: { [time]: { $subtract: [`$${time}`, 3 * DAY_MS] } } }];
    await collection(name).updateMany({ [time]: { $exists: true } }, earlier);
  }
  await toolgate.restart();

  await waitFor(async () => (await collectionsHolding('expired_')).length === 0);
  expect(await ada().run('audit.verify', {})).toMatchObject({ valid: true });
});
