import {
  addPerson,
  claimTokenBy,
  openBackstage,
  secretOf,
  SignInBrowser,
  startOAuthToolServer,
  startToolgate,
  waitFor,
} from '@toolgate/testing';

const PEOPLE = ['invited', 'tokened', 'moved', 'boss', 'filed', 'late', 'busy', 'own'];
let vendor, toolgate;

const as = (id) => toolgate.as(secretOf(id));
const linkFor = async (client) => (await client.run('connections.sign-in', { id: 'crm' })).url;
const signIn = async (client) => new SignInBrowser('me@vendor').signIn(await linkFor(client));
const accounts = async () =>
  (await as('owner').run('connections.sign-ins', { id: 'crm' })).items.map((it) => it.account);
const personalTo = async (person) =>
  (await as('owner').run('connections.list', {})).items.filter((it) => it.personal_to === person);

async function outcomeOf(key, onBehalfOf) {
  const call = await toolgate.as(key).call('crm__get_account', {}, { onBehalfOf });
  return call.error?.why ?? call.status;
}

/** The API takes no loopback address, so the file's connection is given to its person in storage. */
async function makePersonal(id, person) {
  await toolgate.kill('connector');
  const { database, close } = await openBackstage(toolgate.env);
  const records = database.collection('connector_records');
  const { _id, json } = await records.findOne({ _id: new RegExp(`^connection\\Wacme\\W${id}$`) });
  const personal = JSON.stringify({ ...JSON.parse(json), personal_to: person });
  await records.updateOne({ _id }, { $set: { json: personal } });
  await close();
  await toolgate.startService('connector');
}

beforeAll(async () => {
  vendor = await startOAuthToolServer();
  const roles = { boss: 'owner', invited: 'admin' };
  toolgate = await startToolgate({
    processes: { connector: 2 },
    config: {
      workspace: { id: 'acme' },
      people: [{ id: 'owner', role: 'owner' }, ...PEOPLE.map((id) => ({ id, role: roles[id] }))],
      agents: [{ id: 'assistant', acts_for: PEOPLE }],
      connections: [
        {
          id: 'crm',
          mcp: { url: vendor.url, oauth: { sign_in: 'each_member' } },
          tools: { get_account: {} },
        },
        { id: 'diary', mcp: { url: vendor.url, headers: { 'x-key': secretOf('the diary') } } },
      ],
    },
  });
  await makePersonal('diary', 'late');
  await signIn(as('owner'));
});

afterAll(async () => {
  await toolgate?.stop();
  await vendor?.stop();
});

test.each([
  ['invited', () => as('owner').run('people.invite', { id: 'invited' })],
  ['tokened', () => as('owner').run('people.reissue-token', { id: 'tokened' })],
  ['moved', () => as('owner').run('people.update', { id: 'moved', email: 'x@example.com' })],
  [
    'boss',
    () =>
      toolgate
        .as(toolgate.operatorKey)
        .run('workspaces.reissue-token', { id: 'acme', person: 'boss' }),
  ],
])('resetting %s ends their vendor sign-in and consents, and tells them', async (person, reset) => {
  const agent = `${person}s`;
  const { key } = await as('owner').run('agents.create', { id: agent, acts_for: [person] });
  await signIn(as(person));
  await as(person).run('consents.give', { agent, key: key.id });
  expect(await outcomeOf(key.secret)).toBe('succeeded');

  const reply = await reset();
  expect(await accounts()).not.toContain(person);
  expect(await accounts()).toContain('owner');
  await waitFor(async () => {
    const { items } = await as('owner').run('audit.list', { action: 'sign_in.revoked' });
    return items.some(({ target }) => target === `crm/${person}`);
  });

  const token = reply.secret ?? (reply.link && (await claimTokenBy(as('owner'), reply.link)));
  const back = toolgate.as(token ?? secretOf(person));
  expect((await back.run('people.me', {})).last_reset.notice).toContain('vendor sign-ins');
  await signIn(back);
  expect(await outcomeOf(key.secret)).toContain('have not allowed this key to read and change');
  expect(await outcomeOf(secretOf('assistant'), person)).toBe('succeeded');
});

test('a key that the person made goes on working, but needs their consent', async () => {
  const first = toolgate.as(await addPerson(as('owner'), { id: 'maker', role: 'admin' }));
  const { key } = await first.run('agents.create', { id: 'makers', acts_for: ['maker'] });
  const link = await as('owner').run('people.invite', { id: 'maker' });
  const second = toolgate.as(await claimTokenBy(first, link));
  await signIn(second);
  expect(await outcomeOf(key.secret)).toContain('have not allowed this key');
  await second.run('consents.give', { agent: 'makers', key: key.id });
  expect(await outcomeOf(key.secret)).toBe('succeeded');
});

test('what the person sets up while the link is open ends when it is used', async () => {
  const link = await as('owner').run('people.invite', { id: 'filed' });
  await signIn(as('filed'));
  expect(await accounts()).toContain('filed');

  await claimTokenBy(as('owner'), link);
  expect(await accounts()).not.toContain('filed');
});

test('a vendor sign-in that was begun before a reset cannot be finished after it', async () => {
  const browser = new SignInBrowser('me@vendor');
  const { url } = await browser.untilCallback(await linkFor(as('busy')));
  await as('owner').run('people.invite', { id: 'busy' });
  expect((await browser.visit(url)).text).toContain('during the sign-in');
  expect(await accounts()).not.toContain('busy');
});

test('replacing one’s own token or password ends nothing', async () => {
  await signIn(as('own'));
  const password = { password: 'plum kettle harbour', email: 'own@example.com' };
  await as('own').run('password.change', password);
  await as('own').run('people.reissue-token', { id: 'own' });
  expect(await accounts()).toContain('own');
});

test('a link lets nobody in until a connector has ended sign-ins and personal connections', async () => {
  await signIn(as('late'));
  const before = await accounts();
  expect(await personalTo('late')).toHaveLength(1);
  await toolgate.kill('connector');
  const link = await as('owner').run('people.invite', { id: 'late' });
  await expect(claimTokenBy(as('owner'), link)).rejects.toMatchObject({
    problem: { code: 'unavailable' },
  });

  await toolgate.startService('connector');
  await waitFor(async () => !(await accounts()).includes('late'));
  await claimTokenBy(as('owner'), link);
  expect(await accounts()).toEqual(before.filter((account) => account !== 'late'));
  expect(await personalTo('late')).toEqual([]);
});
