import { startBareService, testServers } from '@toolgate/testing';
import { MIGRATIONS } from '../../../../src/migrations';
import { search } from '../../../../src/kinds/knowledge-base/search';
import { documentsIn } from '../../../../src/kinds/knowledge-base/store';
import { NEEDS } from '../../../../src/needs';

let servers, service;

beforeAll(async () => {
  servers = await testServers();
  service = await startBareService(servers.env, { name: 'connector', needs: NEEDS });
});
afterAll(async () => {
  await service?.stop();
  await servers?.stop();
});

test('unspaced documents of format 1 are found after the upgrade', async () => {
  const documents = await documentsIn(service.context.database);
  const stored = ['one', 'two'].flatMap((shelf) =>
    Array.from({ length: 14 }, (_, index) => ({
      workspace: 'acme',
      shelf,
      document_id: `doc-${index}`,
      title: 'Policy',
      text: index % 2 === 0 ? '我们的退款政策' : 'Refunds take ten days.',
    })),
  );
  await documents.insertMany(stored);
  await (await startBareService(servers.env, { name: 'connector', migrations: MIGRATIONS })).stop();

  for (const id of ['one', 'two']) {
    const shelf = { id, documents: 14, characters: 0 };
    expect((await search(documents, shelf, { query: '退款', limit: 1 })).matches).toBe(7);
  }
  expect(await documents.countDocuments({ is_unspaced: true })).toBe(14);
});
