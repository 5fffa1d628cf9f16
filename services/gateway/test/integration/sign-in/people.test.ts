import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import {
  createPerson,
  createWorkspace,
  invitePerson,
  listAccounts,
  reissueOwnerToken,
  removePerson,
  updatePerson,
  type PasswordLink,
} from '@toolgate/contracts/workspace';
import { startToolgate, waitFor, type TestToolgate } from '@toolgate/testing';
import { SMTPServer } from 'smtp-server';
import { Browser } from './browser';
import { everythingStored, foundFirm, FOUNDING, PASSWORD, tokenIn } from './firm';

const NEW_PASSWORD = 'walnut signal meadow';
const FORBIDDEN = { problem: { code: 'forbidden' } };

let toolgate: TestToolgate;
const mails: { to?: string; url: string }[] = [];
const smtp = new SMTPServer({
  authOptional: true,
  disabledCommands: ['STARTTLS'],
  disableReverseLookup: true,
  async onData(stream, { envelope }, done) {
    const unfolded = (await text(stream)).replaceAll('=\r\n', '');
    mails.push({ to: envelope.rcptTo[0]?.address, url: /http\S+/.exec(unfolded)?.[0] ?? '' });
    done();
  },
});

beforeAll(async () => {
  await once(smtp.listen(0, '127.0.0.1'), 'listening');
  const env = { TOOLGATE_PROXY_HOPS: '1' };
  toolgate = await startToolgate({ config: FOUNDING, env, processes: { gateway: 2 } });
});
afterAll(async () => {
  await toolgate?.stop();
  smtp.close();
});

const at = (path: string, replica = 0) => toolgate.urls[replica] + path;
const me = async (browser: Browser) => (await browser.open(at('/v1/me', 1))).status;
const signIn = (email: string, password = PASSWORD, browser = new Browser(), workspace?: string) =>
  browser.send('POST', at('/v1/session'), { email, password, workspace });
const redeem = (link: { url?: string }, fields = {}) =>
  toolgate.fetch('/v1/password', {
    body: { link_token: tokenIn(link), password: NEW_PASSWORD, ...fields },
  });

test('a file’s owner gets one link, which sets a password once', async () => {
  const firm = await foundFirm(toolgate);
  const [link, ...others] = firm.applied.links as [PasswordLink];
  expect([link.person, others]).toEqual(['chief', []]);
  expect(link.url).toMatch(`${toolgate.url}/set-password#`);
  expect((await firm.apply({})).links).toBeUndefined();

  const read = await toolgate.fetch('/v1/password/link', { body: { link_token: tokenIn(link) } });
  expect(read.body).toMatchObject({ person: { id: 'chief' }, has_password: false });
  expect((await redeem(link, { password: 'password1234' })).status).toBe(400);
  const replies = await Promise.all([redeem(link), redeem(link)]);
  expect(replies.map(({ status }) => status).sort()).toEqual([200, 410]);
  expect((await signIn(` ${firm.emailOf('chief').toUpperCase()}`, NEW_PASSWORD)).status).toBe(200);
});

test('an owner without an address gives one, and the operator can make another link', async () => {
  const operator = toolgate.as(toolgate.operatorKey);
  const { link: first } = await operator.run(createWorkspace, { id: 'made' });
  const { link } = await operator.run(reissueOwnerToken, { id: 'made' });
  expect((await redeem(first)).status).toBe(410);
  expect((await redeem(link)).body).toMatchObject({ error: { fields: ['email'] } });
  const { body } = await redeem(link, { email: 'own@made.example.com' });
  expect(body).toMatchObject({ person: { email: 'own@made.example.com' } });
});

test('a session opens people’s routes at any gateway, from Toolgate’s own pages only', async () => {
  const firm = await foundFirm(toolgate);
  await firm.enrol('chief');
  const browser = new Browser();
  const { headers, text } = await signIn(firm.emailOf('chief'), PASSWORD, browser);
  expect(headers.get('set-cookie')).toMatch(/^toolgate_session_\w{8}=.*HttpOnly; SameSite=Lax/);
  const cookie = browser.cookieHeader;
  const secret = cookie.split('=')[1] as string;
  expect(text).not.toContain(secret);
  expect(await me(browser)).toBe(200);

  const rename = async (headers: Record<string, string>) =>
    (await browser.open(at('/v1/workspace'), { method: 'PATCH', body: '{}', headers })).status;
  expect(await rename({ origin: toolgate.url })).toBe(200);
  expect(await rename({ 'sec-fetch-site': 'same-origin' })).toBe(200);
  expect(await rename({ 'sec-fetch-site': 'same-site' })).toBe(403);
  expect(await rename({ origin: 'http://127.0.0.1:1' })).toBe(403);
  expect(await rename({})).toBe(403);
  const foreign = await browser.send('DELETE', at('/v1/session'), undefined, 'https://example.com');
  expect(foreign.status).toBe(403);

  for (const path of ['/mcp', '/v1/calls']) {
    expect((await browser.send('POST', at(path), {})).status).toBe(401);
  }
  expect((await browser.open(at('/v1/tools'))).status).toBe(401);
  expect((await toolgate.fetch('/v1/me', { token: secret })).status).toBe(401);

  await browser.send('DELETE', at('/v1/session'));
  expect(browser.cookieHeader).toBe('');
  expect((await fetch(at('/v1/me', 1), { headers: { cookie } })).status).toBe(401);
  expect((await firm.audit()).map(({ action }) => action)).toEqual(
    expect.arrayContaining(['password.set', 'person.signed_in', 'session.revoked']),
  );
});

test('removing a person ends their session, and their password does not come back', async () => {
  const firm = await foundFirm(toolgate);
  const browser = await firm.enrol('clerk');
  await firm.as('chief').run(removePerson, { id: 'clerk' });
  expect(await me(browser)).toBe(401);
  await firm.as('chief').run(createPerson, { id: 'clerk', email: firm.emailOf('clerk') });
  expect((await signIn(firm.emailOf('clerk'))).status).toBe(401);
  expect(await me(browser)).toBe(401);
});

test('an admin can take over nobody, by a link, an address or a promotion', async () => {
  const firm = await foundFirm(toolgate);
  const admin = firm.as('deputy');
  await expect(admin.run(invitePerson, { id: 'chief' })).rejects.toMatchObject(FORBIDDEN);

  await admin.run(createPerson, { id: 'heir', email: firm.emailOf('heir') });
  const kept = await admin.run(invitePerson, { id: 'heir' });
  await firm.as('chief').run(updatePerson, { id: 'heir', role: 'admin' });
  expect((await redeem(kept)).status).toBe(410);

  const browser = await firm.enrol('clerk', { by: 'deputy' });
  await expect(admin.run(invitePerson, { id: 'clerk' })).rejects.toMatchObject(FORBIDDEN);
  const moved = admin.run(updatePerson, { id: 'clerk', email: 'mine@example.com' });
  await expect(moved).rejects.toMatchObject(FORBIDDEN);
  expect((await admin.run(listAccounts, {})).items[1]).toMatchObject({ has_password: true });

  await firm.as('chief').run(updatePerson, { id: 'clerk', role: 'owner' });
  expect(await me(browser)).toBe(401);
  expect((await signIn(firm.emailOf('clerk'))).status).toBe(401);
});

test('invitations and resets are e-mailed, and a reset ends sessions and tokens', async () => {
  const url = `smtp://127.0.0.1:${(smtp.server.address() as AddressInfo).port}`;
  const notifications = [{ id: 'mail', kind: 'email' as const, url, from: 'gate@example.com' }];
  const firm = await foundFirm(toolgate, { notifications });
  const invited = await firm.as('chief').run(invitePerson, { id: 'deputy' });
  expect(invited.emailed).toBe(true);
  expect(invited.url).toBeUndefined();
  expect(mails).toEqual([{ to: firm.emailOf('deputy'), url: expect.stringContaining('#') }]);
  const invitation = tokenIn(mails.pop() as { url: string });

  await firm.as('clerk').run('password.change', { password: PASSWORD });
  const browser = new Browser();
  await signIn(firm.emailOf('clerk'), PASSWORD, browser);
  const made = await browser.send('POST', at('/v1/people/clerk/token'), {});
  const { secret: token } = made.json as { secret: string };
  const reset = (email: string) => toolgate.fetch('/v1/password/reset', { body: { email } });
  const unknown = await reset('nobody@example.com');
  expect(await reset(firm.emailOf('clerk'))).toMatchObject({ status: 200, text: unknown.text });
  await waitFor(() => mails.length > 0);
  expect(await me(browser)).toBe(200);
  expect((await redeem(mails[0] as { url: string })).status).toBe(200);
  expect(await me(browser)).toBe(401);
  expect((await signIn(firm.emailOf('clerk'))).status).toBe(401);
  expect((await toolgate.fetch('/v1/me', { token })).status).toBe(401);

  const { documents, messages } = await everythingStored(toolgate);
  expect(documents).toContain('scrypt-');
  expect(messages + toolgate.logs() + JSON.stringify(await firm.audit())).not.toContain('scrypt-');
  for (const secret of [PASSWORD, NEW_PASSWORD, invitation, 'tg_session_']) {
    expect((documents + messages + toolgate.logs()).includes(secret)).toBe(false);
  }
});

test('changing a password needs the current one, and ends the other sessions', async () => {
  const firm = await foundFirm(toolgate);
  const [here, elsewhere] = [await firm.enrol('clerk'), new Browser()];
  await signIn(firm.emailOf('clerk'), PASSWORD, elsewhere);
  const change = (current_password: string) =>
    here.send('POST', at('/v1/me/password'), { current_password, password: NEW_PASSWORD });
  expect((await change('a wrong guess')).status).toBe(403);
  expect(await me(elsewhere)).toBe(200);
  expect((await change(PASSWORD)).status).toBe(200);
  expect([await me(here), await me(elsewhere)]).toEqual([200, 401]);
});

test('somebody in two workspaces chooses one', async () => {
  const [one, two] = [await foundFirm(toolgate), await foundFirm(toolgate)];
  const email = one.emailOf('clerk');
  await two.as('chief').run(updatePerson, { id: 'clerk', email });
  await Promise.all([one.enrol('clerk'), two.enrol('clerk')]);
  const { json, headers } = await signIn(email);
  expect(json).toEqual({ session: null, workspaces: [{ id: one.id }, { id: two.id }] });
  expect(headers.get('set-cookie')).toBeNull();
  const chosen = await signIn(email, PASSWORD, new Browser(), two.id);
  expect(chosen.json).toMatchObject({ session: { workspace: { id: two.id } } });
});

test('guesses at one account are counted across gateways and sources', async () => {
  const firm = await foundFirm(toolgate);
  await firm.enrol('clerk');
  const body = JSON.stringify({ email: firm.emailOf('clerk'), password: 'a wrong guess' });
  const guesses = Array.from({ length: 14 }, async (_, index) => {
    const headers = { 'x-forwarded-for': `192.0.2.${index}` };
    return (await fetch(at('/v1/session', index % 2), { method: 'POST', body, headers })).status;
  });
  expect((await Promise.all(guesses)).sort()).toEqual([...Array(10).fill(401), 429, 429, 429, 429]);
  const right = await signIn(firm.emailOf('clerk'));
  expect(right.status).toBe(429);
  expect(Number(right.headers.get('retry-after'))).toBeGreaterThan(60);
  await waitFor(async () => (await firm.audit()).some(({ action }) => action.endsWith('refused')));
});

test('one source is limited whatever the addresses, and others are not', async () => {
  const reset = async (index: number, source: string) => {
    const headers = { 'x-forwarded-for': `198.51.100.${index}, ${source}` };
    const body = JSON.stringify({ email: `nobody${index}@example.com` });
    return (await fetch(at('/v1/password/reset', index % 2), { method: 'POST', body, headers }))
      .status;
  };
  const statuses = await Promise.all(
    Array.from({ length: 32 }, (_, index) => reset(index, `2001:db8::${index + 1}`)),
  );
  expect(statuses.filter((status) => status === 429)).toHaveLength(2);
  expect(await reset(40, '2001:db8:0:1::1')).toBe(200);
});
