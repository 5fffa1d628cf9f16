import { TimeoutError } from '@nats-io/transport-node';
import { AnyObject, recordKind, SYSTEM } from '@toolgate/contracts/primitives';
import { operationsOf, statusOf } from '@toolgate/contracts/operation';
import { freePort, openBackstage, startBareService, testServers, waitFor } from '@toolgate/testing';
import { z } from 'zod';
import { firstCome, readSettings, runService, Schema, startServices, whileLeased } from '../../src';
import { StartUp } from '../../src/lifecycle/start-up';

const STATE = 'TOOLGATE_STATE';
const DIALS = recordKind({ name: 'dial', owner: 'policy', schema: AnyObject });

let servers, backstage, owner, reader;

beforeAll(async () => {
  servers = await testServers();
  backstage = await openBackstage(servers.env);
  owner = await startBareService(servers.env, {
    name: 'policy',
    owns: [DIALS],
    needs: { collections: ['races'] },
  });
  reader = await startBareService(servers.env, {
    name: 'gateway',
    reads: [DIALS],
    needs: { asks: [{ service: 'policy', name: 'echo' }] },
  });
});

afterAll(async () => {
  await reader.stop();
  await owner.stop();
  await backstage.close();
  await servers.stop();
});

const set = (id, value) =>
  owner.context.records.change(SYSTEM, (change) =>
    change.set(DIALS, { workspace: 'acme', id }, value),
  );
async function seen(id, { models } = reader.context) {
  await models.confirm();
  return models.get(DIALS, 'acme', id);
}

describe('read models', () => {
  test('hold every change once confirmed, and are not current for a later change', async () => {
    await set('plain', { level: 1 });
    expect(await seen('plain')).toEqual({ level: 1 });
    const { models } = reader.context;
    expect(models.isCurrent(models.sequence + 1)).toBe(false);

    await set('plain', undefined);
    expect(await seen('plain')).toBeUndefined();
  });

  test('refuse a kind that only another service in the process has declared', async () => {
    await set('shared', { level: 1 });
    const models = {};
    const service = (name, reads) => ({
      name,
      owns: [],
      reads,
      start: async (context) => void (models[name] = context.models),
    });
    const running = await startServices(
      [service('approval', [DIALS]), service('billing', [DIALS]), service('trigger', [])],
      readSettings({ ...servers.env, LOG_LEVEL: 'silent' }),
    );
    await running.stop();

    const read = (name) => models[name].get(DIALS, 'acme', 'shared');
    expect(read('approval')).toEqual({ level: 1 });
    expect(read('billing')).toBe(read('approval'));
    const refusal = `"dial" is not among the service's reads.`;
    expect(() => read('trigger')).toThrow(refusal);
    expect(() => models.trigger.watch(DIALS, () => undefined)).toThrow(refusal);
  });

  test('take a change that is larger than a message', async () => {
    await set('large', { text: 'x'.repeat(1_500_000) });
    expect((await seen('large')).text).toHaveLength(1_500_000);
  });

  test('are rebuilt when changes have left the stream unread', async () => {
    await set('dropped', {});
    await seen('dropped');
    reader.context.models.stop();
    await set('dropped', undefined);
    await set('missed', { level: 2 });
    await backstage.jetstream.streams.purge(STATE);

    expect(await seen('missed')).toEqual({ level: 2 });
    expect(await seen('dropped')).toBeUndefined();
  });

  test('are rebuilt when an owner’s commit never reached the stream', async () => {
    const { database } = backstage;
    await database.collection('policy_records').insertOne({ _id: 'dial/acme/lost', json: '{}' });
    await database.collection('policy_facts').updateOne({ _id: 'version' }, { $inc: { value: 1 } });
    await set('next', {});

    expect(await seen('lost')).toEqual({});
  });

  test('get a change that was stored while the stream was gone, once it is made anew', async () => {
    const { config } = await backstage.jetstream.streams.info(STATE);
    await backstage.jetstream.streams.delete(STATE);
    await expect(set('stranded', { level: 3 })).rejects.toThrow();
    await expect(seen('stranded')).rejects.toMatchObject({ problem: { code: 'unavailable' } });

    await backstage.jetstream.streams.add(config);
    expect(await waitFor(() => seen('stranded'))).toEqual({ level: 3 });
    await set('after', {});
    expect(await seen('after')).toEqual({});
  });
});

test('a change that fails leaves nothing behind', async () => {
  const failing = owner.context.records.change(SYSTEM, async (change) => {
    await change.set(DIALS, { workspace: 'acme', id: 'half' }, {});
    throw new Error('No.');
  });
  await expect(failing).rejects.toThrow('No.');
  expect(await owner.context.records.get(DIALS, 'acme', 'half')).toBeUndefined();
});

test('requests may be larger than a message, and a fault’s text stays out of the reply', async () => {
  const Text = z.object({ text: z.string() });
  const echo = operationsOf('policy')({
    name: 'echo',
    summary: '',
    input: Text,
    output: Text,
  });
  owner.context.serve(echo, ({ text }) => {
    if (text === 'fail') throw new Error('hunter2');
    return { text };
  });
  const ask = (text) => reader.context.askPatiently(echo, SYSTEM, { text });

  const text = 'é😀'.repeat(400_000);
  expect((await ask(text)).text === text).toBe(true);
  const { problem } = await ask('fail').catch((error) => error);
  expect(problem.code).toBe('internal');
  expect(JSON.stringify(problem)).not.toContain('hunter2');
});

test('of many inserts under one id, all learn of the same winner', async () => {
  const schema = new Schema({ _id: String, by: Number });
  const collection = await owner.context.database.bulkCollection('races', schema);
  const replicas = [firstCome(collection), firstCome(collection)];
  const winners = await Promise.all(
    Array.from({ length: 40 }, (_, by) => replicas[by % 2]({ _id: 'prize', by })),
  );
  expect(winners).toEqual(Array(40).fill(await collection.findOne()));
});

test('a service may neither open a collection nor ask for what its needs leave out', async () => {
  const { database, ask, askPatiently } = reader.context;
  await expect(database.bulkCollection('races', new Schema({}))).rejects.toThrow(
    'The gateway service opens "races"',
  );
  for (const asking of [ask, askPatiently]) {
    await expect(asking(statusOf('policy'), SYSTEM, {})).rejects.toThrow('Add it to its needs');
  }
});

describe('a start', () => {
  const settingsWith = (env) => readSettings({ ...servers.env, LOG_LEVEL: 'silent', ...env });
  const serviceThat = (start) => [{ name: 'trigger', owns: [], reads: [], start }];
  const saysOnProbe = (port, text) =>
    waitFor(async () => {
      const response = await fetch(`http://127.0.0.1:${port}/readyz`);
      return response.status === 503 && (await response.json()).error.why.includes(text);
    });

  test('that meets a time-out is undone and tried again, and says why it is not ready', async () => {
    const port = await freePort();
    let [isSlow, open] = [true, 0];
    const start = async (context) => {
      open += 1;
      context.onStop(() => void (open -= 1));
      if (isSlow) throw new TimeoutError();
    };
    const starting = startServices(
      serviceThat(start),
      settingsWith({ TOOLGATE_HEALTH_PORT: `${port}` }),
    );
    await saysOnProbe(port, 'timeout. It keeps trying.');
    isSlow = false;
    const running = await starting;
    running.markReady();
    expect([running.isReady(), open]).toEqual([true, 1]);
    await running.stop();
  });

  test('waits for a NATS that is not there, if it is patient', async () => {
    const [port, closed] = [await freePort(), await freePort()];
    const settings = settingsWith({
      TOOLGATE_HEALTH_PORT: `${port}`,
      NATS_URL: `nats://127.0.0.1:${closed}`,
    });
    await expect(startServices([], settings)).rejects.toThrow('NATS_URL cannot be used');

    const stopping = new AbortController();
    const starting = startServices([], settings, {
      waitsForServers: true,
      signal: stopping.signal,
    });
    await saysOnProbe(port, 'NATS_URL cannot be used');
    stopping.abort();
    await expect(starting).rejects.toThrow('aborted');
  });

  test('says why what it waits for does not answer', async () => {
    const startUp = new StartUp({ warn: () => undefined }, { signal: AbortSignal.abort() });
    const refused = () => Promise.reject(new Error('Permissions Violation'));
    await expect(startUp.waitFor('the streams', refused)).rejects.toThrow('aborted');
    expect(startUp.obstacle).toBe('It is waiting for the streams: Permissions Violation.');
  });

  test.each([
    ['succeeds', () => undefined],
    ['times out', () => Promise.reject(new TimeoutError())],
  ])('that gets SIGTERM in a step that then %s cleans up before it exits', async (_, end) => {
    const events = [];
    const [service] = serviceThat(async (context) => {
      context.onStop(() => void events.push('cleaned up'));
      process.listeners('SIGTERM').at(-1)();
      await context.models.confirm();
      return end();
    });
    const { env, exit } = process;
    Object.assign(process, {
      env: { ...servers.env, LOG_LEVEL: 'silent' },
      exit: (code) => events.push(`exit ${code}`),
    });
    await runService(service).finally(() => Object.assign(process, { env, exit }));
    expect(events).toEqual(['cleaned up', 'exit 0']);
  });

  test('ends on a fault that waiting would not cure', async () => {
    const broken = serviceThat(() => Promise.reject(new Error('No.')));
    await expect(
      startServices(broken, settingsWith({}), { waitsForServers: true }),
    ).rejects.toThrow('No.');
  });
});

test('a leased job runs in one replica, and passes on when that stops', async () => {
  const first = await startBareService(servers.env, { name: 'gateway' });
  const events = [];
  const job = (name) => async () => {
    events.push(`${name} begins`);
    return () => void events.push(`${name} ends`);
  };
  await whileLeased(first.context, ['job'], job('first'));
  await whileLeased(reader.context, ['job'], job('second'));
  await first.stop();

  await waitFor(() => events.length >= 3);
  expect(events).toEqual(['first begins', 'first ends', 'second begins']);
});
