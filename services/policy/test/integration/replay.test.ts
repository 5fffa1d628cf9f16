import { getActivity, listAudit } from '@toolgate/contracts/audit';
import { getReplayProgress, replayPolicy, type ProposedChange } from '@toolgate/contracts/policy';
import { updateAgent } from '@toolgate/contracts/workspace';
import { openBackstage, seedCalls, type Backstage } from '@toolgate/testing';
import { failsWith, useToolgate, type Running } from './running';
import { configOf, World, type WorldInput } from '../support/world';

const { open, toolgate } = useToolgate();
let backstage: Backstage;
beforeAll(async () => void (backstage = await openBackstage(toolgate().env)));
afterAll(() => backstage.close());

const replayFile = ({ id, as }: Running, world: WorldInput) =>
  as('deputy').run(replayPolicy, { config: configOf(id, World.parse(world)) });
const replayChange = ({ as }: Running, change: ProposedChange) =>
  as('deputy').run(replayPolicy, { change });
const ruling = (when: string): ProposedChange => ({
  tool: { id: 'notes', upstream_name: 'get_echo', rules: [{ when, mode: 'blocked' }] },
});

it('reports what a file would change, by agent and tool, and changes nothing', async () => {
  const running = await open();
  const waiting = await running.call('save_note', { text: 'a' });
  await running.call('save_note', {});
  await running.call('get_echo');
  await running.call('get_env', {}, { agent: 'rival' });
  const settingsLog = async () =>
    (await running.as('boss').run(listAudit, {})).items.filter(
      ({ actor }) => actor.kind !== 'agent',
    );
  const [log, sent] = [await settingsLog(), running.server.calls.length];

  expect(await replayFile(running, {})).toMatchObject({ calls: 4, changed: 0, changes: [] });
  const tools = { '*': {}, get_env: { mode: 'blocked' as const } };
  expect(await replayFile(running, { agent: { level: 4 }, connection: { tools } })).toMatchObject({
    changed: 2,
    changes: [
      {
        agent: 'aide',
        tool: 'notes__save_note',
        from: 'wait',
        to: 'run',
        calls: 1,
        examples: [waiting.id],
      },
      { agent: 'rival', tool: 'notes__get_env', from: 'run', to: 'refuse', code: 'blocked' },
    ],
  });
  expect([await settingsLog(), running.server.calls.length]).toEqual([log, sent]);
  expect(await running.outcome('save_note', { text: 'b' })).toBe('awaiting_approval');
});

it('keeps what the API has changed since, as applying would', async () => {
  const running = await open();
  await running.call('save_note', { text: 'a' });
  await running.as('boss').run(updateAgent, { id: 'aide', level: 4 });
  expect((await replayFile(running, {})).changed).toBe(0);
  expect((await replayFile(running, { agent: { level: 2 } })).changes).toMatchObject([
    { from: 'run', to: 'wait' },
  ]);

  const config = { ...configOf(running.id, World.parse({})), connections: [] };
  const dropped = await running.as('boss').run(replayPolicy, { config });
  expect(dropped.changes).toMatchObject([{ to: 'refuse', code: 'unknown_tool' }]);
});

it('reads arguments for a rule, over many slices, and says which were gone', async () => {
  const running = await open();
  const call = { agent: 'aide', tool: 'notes__get_echo' };
  const calls = Array.from({ length: 4500 }, (_, index) => ({
    ...call,
    received_at: Date.now() - 10_000 - index,
    json: index < 7 ? undefined : JSON.stringify({ n: index, text: 'é'.repeat(200) }),
  }));
  await seedCalls(backstage.database, running.id, calls);
  await running.call('get_echo', { n: 9999, text: 'x y '.repeat(200_000) });

  expect(await replayChange(running, ruling('args.n >= 4400.0'))).toMatchObject({
    calls: 4501,
    changed: 101,
    unjudged: 7,
    private: 0,
    unjudged_calls: [{ ...call, why: 'not_kept', calls: 7 }],
  });
  const off = await replayChange(running, { ticks: { id: 'notes', on: [], off: ['get_echo'] } });
  expect(off).toMatchObject({ changed: 4501, unjudged: 0 });
  const id = off.changes[0]?.examples[0] as string;
  expect(await running.as('boss').run(getActivity, { id })).toMatchObject(call);
});

it('replays a change of the e-mail settings, and a team that turns a tool on', async () => {
  const running = await open({
    agent: { level: 4 },
    connection: { tools: { send_email: { risks: [] } } },
  });
  await running.call('send_email');
  await running.call('get_echo');
  const unheld = await replayChange(running, { workspace: { email: { hold: false } } });
  expect(unheld.changes).toMatchObject([{ tool: 'notes__send_email', from: 'wait', to: 'run' }]);

  const team = { id: 'desk', needs: [{ connection: 'notes', tools: ['get_echo'] }] };
  const joined = await replayChange(running, { team, agent: { id: 'aide', team: 'desk' } });
  expect(joined.changes).toMatchObject([{ tool: 'notes__get_echo', from: 'refuse', to: 'run' }]);
});

it('cannot judge a call whose personal data was never kept', async () => {
  const running = await open();
  await running.call('get_echo', { to: 'ana@example.com' });
  const change = { connection: { id: 'notes', allow_personal_data: true } };
  expect(await replayChange(running, change)).toMatchObject({ changed: 0, unjudged: 1 });
});

it('tells nothing of arguments that the viewer may not see', async () => {
  const tools = { '*': {}, save_note: { approvers: ['deputy'] } };
  const running = await open({ agent: { acts_for: ['clerk', 'deputy'] }, connection: { tools } });
  await running.call('get_echo', { text: 'private' }, { person: 'clerk' });
  const [right, wrong] = [ruling('args.text == "private"'), ruling('args.text == "other"')];
  const replay = await replayChange(running, right);
  expect(replay).toMatchObject({
    changed: 0,
    unjudged: 1,
    private: 1,
    unjudged_calls: [{ why: 'private', calls: 1 }],
  });
  expect(await replayChange(running, wrong)).toEqual(replay);

  // A rule that is live already is as much the admin's own.
  const blocking = { id: 'notes', upstream_name: 'get_echo', mode: 'blocked' as const };
  await running.as('deputy').run('connections.tools.update', right.tool);
  expect(await replayChange(running, { tool: blocking })).toEqual(replay);

  const own = await running.call('get_echo', { text: 'other' }, { person: 'deputy' });
  const approved = await running.call('save_note', { text: 'other' }, { person: 'clerk' });
  const everywhere = { tool: { ...wrong.tool, upstream_name: '*' } };
  const { changes, private: hidden } = await replayChange(running, everywhere);
  expect([changes.flatMap(({ examples }) => examples), hidden]).toEqual([[own.id, approved.id], 1]);
});

it('refuses members, another workspace’s file, a faulty rule and a second replay', async () => {
  const running = await open();
  const change = ruling('true');
  await expect(running.as('clerk').run(replayPolicy, { change })).rejects.toMatchObject(
    failsWith('forbidden'),
  );
  await expect(replayFile({ ...running, id: 'first' }, {})).rejects.toMatchObject(
    failsWith('invalid_request'),
  );
  await expect(replayChange(running, ruling('args.'))).rejects.toMatchObject(
    failsWith('invalid_request'),
  );

  const turns = backstage.database.collection<{ _id: string; until: Date }>('policy_replays');
  const elsewhere = { holder: 'another replica', done: 5, total: 9 };
  await turns.insertOne({ _id: running.id, until: new Date(Date.now() + 600_000), ...elsewhere });
  await expect(replayChange(running, change)).rejects.toMatchObject(failsWith('conflict'));
  expect(await running.as('boss').run(getReplayProgress, {})).toEqual({
    running: true,
    done: 5,
    total: 9,
  });
  await turns.updateOne({ _id: running.id }, { $set: { until: new Date(0) } });
  expect((await replayChange(running, change)).calls).toBe(0);
});
