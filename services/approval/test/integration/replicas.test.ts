import { newId } from '@toolgate/bus';
import {
  approve,
  getApproval,
  listApprovals,
  withdrawCall,
  type Approval,
} from '@toolgate/contracts/approval';
import type { Call, CallEvent, Decided } from '@toolgate/contracts/calls';
import { DAY_MS } from '@toolgate/contracts/primitives';
import { deleteWorkspace } from '@toolgate/contracts/workspace';
import {
  readSettings,
  startServices,
  type Running,
  type Service,
  type ServiceContext,
} from '@toolgate/service';
import { secretOf, waitFor } from '@toolgate/testing';
import mongoose from 'mongoose';
import type { Proposal } from '../../src/proposal/proposal';
import { MIGRATIONS } from '../../src/migrations';
import { NEEDS } from '../../src/needs';
import { ProposalStore } from '../../src/proposal/store';
import { openOffice, type Office } from './office';

const MAX_PENDING = 5;

let office: Office;
let probe: Running;
let context: ServiceContext;
let store: ProposalStore;
let database: mongoose.mongo.Db;
const events: CallEvent[] = [];

// The probe shares the service's database and bus, to set up what a crash would leave behind.
beforeAll(async () => {
  const agents = ['batch', 'twin', 'flood', 'again', 'crash'].map((id) => ({ id }));
  const workspace = { id: 'acme', approvals: { max_pending_per_agent: MAX_PENDING } };
  office = await openOffice({ processes: { approval: 2 }, config: { agents, workspace } });
  const start = async (opened: ServiceContext) => void (context = opened);
  const settings = readSettings({ ...office.toolgate.env, LOG_LEVEL: 'silent' });
  const service: Service = {
    name: 'approval',
    owns: [],
    reads: [],
    needs: NEEDS,
    migrations: MIGRATIONS,
    start,
  };
  probe = await startServices([service], settings);
  store = await ProposalStore.open(context.database);
  database = new mongoose.mongo.MongoClient(settings.mongodbUrl).db();
  const { last } = await context.bus.calls.head();
  context.onStop(
    await context.bus.calls.followAll(last, ({ readItems }) => {
      events.push(...readItems().map(({ event }) => event));
    }),
  );
});

afterAll(async () => {
  await database.client.close();
  await probe.stop();
  await office.close();
});

const boss = () => office.as('boss');
const stored = async (id: string) => (await store.get('acme', id)) as Proposal;
const eventsOf = (id: string) => events.filter((event) => 'call' in event && event.call.id === id);

const callAtOnce = (agent: string, texts: string[]) =>
  Promise.all(texts.map((text) => office.as(agent).call('notes__save_note', { text })));

async function pendingOf(agent: string) {
  const { items } = await boss().run(listApprovals, { status: 'pending' });
  return items.filter((approval) => approval.agent === agent);
}

describe('with two replicas', () => {
  test('forty identical calls at once make one proposal, which fifty approvals run once', async () => {
    const calls = await callAtOnce('twin', Array(40).fill('twins'));
    expect(new Set(calls.map(({ id }) => id)).size).toBe(1);
    const pending = await pendingOf('twin');
    expect(pending).toHaveLength(1);

    const answer = { token: secretOf('boss'), body: {} };
    const replies = await Promise.all(
      Array.from({ length: 50 }, () =>
        office.toolgate.fetch(`/v1/approvals/${pending[0]?.id}/approve`, answer),
      ),
    );
    expect(replies.map(({ status }) => status).sort()).toEqual([200, ...Array(49).fill(409)]);
    await office.outcome({ call: calls[0] as Call, agent: 'twin' });
    expect(office.runsOf('twins')).toBe(1);
  });

  test('an agent gets exactly its share of proposals, and can still retry or make room', async () => {
    const texts = Array.from({ length: 40 }, (_, index) => `flood ${index}`);
    const calls = await callAtOnce('flood', texts);
    const refused = calls.filter(({ error }) => error?.code === 'too_many_proposals');
    const pending = await pendingOf('flood');
    expect([pending.length, refused.length]).toEqual([MAX_PENDING, 40 - MAX_PENDING]);

    const { id, call_id, arguments: args = {} } = pending[0] as Approval;
    expect((await office.propose('flood', args)).id).toBe(id);
    await office.as('flood').run(withdrawCall, { id: call_id });
    await office.propose('flood', { text: 'room' });
  });

  test('a call that is delivered again gets the same answer, whatever happened since', async () => {
    const first = await office.propose('again', { text: 'redelivered' });
    const original = await waitFor(
      () => eventsOf(first.call.id).find(({ type }) => type === 'decided') as Decided,
    );
    const answersTo = (id: string) =>
      eventsOf(id).filter(({ type }) => ['proposed', 'joined', 'finished'].includes(type));

    async function deliver(id: string, text: string) {
      const before = answersTo(id).length;
      const call = { ...original.call, id };
      const event = { ...original, call, at: Date.now() };
      await context.bus.calls.publish({ event, body: JSON.stringify({ text }) });
      return waitFor(() => answersTo(id)[before]);
    }

    await waitFor(() => answersTo(first.call.id).length);
    const proposed = { type: 'proposed', approval: { id: first.id } };
    const joined = { type: 'joined', into: first.call.id };
    const refused = { type: 'finished', error: { code: 'too_many_proposals' } };
    const [retry, surplus] = [newId('call'), newId('call')];
    expect(await deliver(first.call.id, 'redelivered')).toMatchObject(proposed);
    expect(await deliver(retry, 'redelivered')).toMatchObject(joined);
    await callAtOnce('again', ['1', '2', '3', '4']);
    expect(await deliver(surplus, 'surplus')).toMatchObject(refused);

    await office.as('again').run(withdrawCall, { id: first.call.id });
    expect(await deliver(retry, 'redelivered')).toMatchObject(joined);
    expect(await deliver(surplus, 'surplus')).toMatchObject(refused);
    expect(await pendingOf('again')).toHaveLength(MAX_PENDING - 1);
  });

  test('the first end of a call stands', async () => {
    const proposal = await office.propose('batch', { text: 'ends twice' });
    await boss().run(approve, { id: proposal.id });
    const ended = await waitFor(async () => (await stored(proposal.id)).ended_at);
    await store.noteEnd('acme', proposal.id, 'outcome_unknown', ended + 1);
    expect(await stored(proposal.id)).toMatchObject({ call_status: 'succeeded', ended_at: ended });
  });

  test('a call that runs for long is no longer asked for once it is cleared', async () => {
    const { id } = await office.propose('batch', { text: 'long' }, 'notes__save_hang');
    await boss().run(approve, { id });
    await waitFor(async () => (await stored(id)).not_before === undefined);
    expect(await stored(id)).not.toHaveProperty('call_status');
    await waitFor(() => office.runsOf('long'));
    await office.as('batch').call('notes__get_crash');
  });

  test('arguments that were altered in the database are not sent', async () => {
    const proposal = await office.propose('batch', { text: 'honest' });
    await database
      .collection<{ _id: string }>('approval_arguments')
      .updateOne({ _id: `${proposal.id}/proposed` }, { $set: { json: '{"text":"altered"}' } });
    await boss().run(approve, { id: proposal.id });

    expect(await office.outcome(proposal)).toMatchObject({ error: { code: 'internal' } });
    expect(office.runsOf('altered') + office.runsOf('honest')).toBe(0);
  });
});

test('after kill -9, proposals still wait or lapse, and stored answers take effect', async () => {
  const waiting = await office.propose('crash', { text: 'waiting' });
  const approved = await office.propose('crash', { text: 'approved' });
  const declined = await office.propose('crash', { text: 'declined' });
  const overdue = await office.propose('crash', { text: 'overdue' });
  await office.toolgate.kill('approval');

  const now = Date.now();
  const answer = { answer: { by: 'boss', at: now }, relays: 0, not_before: now };
  await store.answer(await stored(approved.id), { status: 'approved', ...answer }, now);
  await store.answer(await stored(declined.id), { status: 'declined', ...answer }, now);
  await store.answer(await stored(overdue.id), { expires_at: now }, now);
  expect(await store.answer(await stored(overdue.id), { status: 'approved' }, now)).toBeNull();
  await office.toolgate.startService('approval');

  await boss().run(approve, { id: waiting.id });
  const ends = await Promise.all([waiting, approved, declined, overdue].map(office.outcome));
  expect(ends.map(({ status }) => status)).toEqual([
    'succeeded',
    'succeeded',
    'declined',
    'expired',
  ]);
  expect(['waiting', 'approved', 'declined', 'overdue'].map(office.runsOf)).toEqual([1, 1, 0, 0]);
  await waitFor(
    async () => (await store.proposals.countDocuments({ not_before: { $exists: true } })) === 0,
  );
});

test('arguments are erased 30 days after the end, and the proposal is kept for 90', async () => {
  const { id } = await office.propose('batch', { text: 'old' });
  const pending = await office.propose('batch', { text: 'still pending' });
  await boss().run(approve, { id, arguments: { text: 'older' } });
  const end = await waitFor(async () => (await stored(id)).ended_at);

  await store.eraseOldArguments(end + 30 * DAY_MS - 1);
  expect(await boss().run(getApproval, { id })).toHaveProperty('edited_arguments');
  await store.eraseOldArguments(end + 30 * DAY_MS);
  expect(JSON.stringify(await boss().run(getApproval, { id }))).not.toMatch(
    /"(edited_)?arguments"/,
  );
  expect((await stored(id)).delete_at?.getTime()).toBe(end + 90 * DAY_MS);
  expect(await boss().run(getApproval, { id: pending.id })).toHaveProperty('arguments');
});

test('deleting the workspace leaves nothing of its proposals', async () => {
  const collections = ['proposals', 'arguments', 'receipts', 'turns'];
  const counts = () =>
    Promise.all(
      collections.map((name) => database.collection(`approval_${name}`).countDocuments()),
    );
  expect(await counts()).not.toContain(0);
  await office.toolgate.as(office.toolgate.operatorKey).run(deleteWorkspace, { id: 'acme' });
  await waitFor(async () => (await counts()).every((count) => count === 0));
});
