import { newId } from '@toolgate/bus';
import { DAY_MS, HOUR_MS } from '@toolgate/contracts/primitives';
import {
  clearedEvent,
  finishedEvent,
  openBackstage,
  requestedEvent,
  startBareService,
  testServers,
  waitFor,
} from '@toolgate/testing';
import { firstIdAt } from '../../src/calls/call-record';
import { extend, genesisOf } from '../../src/chain/chain';
import { Checkpoints } from '../../src/chain/checkpoints';
import { SignedLog } from '../../src/chain/signed-log';
import { applyRetention } from '../../src/erasure/retention';
import { openStore } from '../../src/store';
import { Partition } from '../../src/writer/partition';
import { Recorder } from '../../src/writer/recorder';
import { NEEDS } from '../../src/needs';

let servers, backstage, service, store, recorder, signed;

const [KEY, NEXT_KEY] = ['a'.repeat(32), 'b'.repeat(32)];
const signedWith = async (settings) =>
  new SignedLog(store.log, await Checkpoints.open({ ...service.context, settings }));

const recorderOf = (index, count) =>
  new Recorder(service.context, store, new Partition(service.context.database, index, count));

beforeAll(async () => {
  servers = await testServers();
  backstage = await openBackstage(servers.env);
  service = await startBareService(servers.env, { name: 'audit', needs: NEEDS });
  store = await openStore(service.context.database);
  recorder = recorderOf(0, 1);
  signed = await signedWith({ masterKey: KEY });
});

afterAll(async () => {
  recorder.stop();
  await service.stop();
  await backstage.close();
  await servers.stop();
});

async function publish(...events) {
  for (const event of events) await backstage.bus.calls.publish({ event, body: '{}' });
}
const wholeCall = (id) => [requestedEvent(id), clearedEvent(id), finishedEvent(id)];
async function actionsOn(target) {
  const { items } = await store.log.list('acme', { limit: 1000 });
  return items.filter((entry) => entry.target === target).map(({ action }) => action);
}
const note = (id) => {
  const actor = { kind: 'person', id: 'ada' };
  return {
    type: 'noted',
    id,
    workspace: 'acme',
    at: 1,
    actor,
    action: 'agent.changed',
    target: id,
  };
};

test('events that come again add nothing, and the first outcome stands', async () => {
  await publish(...wholeCall('twice'), note('n'), note('n'), finishedEvent('twice', 'failed'));
  await recorder.catchUp();
  await publish(finishedEvent('twice', 'outcome_unknown'), ...wholeCall('twice'), note('n'));
  await recorder.catchUp();

  expect(await store.calls.get('acme twice')).toMatchObject({ status: 'succeeded' });
  expect(await actionsOn('twice')).toEqual(['call.succeeded']);
  expect(await actionsOn('n')).toEqual(['agent.changed']);
});

describe('calls that share a page', () => {
  const inPaged = (event) => ({ ...event, call: { ...event.call, workspace: 'paged' } });
  const publishAll = (events) =>
    Promise.all(
      events.map((event) => backstage.bus.calls.publish({ event: inPaged(event), body: '{}' })),
    );
  const idsAt = (instant) => Array.from({ length: 10 }, (_, index) => firstIdAt(instant) + index);
  const recordsOf = (ids) => store.calls.getMany(ids.map((id) => `paged ${id}`));
  const entries = async () => (await store.log.headOf('paged')).sequence;
  const documents = () => store.calls.documents.countDocuments({ workspace: 'paged' });

  /** Commits as the timer does, once all that was published has arrived. */
  async function commitThrough(target) {
    await publish(note(target));
    await waitFor(async () => {
      await recorder.runOnce();
      return (await actionsOn(target)).length > 0;
    });
  }

  test('are recorded once, though all their events come again', async () => {
    const ids = idsAt(Date.now());
    await publishAll(ids.flatMap(wholeCall));
    await recorder.catchUp();
    await publishAll([...ids.map((id) => finishedEvent(id, 'failed')), ...ids.flatMap(wholeCall)]);
    await recorder.catchUp();

    expect((await recordsOf(ids)).map(({ status }) => status)).toEqual(ids.map(() => 'succeeded'));
    expect([await entries(), await documents()]).toEqual([10, 0]);
  });

  test('may straddle a commit, and a writer that dies meanwhile loses none', async () => {
    const [ids, before] = [idsAt(Date.now() + 1), await entries()];
    await publishAll(ids.map(clearedEvent));
    await commitThrough('straddled');
    expect(await recordsOf(ids)).toEqual([]);

    recorder.stop();
    recorder = recorderOf(0, 1);
    await publishAll(ids.map((id) => finishedEvent(id)));
    await recorder.catchUp();
    const records = await recordsOf(ids);
    expect(records.map(({ status }) => status)).toEqual(ids.map(() => 'succeeded'));
    expect(await store.bodies.read(records[0].arguments)).toBe('{}');
    expect(await entries()).toBe(before + 10);
    expect(await actionsOn('straddled')).toEqual(['agent.changed']);
  });

  test('are recorded once, though their verdicts come again just after their ends', async () => {
    const ids = idsAt(Date.now() + 2);
    await publishAll(ids.map(clearedEvent));
    await publishAll(ids.map((id) => finishedEvent(id)));
    await publishAll(ids.map(clearedEvent));
    await commitThrough('echoed');
    await recorder.catchUp();
    expect((await recordsOf(ids)).map(({ status }) => status)).toEqual(ids.map(() => 'succeeded'));
  });

  test('are on record as running for a reader that catches up', async () => {
    const ids = idsAt(Date.now() + 3);
    await publishAll(ids.map(clearedEvent));
    await commitThrough('held');
    await recorder.catchUp();
    expect((await recordsOf(ids)).map(({ status }) => status)).toEqual(ids.map(() => 'running'));
  });
});

test('a note whose body cannot be read is recorded without it, and stops nothing', async () => {
  await backstage.bus.calls.publish({ event: note('torn'), body: '{"before":' });
  await publish(...wholeCall('after-torn'));
  await recorder.catchUp();

  expect(await actionsOn('torn')).toEqual(['agent.changed']);
  expect(await actionsOn('after-torn')).toEqual(['call.succeeded']);
});

test('a writer that was overtaken adds nothing twice, and no longer reports a lag', async () => {
  await recorder.catchUp();
  const rival = recorderOf(0, 1);
  await publish(...wholeCall('raced'));
  await rival.catchUp();
  rival.stop();
  await waitFor(() => recorder.lagMs(Date.now() + HOUR_MS) > 0);

  await expect(recorder.runOnce()).rejects.toThrow('Another writer');
  await recorder.catchUp();
  expect(await actionsOn('raced')).toEqual(['call.succeeded']);
  expect(recorder.lagMs(Date.now() + HOUR_MS)).toBe(0);
});

test('a commit that fails or is overtaken leaves no second copy of a body', async () => {
  const copiesOf = async (text) => {
    const chunks = await service.context.database.storedAs('bodies').find().toArray();
    return chunks.filter(({ data }) => Buffer.from(data.buffer).includes(text)).length;
  };
  const place = async (id) => {
    await publish(requestedEvent(id));
    await backstage.bus.calls.publish({ event: clearedEvent(id), body: `"secret of ${id}"` });
    await publish(finishedEvent(id));
  };
  const failing = { ...store, daily: { add: () => Promise.reject(new Error('Not now.')) } };
  const doomed = new Recorder(
    service.context,
    failing,
    new Partition(service.context.database, 0, 1),
  );
  await place('failed');
  await expect(doomed.catchUp()).rejects.toThrow('behind');
  expect(await copiesOf('secret of failed')).toBe(1);

  const rival = recorderOf(0, 1);
  await rival.catchUp();
  rival.stop();
  await expect(recorder.catchUp()).rejects.toThrow('behind');
  await recorder.catchUp();
  expect(await copiesOf('secret of failed')).toBe(1);
});

test('writers of a new number of partitions shut out the old, and add nothing twice', async () => {
  const halves = [recorderOf(0, 2), recorderOf(1, 2)];
  const workspaces = ['north', 'south', 'east', 'west', 'centre'];
  const callIn = (workspace, id) =>
    wholeCall(id).map((event) => ({ ...event, call: { ...event.call, workspace } }));
  const recorded = async (id) => {
    const logs = await Promise.all(workspaces.map((each) => store.log.list(each, { limit: 10 })));
    return logs.flatMap(({ items }) => items).filter(({ target }) => target === id).length;
  };
  await publish(...workspaces.flatMap((workspace) => callIn(workspace, 'before')));
  await recorder.catchUp();
  await publish(...workspaces.flatMap((workspace) => callIn(workspace, 'after')));

  await halves[0].catchUp();
  expect(await recorded('after')).toBeGreaterThan(0);
  expect(await recorded('after')).toBeLessThan(workspaces.length);
  await expect(recorder.catchUp()).rejects.toThrow('behind');
  await halves[1].catchUp();
  for (const half of halves) half.stop();
  await recorder.catchUp();
  expect([await recorded('before'), await recorded('after')]).toEqual([5, 5]);
});

test('retention removes old calls and bodies, and keeps open calls, counts and the chain', async () => {
  const [workspace, ended, open] = ['acme', newId('call'), newId('call')];
  await publish(...wholeCall(ended), requestedEvent(open), clearedEvent(open));
  await recorder.catchUp();
  const { arguments: place } = await store.calls.get(`acme ${ended}`);
  const retention = { arguments_days: 2, activity_days: 35 };
  const after = (days) =>
    applyRetention(store, {
      workspace,
      retention,
      now: Date.now() + days * DAY_MS,
    });
  const left = () => store.calls.documents.distinct('_id', { _id: /^acme call_/ });
  const succeeded = async () =>
    new Map(await store.calls.countByStatus(workspace)).get('succeeded');
  const before = await succeeded();

  await after(1);
  expect(await store.bodies.read(place)).toBe('{}');
  await after(3);
  expect(await store.bodies.read(place)).toBeUndefined();
  expect(await left()).toHaveLength(2);
  await after(36);
  expect(await left()).toEqual([`acme ${open}`]);
  expect(await succeeded()).toBe(
    await store.calls.documents.countDocuments({ workspace, status: 'succeeded' }),
  );
  expect(await succeeded()).toBeLessThan(before);
  expect(await signed.verify(workspace)).toMatchObject({ valid: true });
});

describe('verifying', () => {
  const swap = async (log, workspace) => {
    for (const [from, to] of [
      [2, 0],
      [3, 2],
      [0, 3],
    ]) {
      await log.updateOne({ workspace, first: from }, { $set: { first: to } });
    }
  };
  const edit = (log, workspace) =>
    log.updateOne({ workspace, first: 2 }, [
      { $set: { lines: { $replaceOne: { input: '$lines', find: 'ada', replacement: 'eve' } } } },
    ]);

  /** As somebody would who can write to the database, and knows how the hashes are made. */
  const rewrite =
    (entries, { dropsCheckpoints }) =>
    async (log, workspace) => {
      const forged = Array(entries).fill({ at: 1, actor: {}, action: 'a.b', target: 'forged' });
      const { head, segments } = extend(workspace, genesisOf(workspace), forged);
      await log.deleteMany({ workspace });
      await log.insertMany(segments);
      await backstage.database
        .collection('audit_log_heads')
        .updateOne({ workspace }, { $set: head });
      if (dropsCheckpoints) {
        await backstage.database.collection('audit_checkpoints').deleteMany({ workspace });
      }
    };

  test.each([
    ['an edited entry', edit, 2],
    ['a removed entry', (log, workspace) => log.deleteOne({ workspace, first: 2 }), 2],
    ['a removed last entry', (log, workspace) => log.deleteOne({ workspace, first: 4 }), 4],
    ['an emptied log', (log, workspace) => log.deleteMany({ workspace }), 1],
    ['reordered entries', swap, 2],
    ['a log with fresh hashes', rewrite(4, { dropsCheckpoints: false }), 1],
    ['a shorter log without its checkpoints', rewrite(2, { dropsCheckpoints: true }), 1],
    ['a longer log without its checkpoints', rewrite(6, { dropsCheckpoints: true }), 1],
  ])('finds %s, even after the next checkpoint', async (name, tamper, broken_at) => {
    const workspace = name.replaceAll(' ', '-');
    for (const number of [1, 2, 3, 4]) {
      await publish({ ...note(`${workspace} ${number}`), workspace });
      await recorder.catchUp();
      if (number % 2 === 0) await signed.sign(workspace);
    }
    expect(await signed.verify(workspace)).toMatchObject({ valid: true, signed_through: 4 });

    await tamper(backstage.database.collection('audit_log'), workspace);
    expect(await signed.verify(workspace)).toMatchObject({ valid: false, broken_at });
    await signed.sign(workspace);
    expect(await signed.verify(workspace)).toMatchObject({ valid: false, broken_at });
  });

  test('trusts an earlier key only on the signed word of the present one', async () => {
    await signed.sign('acme');
    await expect(signedWith({ masterKey: NEXT_KEY })).rejects.toThrow('PREVIOUS_MASTER_KEY');
    await signedWith({ masterKey: NEXT_KEY, previousMasterKey: KEY });
    const verify = async () => (await signedWith({ masterKey: NEXT_KEY })).verify('acme');
    expect(await verify()).toMatchObject({ valid: true });

    const unsigned = { $set: { 'successions.0.signature': '00' } };
    await service.context.database.facts.updateOne({ _id: 'signing key' }, unsigned);
    expect(await verify()).toMatchObject({ valid: false });
  });
});
