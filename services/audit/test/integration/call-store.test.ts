import { DAY_MS } from '@toolgate/contracts/primitives';
import { startBareService, testServers } from '@toolgate/testing';
import fc from 'fast-check';
import { byId } from '../../src/calls/call-page';
import {
  callIdOf,
  callRecordId,
  firstIdAt,
  idRange,
  idsBetween,
} from '../../src/calls/call-record';
import { CallStore, layOut } from '../../src/calls/call-store';
import { NEEDS } from '../../src/needs';

const START = Date.UTC(2026, 0, 1);
const SPAN_MS = 5000;
const SEEDED = { seed: 17, numRuns: 60 };

const instant = fc.noBias(fc.integer({ min: START - 100, max: START + SPAN_MS }));
const oftenNone = (values) => fc.option(values, { nil: undefined, freq: 2 });
const agent = fc.constantFrom('scout', 'aide', 'clerk');
const person = oftenNone(fc.constantFrom('ada', 'cleo'));
const tool = fc.constantFrom('get', 'list', 'save');
const connection = fc.constantFrom('notes', 'mail');
const step = oftenNone(fc.constant({ workflow: 'look', run: 'run_1', step: '“é”' }));
const status = fc.constantFrom(...Array(8).fill('succeeded'), 'failed', 'running');

const call = fc.record({ agent, person, tool, connection, status, started_by: step, at: instant });

/** In no order of time, so that pages overlap. */
const CALLS = fc.sample(call, { seed: SEEDED.seed, numRuns: 1500 });

function recordsIn(workspace) {
  return CALLS.map(({ at, ...fields }, index) => ({
    _id: callRecordId(workspace, firstIdAt(at) + String(index).padStart(15, '0')),
    workspace,
    ...fields,
    decision: 'run',
    received_at: at,
    ended_at: fields.status === 'running' ? undefined : at + 5,
  }));
}

let servers, service, calls;
const transaction = (work) => service.context.database.transaction(work);

beforeAll(async () => {
  servers = await testServers();
  service = await startBareService(servers.env, { name: 'audit', needs: NEEDS });
  calls = await CallStore.open(service.context.database);
  const [paged, unpaged] = [recordsIn('paged'), recordsIn('plain')];
  await transaction(async (session) => {
    for (const [from, to] of [
      [0, 10],
      [10, 60],
      [60, 300],
      [300, 1500],
    ]) {
      await calls.add(await layOut(paged.slice(from, to)), session);
    }
    // As every earlier format stored them.
    await calls.add({ pages: [], documents: unpaged }, session);
    const ended = [...paged, ...unpaged].filter(({ ended_at }) => ended_at);
    await calls.countEnded(ended, session);
  });
});

afterAll(async () => {
  await service.stop();
  await servers.stop();
});

/** Asks the same of both workspaces, and gives the answer that they agree on. */
async function agreed(ask) {
  const answerIn = async (workspace) =>
    JSON.parse(JSON.stringify(await ask(workspace)).replaceAll(workspace, 'acme'));
  const [paged, unpaged] = await Promise.all(['paged', 'plain'].map(answerIn));
  expect(paged).toEqual(unpaged);
  return paged;
}

const IDS = recordsIn('acme').map(callIdOf);
const callId = fc.constantFrom(...IDS);
const time = instant.map((at) => new Date(at).toISOString());

test('most of the calls are in pages, and none of those is tiny', async () => {
  const pages = await service.context.database.storedAs('call_pages').find().toArray();
  expect(Math.min(...pages.map(({ count }) => count))).toBeGreaterThanOrEqual(8);
  expect(await calls.documents.countDocuments({ workspace: 'paged' })).toBeLessThan(500);
  expect(await agreed((workspace) => calls.count(idRange(workspace)))).toBe(CALLS.length);
  await agreed((workspace) => calls.highestId(workspace));
});

test('a list is the same with pages as without, whatever its filters and cursor', async () => {
  const filters = { agent, person, tool, connection, status, since: time, until: time };
  const query = fc.record(
    { ...filters, cursor: callId, limit: fc.integer({ min: 1, max: 300 }) },
    { requiredKeys: ['limit'] },
  );
  const fewer = fc.subarray([...Object.keys(filters), 'cursor'], { maxLength: 4 });
  const lists = fc.asyncProperty(query, fewer, async (all, fields) => {
    const some = Object.fromEntries([...fields, 'limit'].map((field) => [field, all[field]]));
    await agreed((workspace) => calls.list(workspace, some));
  });
  await fc.assert(lists, SEEDED);
});

test('so are a span’s calls, their count and an agent’s tools', async () => {
  const length = fc.oneof(fc.nat(20), fc.noBias(fc.nat(SPAN_MS)));
  const limit = fc.integer({ min: 1, max: 200 });
  const spans = fc.asyncProperty(instant, length, agent, limit, async (from, ms, whose, most) => {
    await agreed(async (workspace) => {
      const range = idsBetween(workspace, from, from + ms);
      return [
        await calls.oldest(range, most),
        await calls.oldest(range, 1, whose),
        await calls.count(range),
        (await calls.toolsOf(whose, range)).sort(),
      ];
    });
  });
  await fc.assert(spans, { ...SEEDED, numRuns: 30 });
});

test('an agent’s first call is found without reading the pages of others', async () => {
  const [model] = recordsIn('busy').filter(({ status }) => status === 'succeeded');
  const records = Array.from({ length: 800 }, (_, index) => ({
    ...model,
    _id: callRecordId('busy', firstIdAt(START + Math.floor(index / 8) * SPAN_MS) + index),
    agent: index < 8 ? 'retired' : 'scout',
  }));
  await transaction(async (session) => calls.add(await layOut(records), session));

  const { db } = calls.documents;
  await db.command({ profile: 2 });
  const found = await calls.oldest(idRange('busy'), 1, 'retired');
  await db.command({ profile: 0 });
  const queries = await db
    .collection('system.profile')
    .find({ ns: /call_pages$/ })
    .toArray();
  expect(found).toEqual([records[0]]);
  expect(Math.max(...queries.map(({ docsExamined = 0 }) => docsExamined))).toBe(1);
});

test('a call is found by its id, and can be changed without its neighbours', async () => {
  const flagged = { by: 'ada', at: '2026-01-02T00:00:00.000Z' };
  const chosen = fc.sample(callId, { ...SEEDED, numRuns: 10 });
  const all = await agreed(async (workspace) => {
    for (const id of chosen) {
      const record = await calls.get(callRecordId(workspace, id));
      await transaction((session) => calls.replace([{ ...record, flagged }], session));
    }
    const ids = [...IDS, 'call_none'].map((id) => callRecordId(workspace, id));
    return (await calls.getMany(ids)).sort(byId);
  });
  expect(all).toHaveLength(CALLS.length);
  expect(new Set(all.filter((record) => record.flagged).map(callIdOf))).toEqual(new Set(chosen));
});

test('retention takes no call early, and in the end leaves only the open ones', async () => {
  const middle = START + SPAN_MS / 2;
  await agreed(async (workspace) => {
    await calls.removeEndedBefore(workspace, middle);
    return calls.count(idsBetween(workspace, middle));
  });
  const counts = await agreed(async (workspace) => {
    await calls.removeEndedBefore(workspace, START + DAY_MS);
    const byStatus = Object.fromEntries(await calls.countByStatus(workspace));
    return { ...byStatus, left: await calls.count(idRange(workspace)) };
  });
  const open = CALLS.filter((each) => each.status === 'running').length;
  expect(counts).toMatchObject({ succeeded: 0, failed: 0, running: open, left: open });
});
