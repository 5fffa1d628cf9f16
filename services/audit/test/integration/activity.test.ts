import { approve } from '@toolgate/contracts/approval';
import {
  getActivity,
  listActivity,
  listAudit,
  summarizeActivity,
  verifyAudit,
} from '@toolgate/contracts/audit';
import { getCall } from '@toolgate/contracts/gateway';
import {
  openBackstage,
  roomyConnection,
  scriptedCommand,
  startScriptedToolgate,
  waitFor,
} from '@toolgate/testing';

const NOT_FOUND = { problem: { code: 'not_found' } };
let world, backstage, as;

beforeAll(async () => {
  const tools = { get_echo: {}, save_note: { approvers: ['dan'] } };
  world = await startScriptedToolgate({
    // The workspace falls to the second partition, and one replica stands by.
    processes: { audit: 3 },
    env: { TOOLGATE_RECORD_PARTITIONS: '2' },
    connections: [
      roomyConnection('strict', scriptedCommand(), { allow_personal_data: false, tools }),
    ],
  });
  as = world.as;
  backstage = await openBackstage(world.toolgate.env);
  await waitFor(async () => (await as('proven').call('strict__get_echo')).status === 'succeeded');
});

afterAll(async () => {
  await backstage.close();
  await world.stop();
});

async function everyItem(operation, query) {
  const items = [];
  for (let cursor; cursor !== null;) {
    const page = await as('ada').run(operation, { ...query, cursor });
    items.push(...page.items);
    cursor = page.next_cursor;
  }
  return items;
}

/** What each person gets of a call: its arguments, just the activity, or nothing. */
async function sightOf({ id }) {
  const sight = async (person) => {
    const seen = await as(person)
      .run(getActivity, { id })
      .catch(({ problem }) => problem.code);
    return [person, seen.id ? (seen.details?.arguments.text ?? 'activity') : seen];
  };
  return Object.fromEntries(await Promise.all(['ada', 'ben', 'cleo', 'dan'].map(sight)));
}

test('activity lists run, approved and refused calls, newest first', async () => {
  const read = await as('aide').call('notes__get_echo');
  const write = await as('aide').call('notes__save_note', { text: 'listed' });
  const refused = await as('aide').call('notes__nothing');
  await as('cleo').run(approve, { id: write.approval.id });
  await world.ended('aide', write);

  const common = { agent: 'aide', person: 'cleo', door: 'rest', duration_ms: expect.any(Number) };
  expect(await everyItem(listActivity, { agent: 'aide', limit: 2 })).toMatchObject([
    {
      ...common,
      id: refused.id,
      decision: 'refuse',
      status: 'refused',
      error: { code: 'unknown_tool' },
    },
    { ...common, id: write.id, decision: 'wait', status: 'succeeded', answered_by: 'cleo' },
    { ...common, id: read.id, decision: 'run', status: 'succeeded', tool: 'notes__get_echo' },
  ]);
  expect((await as('cleo').run(listActivity, {})).items).toHaveLength(3);
  expect((await as('dan').run(listActivity, { person: 'cleo' })).items).toEqual([]);
});

describe('arguments and results are seen', () => {
  test('by owners and admins if the call was unattended, and by no other agent', async () => {
    const call = await as('proven').call('notes__get_echo', { text: 'seen' });
    expect(await sightOf(call)).toEqual({
      ada: 'seen',
      ben: 'seen',
      cleo: 'not_found',
      dan: 'not_found',
    });
    await expect(as('novice').run(getCall, { id: call.id })).rejects.toMatchObject(NOT_FOUND);
  });

  test('by the call’s person alone, not by owners', async () => {
    const call = await as('aide').call('notes__get_echo', { text: 'seen' });
    expect(await sightOf(call)).toEqual({
      ada: 'activity',
      ben: 'activity',
      cleo: 'seen',
      dan: 'not_found',
    });
  });

  test('by its approvers too', async () => {
    const call = await as('aide').call('strict__save_note', { text: 'seen' });
    expect(await sightOf(call)).toEqual({
      ada: 'activity',
      ben: 'activity',
      cleo: 'seen',
      dan: 'seen',
    });
  });

  test('not by a person whom the agent only claimed to act for', async () => {
    const call = await as('aide').call('notes__get_echo', { text: 'seen' }, { onBehalfOf: 'dan' });
    expect(await sightOf(call)).toMatchObject({ cleo: 'not_found', dan: 'not_found' });
  });

  test('in no list and no audit entry', async () => {
    await as('proven').call('notes__get_echo', { text: 'confidential' });
    const lists = [await everyItem(listActivity), await everyItem(listAudit)];
    expect(JSON.stringify(lists)).not.toContain('confidential');
  });
});

test('of refused personal data only the field is kept', async () => {
  const call = await as('proven').call('strict__get_echo', { to: 'someone@example.com' });
  const { details } = await as('ada').run(getActivity, { id: call.id });
  expect(details.error).toMatchObject({
    code: 'personal_data',
    fields: [expect.stringContaining('to')],
  });

  const pages = await backstage.database.collection('audit_bodies').find().toArray();
  expect(pages.length).toBeGreaterThan(0);
  expect(JSON.stringify(details) + pages.map(({ data }) => data.toString()).join()).not.toContain(
    'someone@',
  );
});

test('erasing bodies leaves the chain valid, and the call says that its result is gone', async () => {
  const { id } = await as('proven').call('notes__get_echo');
  expect(await as('proven').run(getCall, { id })).toHaveProperty('result');
  await backstage.database.collection('audit_bodies').deleteMany();

  expect(await as('proven').run(getCall, { id })).toMatchObject({
    status: 'succeeded',
    result_erased: true,
  });
  expect(await as('ada').run(verifyAudit, {})).toMatchObject({ valid: true });
});

test('with a writer killed under load, the spare replica keeps one chain with each call once', async () => {
  const { toolgate } = world;
  // With the second replica down, the other two are the writers.
  await toolgate.kill('audit', { replica: 1, signal: 'SIGTERM' });
  const before = await as('ada').run(summarizeActivity, {});
  await toolgate.startService('audit');

  const ids = [];
  let killed;
  async function keepCalling() {
    while (ids.length < 300) {
      ids.push((await as('proven').call('strict__get_echo')).id);
      if (ids.length === 150) killed = toolgate.kill('audit', { replica: 0 });
    }
  }
  await Promise.all(Array.from({ length: 10 }, keepCalling));
  await killed;

  const after = await waitFor(() => as('ada').run(summarizeActivity, {}));
  expect(after.by_status.succeeded - before.by_status.succeeded).toBe(ids.length);
  const entries = await everyItem(listAudit, { limit: 100 });
  const chained = entries.map(({ target }) => target).filter((target) => ids.includes(target));
  expect(chained.toSorted()).toEqual(ids.toSorted());
  expect(await as('ada').run(verifyAudit, {})).toMatchObject({
    valid: true,
    entries: entries.length,
  });
});
