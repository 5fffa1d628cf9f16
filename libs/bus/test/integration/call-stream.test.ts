import { problem } from '@toolgate/contracts/errors';
import { MINUTE_MS } from '@toolgate/contracts/primitives';
import {
  clearedEvent,
  finishedEvent,
  openBackstage,
  requestedEvent,
  testServers,
  waitFor,
} from '@toolgate/testing';
import { wasTurnedDown } from '../../src';
import { CALL_STREAM } from '../../src/jetstream/streams';

let servers, backstage, bus, stored, stops;

/** As a process that did not store it would. */
async function fetchBody(body) {
  const other = await openBackstage(servers.env);
  return other.bus.bodies.readIfKept(body).finally(() => other.close());
}

beforeEach(async () => {
  servers = await testServers();
  backstage = await openBackstage(servers.env);
  bus = backstage.bus;
  stored = [];
  stops = [
    await bus.calls.followAll(0, (message) =>
      stored.push({ ...message, items: message.readItems() }),
    ),
  ];
});

afterEach(async () => {
  for (const stop of stops) await stop();
  await backstage.close();
  await servers.stop();
});

const publish = (event, body = '{}') => bus.calls.publish({ event, body });
const isDone = async (reader) => {
  const info = await backstage.jetstream.consumers.info(CALL_STREAM, reader);
  return info.num_pending + info.num_ack_pending === 0;
};
async function allMessages() {
  const { last } = await bus.calls.head();
  await waitFor(() => stored.at(-1)?.sequence === last);
  return stored;
}

test('policy in the same process is handed a free read, whose verdict alone is stored', async () => {
  const request = (id) => ({ event: requestedEvent(id), body: '{}' });
  expect(bus.calls.decideHere(request('read'))).toBeUndefined();
  const stop = await bus.calls.decide({
    isFreeRead: ({ id }) => id === 'read',
    decide: async ({ event, body }) => ({ event: clearedEvent(event.call.id), body }),
  });
  expect(bus.calls.decideHere(request('change'))).toBeUndefined();
  await bus.calls.decideHere(request('read'));
  await stop();
  expect(bus.calls.decideHere(request('read'))).toBeUndefined();

  const items = (await allMessages()).flatMap(({ items }) => items);
  expect(items).toMatchObject([{ event: { type: 'decided' }, body: '{}' }]);
});

test('a request that is delivered again keeps its first decision', async () => {
  await publish(requestedEvent('a'));
  const stopFirst = await bus.calls.decide({ decide: async () => ({ event: clearedEvent('a') }) });
  await waitFor(() => isDone('policy'));
  await stopFirst();

  // A reader that is made anew has forgotten its acknowledgements.
  await backstage.jetstream.consumers.delete(CALL_STREAM, 'policy');
  const second = await openBackstage(servers.env);
  let askedAgain = false;
  const stopSecond = await second.bus.calls.decide({
    async decide() {
      askedAgain = true;
      const decision = { verdict: 'refuse', error: problem('blocked') };
      return { event: { ...clearedEvent('a'), decision } };
    },
  });
  stops.push(stopSecond, second.close);
  await waitFor(async () => askedAgain && (await isDone('policy')));

  const events = (await allMessages()).flatMap(({ items }) => items.map(({ event }) => event));
  expect(events.map((event) => event.decision?.verdict)).toEqual([undefined, 'run']);
});

test('a slow or malformed call holds up none that shares its message', async () => {
  const handled = [];
  let release;
  const released = new Promise((resolve) => (release = resolve));
  stops.push(
    await bus.calls.consume('shared', async ({ event }) => {
      if (event.call.id === 'slow') await released;
      handled.push(event.call.id);
    }),
  );
  const malformed = { ...clearedEvent('malformed'), at: 'never' };
  const events = [clearedEvent('slow'), malformed, clearedEvent('quick')];
  await Promise.all(events.map((event) => publish(event)));
  expect(await allMessages()).toHaveLength(1);

  await waitFor(() => handled.length > 0);
  expect(handled).toEqual(['quick']);
  expect(await isDone('shared')).toBe(false);
  release();
  await waitFor(() => isDone('shared'));
  expect(handled).toEqual(['quick', 'slow']);
});

test('a call whose handler fails is delivered again', async () => {
  let deliveries = 0;
  stops.push(
    await bus.calls.consume('shared', async () => {
      if ((deliveries += 1) === 1) throw new Error('Not now.');
    }),
  );
  await publish(clearedEvent('a'));
  await waitFor(() => isDone('shared'));
  expect(deliveries).toBe(2);
});

test('large bodies travel by reference, and many middling ones overflow no message', async () => {
  const large = JSON.stringify('é😀'.repeat(500_000));
  const middling = JSON.stringify('€'.repeat(30_000));
  const bodies = [large, ...Array(12).fill(middling)];
  await Promise.all(bodies.map((body, index) => publish(finishedEvent(`${index}`), body)));

  const messages = await allMessages();
  expect(Math.max(...messages.map(({ bytes }) => bytes))).toBeLessThanOrEqual(512 * 1024);
  const items = messages.flatMap((message) => message.items);
  expect(items.filter(({ body }) => body === middling)).toHaveLength(12);
  const { body } = items.find(({ event }) => event.call.id === '0');
  expect(body).toMatchObject({ bytes: Buffer.byteLength(large) });
  expect((await bus.bodies.read(body)) === large).toBe(true);
  expect((await fetchBody(body)) === large).toBe(true);
});

test('large calls share no message with small ones', async () => {
  const large = JSON.stringify('x'.repeat(40_000));
  await Promise.all(
    Array.from({ length: 20 }, (_, index) =>
      publish(finishedEvent(`${index}`), index % 2 ? large : '{}'),
    ),
  );
  const kinds = (await allMessages()).map(({ items }) =>
    [...new Set(items.map(({ body }) => typeof body))].join(),
  );
  expect(new Set(kinds)).toEqual(new Set(['string', 'object']));
});

test('a full stream turns new calls down and keeps the old', async () => {
  await backstage.jetstream.streams.update(CALL_STREAM, { max_msgs: 1 });
  await publish(requestedEvent('kept'));
  expect(await publish(requestedEvent('late')).catch(wasTurnedDown)).toBe(true);
  expect(await bus.calls.head()).toMatchObject({ first: 1, last: 1 });
});

test('a follower whose consumer is gone goes on from where it was', async () => {
  await publish(finishedEvent('before'));
  await allMessages();
  const { consumers } = backstage.jetstream;
  const own = (await consumers.list(CALL_STREAM).next()).find(({ config }) => !config.durable_name);
  await consumers.delete(CALL_STREAM, own.name);
  await publish(finishedEvent('after'));
  expect((await allMessages()).map(({ sequence }) => sequence)).toEqual([1, 2]);
});

describe('trimming', () => {
  async function trim(trimmer, recorded, rounds = 8) {
    for (let round = 0; round < rounds; round += 1) {
      await trimmer.runOnce(recorded, round * MINUTE_MS);
    }
    return (await bus.calls.head()).first;
  }

  test('never passes the activity log', async () => {
    for (const id of ['a', 'b', 'c']) await publish(finishedEvent(id));
    expect(await trim(bus.trimmer(), 2)).toBe(3);
  });

  test('spares a call and its body until a reader that has yet to start is done', async () => {
    await publish(clearedEvent('a'), JSON.stringify('x'.repeat(300_000)));
    await publish(finishedEvent('b'));
    const { body } = (await allMessages())[0].items[0];
    expect(await trim(bus.trimmer(), 2)).toBe(1);
    expect(await fetchBody(body)).toHaveLength(300_002);

    stops.push(await bus.calls.consume('shared', async () => undefined));
    await waitFor(() => isDone('shared'));
    expect(await trim(bus.trimmer(), 2)).toBe(3);
    expect(await fetchBody(body)).toBeUndefined();
  });

  test('keeps pace with bodies that keep coming', async () => {
    const trimmer = bus.trimmer();
    const bodies = [];
    for (let round = 0; round < 12; round += 1) {
      bodies.push(await bus.bodies.store(`${round}`));
      await trimmer.runOnce(0, round * MINUTE_MS);
    }
    expect(await fetchBody(bodies[6])).toBeUndefined();
    expect(await fetchBody(bodies[7])).toBe('7');
  });
});
