import { join } from 'node:path';
import type { ConfigInput } from '@toolgate/contracts/config';
import {
  MONID_KEY,
  openBackstage,
  roomyConnection,
  secretOf,
  startHttpToolServer,
  startMonid,
  startToolgate,
  temporaryDirectory,
  usd,
  waitFor,
} from '@toolgate/testing';
import { FRAME, frameOf, writeArchive } from '../../src/backup/archive';
import { stopEverything, toolgate as command } from './command';

let toolgate, server, monid;
const folder = temporaryDirectory();
const as = (id) => toolgate.as(secretOf(id));
const run = (...args) => command(args, { cwd: folder, env: toolgate.env });
const sent = () => server.calls.map((call) => call.arguments.text).sort();
const calls = async (status) => (await as('ada').run('activity.list', { status })).items;

beforeAll(async () => {
  const paid = { provider: 'acme', endpoint: '/slow' };
  const price = { type: 'PER_CALL', amount: usd(0.001) };
  server = await startHttpToolServer({ generation: 'modern' });
  monid = await startMonid([
    { ...paid, price, isPolled: true, run: () => ({ status: 'RUNNING' }) },
  ]);
  const steps = [
    { id: 'first', tool: 'notes__save_hang', arguments: { text: 'first step' } },
    { id: 'second', tool: 'notes__save_note', arguments: { text: 'second step' } },
  ];
  const config: ConfigInput = {
    workspace: { id: 'acme' },
    people: [
      { id: 'ada', role: 'owner' },
      { id: 'ben', role: 'admin' },
    ],
    agents: [{ id: 'proven', level: 4 }],
    connections: [roomyConnection('notes', { url: server.url })],
    workflows: [{ id: 'flow', agent: 'proven', steps }],
    monid: {
      api_key: MONID_KEY,
      base_url: monid.url,
      opening_credits_usd: 1,
      endpoints: [{ id: 'slow', ...paid, agents: ['proven'], read_only: true }],
    },
  };
  toolgate = await startToolgate({ config, env: { TOOLGATE_DRAIN_SECONDS: '1' } });
});

afterAll(async () => {
  await stopEverything();
  await Promise.all([toolgate?.stop(), server.stop(), monid.close()]);
});

test('only owners set retention, within its bounds, and what is left out stays as it is', async () => {
  const set = (retention, person = 'ada') => as(person).run('retention.set', retention);
  const get = () => as('ben').run('retention.get', {});
  const chosen = { activity_days: 365, arguments_days: 7 };
  expect(await get()).toEqual({ arguments_days: 30 });
  expect(await set(chosen)).toEqual(chosen);

  await expect(set({}, 'ben')).rejects.toMatchObject({ problem: { code: 'forbidden' } });
  await expect(set({ activity_days: 34 })).rejects.toThrow('activity_days');
  await expect(set({ arguments_days: 1 })).rejects.toThrow('arguments_days');
  expect(await get()).toEqual(chosen);

  await set({ activity_days: 35 });
  expect(await get()).toEqual({ activity_days: 35, arguments_days: 7 });
  expect(await set({ activity_days: null, arguments_days: null })).toEqual({ arguments_days: 30 });
  await set({ activity_days: 35 });
  const { items } = await as('ada').run('audit.list', { action: 'retention' });
  expect(items.map(({ actor }) => actor.id)).toEqual(['ada', 'ada', 'ada', 'ada']);
});

test.each([
  ['a service’s format', { formats: { billing: 99 } }, 'billing_facts'],
  ['a service', { formats: { unheard: 1 } }, 'billing_facts'],
  ['the archive’s format', { archive: 2 }, 'billing_facts'],
  ['a collection', {}, 'unheard_of'],
])('a backup is refused if %s is newer than this release', async (what, newer, name) => {
  async function* frames() {
    yield frameOf(FRAME.manifest, { archive: 1, taken_at: 0, formats: {}, keys: [], ...newer });
    yield frameOf(FRAME.collection, { name });
  }
  await writeArchive(join(folder, what), frames(), new AbortController().signal);
  const { code, stderr } = await run('restore', what, '--overwrite');
  expect(code).not.toBe(0);
  expect(stderr).toMatch(/from a newer Toolgate.*Upgrade/);
});

test('what was under way in a backup is not sent again, and the ledger balances', async () => {
  // Neither is answered before Toolgate stops.
  const placed = Promise.allSettled([
    as('proven').call('notes__save_hang', { text: 'a change' }),
    as('proven').call('monid__slow'),
  ]);
  const flow = await as('ada').run('workflows.start', { id: 'flow' });
  const backstage = await openBackstage(toolgate.env);
  const claims = backstage.database.collection('connector_paid_runs');
  await waitFor(async () => JSON.stringify(await claims.findOne()).includes(monid.runs[0].runId));
  await backstage.close();
  await waitFor(async () => sent().length === 2 && (await calls('running')).length === 3);
  expect(await as('ada').run('billing.spend', {})).toMatchObject({ reserved_micros: 1000 });
  expect(await run('backup', 'busy')).toMatchObject({ code: 0 });

  // The run ends and is charged after the backup, which therefore knows of neither.
  Object.assign(monid.runs[0], { status: 'COMPLETED', micros: 900 });
  await waitFor(async () => (await calls('succeeded')).length === 1);
  await toolgate.kill('toolgate', { signal: 'SIGTERM' });
  await placed;
  await waitFor(async () => (await run('restore', 'busy', '--overwrite')).code === 0);
  await toolgate.restart();

  const spend = () => as('ada').run('billing.spend', {});
  await waitFor(async () => (await spend()).reserved_micros === 0, { timeoutMs: 60_000 });
  expect(await spend()).toMatchObject({ credits_micros: 999_100, month_spent_micros: 900 });
  expect((await as('ada').run('billing.ledger', {})).items).toMatchObject([
    { kind: 'settle', micros: 900 },
    { kind: 'reserve', micros: 1000 },
    { kind: 'grant', micros: 1_000_000 },
  ]);
  expect(await as('ada').run('workflows.runs.get', { id: flow.id })).toMatchObject({
    status: 'failed',
    error: { code: 'outcome_unknown' },
    steps: [{ status: 'outcome_unknown' }, { status: 'not_reached' }],
  });
  await waitFor(async () => (await calls('running')).length === 0);
  const unknown = (await calls('outcome_unknown')).map(({ tool }) => tool);
  expect(unknown.filter((tool) => tool === 'notes__save_hang')).toHaveLength(2);

  // Anything that had been queued again would be ahead of this.
  await as('proven').call('notes__save_note', { text: 'later' });
  expect(sent()).toEqual(['a change', 'first step', 'later']);
  expect(monid.runs).toHaveLength(1);
  expect(await as('ada').run('audit.verify', {})).toMatchObject({ valid: true });
}, 120_000);
