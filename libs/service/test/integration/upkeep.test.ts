import { openBackstage, startBareService, testServers } from '@toolgate/testing';
import { connectDatabase, type Migration } from '../../src';

let servers, backstage;

beforeAll(async () => {
  servers = await testServers();
  backstage = await openBackstage(servers.env);
});

afterAll(async () => {
  await backstage.close();
  await servers.stop();
});

const startAndStop = async (service) => (await startBareService(servers.env, service)).stop();

test('a migration resumes after a crash, counts once among replicas, and shuts out older releases', async () => {
  await startAndStop({ name: 'policy' });
  const prices = backstage.database.collection('policy_prices');
  await prices.insertMany(['a', 'b', 'c', 'd'].map((_id) => ({ _id, amount: 2 })));

  let crashAt = 'c';
  const toCents: Migration = async ({ collection, session, cursor = '' }) => {
    const changed = await collection<{ _id: string }>('prices').findOneAndUpdate(
      { _id: { $gt: cursor } },
      { $mul: { amount: 100 } },
      { sort: { _id: 1 }, session },
    );
    if (changed?._id === crashAt) throw new Error('Crashed.');
    return changed?._id;
  };
  const upgraded = { name: 'policy', migrations: [toCents] };
  const amounts = async () => (await prices.find().toArray()).map(({ amount }) => amount);

  await expect(startAndStop(upgraded)).rejects.toThrow('Crashed.');
  expect(await amounts()).toEqual([200, 200, 2, 2]);
  await expect(startAndStop({ name: 'policy' })).rejects.toThrow('newer Toolgate');

  crashAt = 'nowhere';
  await Promise.all([startAndStop(upgraded), startAndStop(upgraded)]);
  expect(await amounts()).toEqual([200, 200, 200, 200]);
  await expect(startAndStop({ name: 'policy' })).rejects.toThrow('format 2; this one reads 1');
});

test('the locks of a stalled transaction are freed, unless it is another program’s', async () => {
  async function stall(_id, appName?) {
    const connection = await connectDatabase(servers.env.MONGODB_URL, appName);
    const session = connection.getClient().startSession();
    session.startTransaction();
    await connection.db.collection('gateway_facts').insertOne({ _id }, { session });
    return { commit: () => session.commitTransaction().finally(() => connection.close()) };
  }
  const { context, stop } = await startBareService(servers.env, { name: 'gateway' });
  const [foreign, own] = [await stall('foreign', 'other'), await stall('own')];

  // Left to itself, MongoDB would hold the lock for a minute.
  const options = { upsert: true, maxTimeMS: 30_000 };
  await context.database.facts.updateOne({ _id: 'own' }, { $set: { value: 1 } }, options);
  await expect(own.commit()).rejects.toMatchObject({ codeName: 'NoSuchTransaction' });
  await foreign.commit();
  expect(await context.database.facts.countDocuments({ _id: 'foreign' })).toBe(1);
  await stop();
});
