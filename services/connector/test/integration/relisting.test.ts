import { startMongo } from '@toolgate/servers';
import { openBackstage, startScriptedToolgate, temporaryDirectory } from '@toolgate/testing';

let mongo, world, backstage;

beforeAll(async () => {
  // The log of the usual server also has other tests' commits.
  mongo = await startMongo({ dataDir: temporaryDirectory() });
  const env = { MONGODB_URL: mongo.url };
  world = await startScriptedToolgate({ env });
  backstage = await openBackstage({ ...world.toolgate.env, ...env });
});

afterAll(async () => {
  await backstage.close();
  await world.stop();
  await mongo.stop();
});

test('listing tools that have not changed commits nothing, so an idle disk stays idle', async () => {
  const oplog = backstage.database.client.db('local').collection('oplog.rs');
  const emptyCommits = () => oplog.countDocuments({ 'o.msg': /^read-only transaction/ });
  await world.as('ada').run('connections.refresh', { id: 'notes' });
  const before = await emptyCommits();
  await world.as('ada').run('connections.refresh', { id: 'notes' });

  expect(await emptyCommits()).toBe(before);
});
