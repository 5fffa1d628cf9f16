import { MONID_KEY, secretOf } from '@toolgate/testing';
import { given, openShop, scripted, type Shop } from './shop';

let shop: Shop;

beforeAll(async () => {
  shop = await openShop([scripted('/quick')], { api_key: 'withdrawn-key', opening_credits_usd: 1 });
});
afterAll(() => shop.close());

test('an owner alone replaces the key, which goes to the same address and is never shown', async () => {
  const { owner, scout, toolgate } = shop;
  expect(await owner.run('connections.get', { id: 'monid' })).toMatchObject({ status: 'failed' });
  await expect(
    toolgate.as(secretOf('admin')).run('monid.set-key', { api_key: MONID_KEY }),
  ).rejects.toMatchObject({ problem: { code: 'forbidden' } });

  const view = await owner.run('monid.set-key', { api_key: ` ${MONID_KEY}\n` });
  expect(view).toMatchObject({ status: 'ready', host: new URL(shop.monid.url).host });
  await owner.run('monid.endpoints.give', given('quick'));
  expect(await scout.call('monid__quick', { body: {} })).toMatchObject({ status: 'succeeded' });
  const seen = JSON.stringify([view, await owner.run('audit.list', {})]) + toolgate.logs();
  expect(seen).not.toContain(MONID_KEY);
});

test('a first key needs the badge confirmed, and nothing is stored without it', async () => {
  await shop.owner.run('connections.remove', { id: 'monid' });
  await expect(shop.owner.run('monid.set-key', { api_key: MONID_KEY })).rejects.toMatchObject({
    problem: { why: expect.stringContaining('third party') },
  });
  expect((await shop.owner.run('connections.list', {})).items).toEqual([]);
});
