import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { findSso, getSso, invitePerson, removeSso, setSso } from '@toolgate/contracts/workspace';
import { openBackstage, startToolgate, type TestToolgate } from '@toolgate/testing';
import Provider from 'oidc-provider';
import { Browser } from './browser';
import { everythingStored, foundFirm, FOUNDING } from './firm';

const CLIENT = { client_id: 'toolgate', client_secret: 'a secret that the provider gave' };

const server = createServer();
let toolgate: TestToolgate;
let firm: Awaited<ReturnType<typeof foundFirm>>;
let issuer: string;

beforeAll(async () => {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  issuer = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  toolgate = await startToolgate({ config: FOUNDING });
  firm = await foundFirm(toolgate, { sso: { name: 'Staff login', issuer, ...CLIENT } });
  const { redirect_uri } = await firm.as('deputy').run(getSso, {});
  const provider = new Provider(issuer, {
    clients: [{ ...CLIENT, redirect_uris: [redirect_uri] }],
    claims: { email: ['email', 'email_verified'] },
    pkce: { required: () => true },
    findAccount: (_ctx, sub) => {
      const [email, mark] = sub.split(' ');
      return { accountId: sub, claims: () => ({ sub, email, email_verified: !mark }) };
    },
  });
  server.on('request', provider.callback());
});
afterAll(async () => {
  server.close().closeAllConnections();
  await toolgate?.stop();
});

async function signInAs(login: string, browser = new Browser(), returnTo = '/v1/me') {
  const query = new URLSearchParams({ return_to: returnTo });
  const form = await browser.open(`${toolgate.url}/sso/${firm.id}?${query}`);
  const consent = await browser.submit(form, { prompt: 'login', login });
  return browser.submit(consent, { prompt: 'consent' });
}

test('a verified address signs its person in, and returns them to their page', async () => {
  const page = await signInAs(firm.emailOf('clerk').toUpperCase());
  expect(page).toMatchObject({ url: `${toolgate.url}/v1/me`, json: { id: 'clerk' } });
  const invited = firm.as('deputy').run(invitePerson, { id: 'clerk' });
  await expect(invited).rejects.toMatchObject({ problem: { code: 'forbidden' } });
});

test('whoever adds a person sees no link, and the person signs in by the provider', async () => {
  const email = firm.emailOf('newcomer');
  const added = await firm.as('deputy').run('people.create', { email });
  expect(added.link).toEqual({
    person: 'newcomer',
    emailed: false,
    next_step: expect.stringContaining('single sign-on'),
  });
  expect((await signInAs(email)).json).toEqual({ id: 'newcomer', email, role: 'member' });
});

test('signing in at an address that somebody else set ends the person’s own ways in', async () => {
  await firm.as('chief').run('people.create', { id: 'moved', email: firm.emailOf('moved') });
  const own = new Browser();
  await signInAs(firm.emailOf('moved'), own);
  await firm.as('chief').run('people.update', { id: 'moved', email: firm.emailOf('alias') });
  const told = { id: 'moved', last_reset: { by: 'chief', cause: 'email' } };
  expect((await own.open(`${toolgate.url}/v1/me`)).json).toMatchObject(told);

  expect((await signInAs(firm.emailOf('alias'))).json).toMatchObject(told);
  expect((await own.open(`${toolgate.url}/v1/me`)).status).toBe(401);
});

describe('a provider that an owner has named through the API', () => {
  /** The API takes no loopback address, so the file's provider is given that history in storage. */
  async function rename() {
    const { database, close } = await openBackstage(toolgate.env);
    const records = database.collection<{ _id: string; json: string }>('workspace_records');
    const { _id, json } = await records.findOne({ _id: new RegExp(`^sso\\W${firm.id}\\W`) });
    const named_by = { person: 'chief', at: new Date().toISOString() };
    await records.updateOne(
      { _id },
      { $set: { json: JSON.stringify({ ...JSON.parse(json), named_by }) } },
    );
    await close();
  }
  const whoIs = async (id: string) => {
    const page = await signInAs(firm.emailOf(id));
    return page.status === 200 ? page.json : page.text;
  };
  const refusal = 'chief named this provider after you joined';

  test('signs in nobody who has yet to accept it, and accepting ends nothing', async () => {
    await rename();
    expect(await whoIs('deputy')).toContain(refusal);
    await firm.as('deputy').run('sso.accept', { issuer });
    const me = await whoIs('deputy');
    expect(me).toEqual({ id: 'deputy', role: 'admin', email: firm.emailOf('deputy') });

    await rename();
    expect(await whoIs('deputy')).toContain(refusal);
  });

  test('signs in that owner, a later person, and somebody who was reset for it', async () => {
    await rename();
    await firm.as('chief').run('people.create', { email: firm.emailOf('later') });
    for (const id of ['chief', 'later', 'later']) expect(await whoIs(id)).toMatchObject({ id });
    await firm.as('chief').run('people.invite', { id: 'deputy' });
    expect(await whoIs('deputy')).toMatchObject({ last_reset: { by: 'chief' } });
  });

  test('is new when its issuer or client changes, and not its name or secret', async () => {
    const other = await foundFirm(toolgate);
    const first = { issuer: 'https://id.example.com', ...CLIENT };
    const accept = () => other.as('clerk').run('sso.accept', { issuer: first.issuer });
    async function newAfter(changed: object) {
      await other.as('chief').run(setSso, { ...first, ...changed });
      return (await other.as('clerk').run('people.me', {})).new_sso;
    }
    expect(await newAfter({})).toEqual({ issuer: first.issuer, by: 'chief' });
    await accept();
    expect(await newAfter({ name: 'Renamed', client_secret: 'rotated' })).toBeUndefined();
    expect(await newAfter({ client_id: 'another' })).toBeDefined();
    await accept();
    expect(
      await newAfter({ client_id: 'another', issuer: 'https://id.example.org' }),
    ).toBeDefined();
    await expect(accept()).rejects.toMatchObject({ problem: { code: 'conflict' } });
  });
});

test('an unverified or unknown address signs nobody in', async () => {
  const browser = new Browser();
  expect((await signInAs(`${firm.emailOf('chief')} unverified`, browser)).text).toMatch(/verified/);
  expect((await browser.open(`${toolgate.url}/v1/me`)).status).toBe(401);
  const stranger = await signInAs('<b>@example.com');
  expect(stranger).toMatchObject({ status: 403, text: expect.stringContaining('&lt;b&gt;@') });
});

test('the provider’s answer works only in the browser that began, and leads nowhere else', async () => {
  const browser = new Browser(`${toolgate.url}/sso/${firm.id}/callback`);
  const { url } = await signInAs(firm.emailOf('chief'), browser, '@127.0.0.1:1');
  expect((await new Browser().open(url)).status).toBe(401);
  expect((await browser.open(url)).url).toBe(`${toolgate.url}/`);
});

test('a visitor finds single sign-on by the workspace’s id only', async () => {
  const visitor = firm.as('nobody');
  expect(await visitor.run(findSso, {})).toEqual({ sso: null, needs_workspace: true });
  expect((await visitor.run(findSso, { workspace: firm.id })).sso?.name).toBe('Staff login');
});

test('the API takes only public issuers, and no client secret can be read', async () => {
  const other = await foundFirm(toolgate);
  const owner = other.as('chief');
  for (const local of [issuer, issuer.replace('http:', 'https:')]) {
    const set = owner.run(setSso, { issuer: local, ...CLIENT });
    await expect(set).rejects.toMatchObject({ problem: { code: 'invalid_request' } });
  }
  const { provider } = await owner.run(setSso, { issuer: 'https://id.example.com', ...CLIENT });
  expect(provider).toMatchObject({ issuer: 'https://id.example.com' });
  const seen = JSON.stringify([provider, await other.audit(), await everythingStored(toolgate)]);
  expect(seen.includes(CLIENT.client_secret)).toBe(false);

  await owner.run(removeSso, {});
  expect((await toolgate.fetch(`/sso/${other.id}`)).status).toBe(404);
});
