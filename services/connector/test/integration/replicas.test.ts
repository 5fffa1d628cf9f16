import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { listActivity } from '@toolgate/contracts/audit';
import { getCall } from '@toolgate/contracts/gateway';
import {
  openBackstage,
  roomyConnection,
  scriptedServerPath,
  startScriptedToolgate,
  temporaryDirectory,
  waitFor,
} from '@toolgate/testing';

const STARTS = join(temporaryDirectory(), 'starts');
const stored = [];
let world, backstage, stopFollowing;

beforeAll(async () => {
  // Notes which process starts the server, each time. A sandbox would hide its id.
  const args = [
    '-c',
    'echo $PPID >> "$STARTS"; exec "$0" "$1"',
    process.execPath,
    scriptedServerPath,
  ];
  world = await startScriptedToolgate({
    processes: { connector: 2 },
    connections: [
      roomyConnection('local', { command: 'sh', args, env: { STARTS }, sandbox: false }),
    ],
  });
  backstage = await openBackstage(world.toolgate.env);
  stopFollowing = await backstage.bus.calls.followAll(0, ({ readItems }) =>
    stored.push(...readItems()),
  );
});

afterAll(async () => {
  stopFollowing();
  await backstage.close();
  await world.stop();
});

const call = (tool, args) => world.as('proven').call(tool, args);
const starters = () => readFileSync(STARTS, 'utf8').trim().split('\n');
const eventOf = (type, text) =>
  waitFor(() => stored.find(({ event, body }) => event.type === type && body?.includes(text)));
async function isQueueDone() {
  const info = await backstage.jetstream.consumers.info('TOOLGATE_CALLS', 'shared');
  return info.num_pending + info.num_ack_pending === 0;
}

test('a change that is delivered many times, to both replicas, is sent once', async () => {
  const calling = call('notes__save_note', { text: 'repeated', ms: 300 });
  const verdict = await eventOf('decided', 'repeated');
  const repeat = async () => {
    for (let count = 0; count < 8; count += 1) await backstage.bus.calls.publish(verdict);
  };
  await repeat();
  const answered = await calling;
  await repeat();
  await waitFor(isQueueDone);

  expect(world.timesSent('repeated')).toBe(1);
  expect(answered.status).toBe('succeeded');
  expect(await world.as('proven').run(getCall, { id: answered.id })).toEqual(answered);
});

test.each([
  ['past its deadline', { deadline: 1 }, {}, 'expired'],
  ['cleared for another definition', {}, { fingerprint: 'older' }, 'tool_held'],
])('a change that is %s is not sent', async (_, late, changed, code) => {
  const { event } = await eventOf('decided', 'repeated');
  const decision = { ...event.decision, ...late, target: { ...event.decision.target, ...changed } };
  const header = { ...event.call, id: `call_${code}` };
  const body = JSON.stringify({ text: code });
  await backstage.bus.calls.publish({ event: { ...event, call: header, decision }, body });

  expect(await world.ended('proven', header)).toMatchObject({ error: { code } });
  expect(world.timesSent(code)).toBe(0);
});

test('one replica alone runs a stdio server', async () => {
  await waitFor(async () => (await call('local__get_echo')).status === 'succeeded');
  const calls = await Promise.all(Array.from({ length: 20 }, () => call('local__get_echo')));
  expect(calls.map(({ status }) => status)).toEqual(Array(20).fill('succeeded'));
  expect(new Set(starters()).size).toBe(1);
});

test('a change whose connector is killed ends as unknown, and is not sent again', async () => {
  const calling = call('notes__save_hang', { text: 'cut off' });
  await waitFor(() => world.timesSent('cut off'));
  await world.toolgate.kill('connector');
  await world.toolgate.startService('connector');

  // The new replicas get it again, and leave it alone for as long as its claimant might answer.
  await waitFor(isQueueDone);
  const { items } = await world.as('ada').run(listActivity, { tool: 'notes__save_hang' });
  expect(items).toMatchObject([{ status: 'running' }]);
  await backstage.database
    .collection('connector_claims')
    .updateOne({ _id: items[0].id }, { $set: { due_at: new Date(0) } });

  expect(await world.ended('proven', await calling)).toMatchObject({ status: 'outcome_unknown' });
  expect(world.timesSent('cut off')).toBe(1);
  expect(await world.ended('proven', await call('local__get_echo'))).toMatchObject({
    status: 'succeeded',
  });
  expect(new Set(starters()).size).toBe(2);
});
