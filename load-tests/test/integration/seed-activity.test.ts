import { secretOf, testServers } from '@toolgate/testing';
import { asAudit, seedActivity } from '../../bench/record/seed';

test('the benchmarks can seed the activity log', async () => {
  const servers = await testServers();
  const env = { ...servers.env, TOOLGATE_MASTER_KEY: secretOf('master'), LOG_LEVEL: 'silent' };
  let stored;
  await asAudit(env, async (context) => {
    await seedActivity(context, 2000);
    const pages = await context.database.storedAs('call_pages').find().toArray();
    const documents = await context.database.storedAs('calls').countDocuments();
    stored = pages.reduce((sum, { count }) => sum + count, documents);
  }).finally(servers.stop);
  expect(stored).toBe(2000);
});
