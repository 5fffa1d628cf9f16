import {
  roomyConnection,
  SignInBrowser,
  startHttpToolServer,
  startOAuthToolServer,
  startScriptedToolgate,
  waitFor,
} from '@toolgate/testing';

let vendor, shop, world;
const owner = () => world.as('ada');
const setKey = (value, name = 'shop_key') =>
  owner().run('secrets.set', { name, value, hosts: ['127.0.0.1'] });
const isReady = async (id) => (await owner().run('connections.get', { id })).status === 'ready';
const setLimit = (per_day) =>
  owner().run('connections.policy.update', { id: 'crm', limits: { per_day } });
const propose = (id, text) => world.as('novice').call(`${id}__save_note`, { text });
const approve = (call) => owner().run('approvals.approve', { id: call.approval.id });

async function signIn(account) {
  const { url } = await owner().run('connections.sign-in', { id: 'crm' });
  await new SignInBrowser(account).signIn(url);
  await waitFor(() => isReady('crm'));
}

beforeAll(async () => {
  vendor = await startOAuthToolServer();
  shop = await startHttpToolServer({ generation: 'modern' });
  const headers = { 'X-Key': '{{secrets.shop_key}}' };
  world = await startScriptedToolgate({
    connections: [
      roomyConnection('crm', { url: vendor.url, oauth: {} }),
      roomyConnection('shop', { url: shop.url, headers }),
    ],
  });
  await setKey('key-of-the-sandbox');
  await signIn('sandbox@vendor');
  await waitFor(() => isReady('shop'));
});

afterAll(async () => {
  await world?.stop();
  await Promise.all([vendor?.stop(), shop?.stop()]);
});

test('a call that was proposed under one key of the vault is not sent with another', async () => {
  const call = await propose('shop', 'For the sandbox');
  await setKey('key-of-the-real-shop');
  await approve(call);
  expect((await world.ended('novice', call)).error).toMatchObject({
    code: 'approval_void',
    why: expect.stringContaining('shop_key'),
  });
  expect(shop.calls).toEqual([]);

  const again = await propose('shop', 'For the sandbox');
  await approve(again);
  expect((await world.ended('novice', again)).status).toBe('succeeded');
});

test('saving the same key again, or another secret, voids nothing', async () => {
  await setKey('key-of-the-real-shop');
  const call = await propose('shop', 'Still wanted');
  await setKey('key-of-the-real-shop');
  await setKey('key-of-something-else', 'other_key');
  await approve(call);
  expect((await world.ended('novice', call)).status).toBe('succeeded');
});

test('an approved call that waits is not sent as an account that was linked meanwhile', async () => {
  await world.as('novice').call('crm__get_account');
  const call = await propose('crm', 'For the sandbox');
  await setLimit(1);
  expect((await approve(call)).account).toBe('sandbox@vendor');
  await signIn('real@vendor');
  await setLimit(1000);
  expect((await world.ended('novice', call)).error?.code).toBe('approval_void');
});

test('a sign-in that is made before the answer is the one that the approver is shown', async () => {
  const call = await propose('crm', 'For whoever is signed in');
  await signIn('second@vendor');
  expect((await approve(call)).account).toBe('second@vendor');
  expect((await world.ended('novice', call)).status).toBe('succeeded');
});
