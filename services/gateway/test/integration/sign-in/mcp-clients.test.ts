import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import {
  Client,
  StreamableHTTPClientTransport,
  UnauthorizedError,
  type OAuthClientProvider,
} from '@modelcontextprotocol/client';
import {
  listAgents,
  listConnectedApps,
  removePerson,
  revokeConnectedApp,
  updateAgent,
} from '@toolgate/contracts/workspace';
import { startHttpToolServer, startToolgate, waitFor, type TestToolgate } from '@toolgate/testing';
import { Browser } from './browser';
import { everythingStored, foundFirm, FOUNDING, PASSWORD } from './firm';

const REDIRECT = 'http://127.0.0.1:1/callback';
const VERIFIER = 'dBjftJeZ4CVP-mB92K27uhbUJU1p1r_wW1gFWFOEjXk';
const CHALLENGE = 'E9Melhoa2OwvFrEMTJguCHaoeK1t8URWbuGJSstw-cM';

let toolgate: TestToolgate;
let tools: Awaited<ReturnType<typeof startHttpToolServer>>;
let firm: Awaited<ReturnType<typeof foundFirm>>;
let browser: Browser;

beforeAll(async () => {
  tools = await startHttpToolServer({ generation: 'modern' });
  toolgate = await startToolgate({ config: FOUNDING, processes: { gateway: 2 } });
  const connections = [{ id: 'notes', mcp: { url: tools.url }, tools: { '*': {} } }];
  firm = await foundFirm(toolgate, { connections });
  browser = await firm.enrol('chief', { browser: new Browser(REDIRECT) });
});
afterAll(() => Promise.all([toolgate?.stop(), tools?.stop()]));

async function register(metadata = {}) {
  const body = { redirect_uris: [REDIRECT], token_endpoint_auth_method: 'none', ...metadata };
  const reply = await toolgate.fetch('/oauth/register', { body });
  return { status: reply.status, ...(reply.body as { client_id: string; client_secret?: string }) };
}

function authorize(client_id: string, params = {}, at = browser) {
  const query = new URLSearchParams({
    client_id,
    response_type: 'code',
    redirect_uri: REDIRECT,
    code_challenge: CHALLENGE,
    code_challenge_method: 'S256',
    ...params,
  });
  return at.open(`${toolgate.url}/oauth/authorize?${query}`);
}

async function askForTokens(fields: Record<string, string>, replica = 1) {
  const body = new URLSearchParams(fields);
  const response = await fetch(`${toolgate.urls[replica]}/oauth/token`, { method: 'POST', body });
  return (await response.json()) as Record<'access_token' | 'refresh_token' | 'scope', string>;
}

async function getCode(client_id: string, at = browser, ticks = 'permission=read') {
  const page = await authorize(client_id, { scope: 'openid offline_access' }, at);
  const { url } = await at.submit(page, `action=allow&${ticks}`);
  const code = new URL(url).searchParams.get('code') as string;
  return {
    grant_type: 'authorization_code',
    code,
    code_verifier: VERIFIER,
    redirect_uri: REDIRECT,
  };
}

async function connect(at = browser, ticks?: string) {
  const { client_id } = await register();
  const tokens = await askForTokens({ client_id, ...(await getCode(client_id, at, ticks)) });
  const refresh = (refresh_token = tokens.refresh_token, replica = 1) =>
    askForTokens({ client_id, grant_type: 'refresh_token', refresh_token }, replica);
  return { client_id, refresh, ...tokens };
}

async function works(token: string) {
  const body = { jsonrpc: '2.0', id: 1, method: 'ping' };
  const headers = { accept: 'application/json, text/event-stream' };
  const { status } = await toolgate.fetch('/mcp', { token, body, headers });
  expect([200, 401]).toContain(status);
  return status === 200;
}

function memoryProvider() {
  const kept: Record<string, never> = {};
  const keep = (name: string) => (value: unknown) => void (kept[name] = value as never);
  const provider: OAuthClientProvider = {
    redirectUrl: REDIRECT,
    clientMetadata: { client_name: 'Desk <b>helper\u202e', redirect_uris: [REDIRECT] },
    clientInformation: () => kept.client,
    saveClientInformation: keep('client'),
    tokens: () => kept.tokens,
    saveTokens: keep('tokens'),
    codeVerifier: () => kept.verifier ?? '',
    saveCodeVerifier: keep('verifier'),
    discoveryState: () => kept.discovery,
    saveDiscoveryState: keep('discovery'),
    redirectToAuthorization: keep('url'),
  };
  return { provider, kept };
}

test('the official client, given only the URL, gets what the person picks', async () => {
  await firm.enrol('clerk');
  const { provider: authProvider, kept } = memoryProvider();
  const transport = () =>
    new StreamableHTTPClientTransport(new URL(`${toolgate.url}/mcp`), { authProvider });
  const newClient = () => new Client({ name: 'test', version: '1' });
  const first = transport();
  await expect(newClient().connect(first)).rejects.toBeInstanceOf(UnauthorizedError);

  const person = new Browser(REDIRECT);
  const form = await person.open(String(kept.url));
  expect(form.text).toContain('<bdi>Desk &lt;b&gt;helper</bdi>');
  expect(form.text).toContain('<strong>127.0.0.1:1</strong>');
  expect(form.headers.get('content-security-policy')).toMatch(
    /default-src 'none'.*ancestors 'none'/,
  );
  const login = { action: 'sign-in', email: firm.emailOf('clerk') };
  const wrong = await person.submit(form, { ...login, password: 'a wrong guess' });
  expect(wrong).toMatchObject({ status: 401, text: expect.stringContaining(login.email) });
  const consent = await person.submit(form, { ...login, password: PASSWORD });
  expect((await person.submit(consent, 'action=allow')).text).toContain('No permission is ticked');
  const { url } = await person.submit(consent, 'action=allow&permission=read');
  await first.finishAuth(new URL(url).searchParams);
  expect(kept.tokens).toMatchObject({ scope: 'read', refresh_token: expect.any(String) });

  const client = newClient();
  await client.connect(transport());
  const names = (await client.listTools()).tools.map(({ name }) => name);
  expect(names).toContain('notes__get_echo');
  expect(names).not.toContain('notes__save_note');
  const call = (name: string) => client.callTool({ name, arguments: { text: 'Hello' } });
  expect((await call('notes__get_echo')).isError).toBeFalsy();
  expect(JSON.stringify(await call('notes__save_note'))).toContain('needs the write permission');
  await client.close();

  const { items } = await firm.as('deputy').run(listAgents, {});
  expect(items).toMatchObject([{ level: 1, acts_for: ['clerk'], permissions: ['read'] }]);
  const raised = firm.as('chief').run(updateAgent, { id: items[0]?.id as string, level: 5 });
  await expect(raised).rejects.toMatchObject({ problem: { code: 'conflict' } });
});

test('a token counts only at /mcp, and ends when its own person revokes it', async () => {
  const { access_token, refresh, client_id } = await connect();
  expect(await works(access_token)).toBe(true);
  for (const path of ['/v1/tools', '/v1/approvals']) {
    expect((await toolgate.fetch(path, { token: access_token })).status).toBe(401);
  }
  const { items } = await firm.as('chief').run(listConnectedApps, {});
  const id = items.find((app) => app.client_id === client_id)?.id as string;
  const byOther = firm.as('clerk').run(revokeConnectedApp, { id });
  await expect(byOther).rejects.toMatchObject({ problem: { code: 'not_found' } });
  await firm.as('chief').run(revokeConnectedApp, { id });
  expect(await works(access_token)).toBe(false);
  expect(await refresh()).toMatchObject({ error: 'invalid_grant' });
});

test('an app’s proposal outlives its tokens, and is withdrawn when the app is revoked', async () => {
  const { access_token: token, refresh, client_id } = await connect(browser, 'permission=write');
  const params = { name: 'notes__save_note', arguments: { text: 'Hello' } };
  const body = { jsonrpc: '2.0', id: 1, method: 'tools/call', params };
  const headers = { accept: 'application/json, text/event-stream' };
  await toolgate.fetch('/mcp', { token, body, headers });
  let latest;
  for (let count = 0; count < 3; count += 1) latest = await refresh(latest?.refresh_token);
  await waitFor(async () => !(await works(token)));

  const chief = firm.as('chief');
  const proposals = async (status) => (await chief.run('approvals.list', { status })).items;
  expect(await proposals('pending')).toHaveLength(1);
  const { items } = await chief.run(listConnectedApps, {});
  await chief.run(revokeConnectedApp, { id: items.find((app) => app.client_id === client_id).id });
  await waitFor(async () => (await proposals('withdrawn')).length === 1);
});

test('refresh tokens rotate, and one that is used again disconnects the app', async () => {
  const { refresh, refresh_token } = await connect();
  const second = await refresh();
  expect(second.refresh_token).not.toBe(refresh_token);
  expect(await works(second.access_token)).toBe(true);
  expect(await refresh(refresh_token, 0)).toMatchObject({ error: 'invalid_grant' });
  expect(await works(second.access_token)).toBe(false);
});

test('a renewed token states every permission that it has', async () => {
  const { client_id } = await register();
  const code = await getCode(client_id, browser, 'permission=read&permission=delete');
  const { refresh_token } = await askForTokens({ client_id, ...code });
  const renewal = { client_id, grant_type: 'refresh_token', refresh_token, scope: 'read' };
  expect((await askForTokens(renewal)).scope).toBe('read delete');
});

test('a code that two gateways are shown at once gives one token at most', async () => {
  const { client_id } = await register();
  const fields = { client_id, ...(await getCode(client_id)) };
  const wrong = await askForTokens({ ...fields, code_verifier: 'x'.repeat(43) });
  expect(wrong).toMatchObject({ error: 'invalid_grant' });
  const replies = await Promise.all([askForTokens(fields, 0), askForTokens(fields, 1)]);
  expect(replies).toContainEqual(expect.objectContaining({ error: 'invalid_grant' }));
});

test('an app ends when it revokes its token, or its person is removed', async () => {
  const { client_id, access_token: token } = await connect();
  const body = new URLSearchParams({ client_id, token });
  await fetch(`${toolgate.url}/oauth/revoke`, { method: 'POST', body });
  expect(await works(token)).toBe(false);

  const app = await connect(await firm.enrol('deputy', { browser: new Browser(REDIRECT) }));
  expect(await works(app.access_token)).toBe(true);
  await firm.as('chief').run(removePerson, { id: 'deputy' });
  await waitFor(async () => !(await works(app.access_token)));
  expect(await app.refresh()).toMatchObject({ error: 'invalid_grant' });
});

test('an app ends when somebody else resets its person', async () => {
  const app = await connect(await firm.enrol('clerk', { browser: new Browser(REDIRECT) }));
  expect(await works(app.access_token)).toBe(true);
  await firm.as('chief').run('people.invite', { id: 'clerk' });
  await waitFor(async () => !(await works(app.access_token)));
  expect(await app.refresh()).toMatchObject({ error: 'invalid_grant' });
});

test('no token, code or client secret is stored', async () => {
  const { client_id, client_secret = '' } = await register({
    token_endpoint_auth_method: 'client_secret_post',
  });
  const fields = { client_id, ...(await getCode(client_id)) };
  const wrong = await askForTokens({ ...fields, client_secret: 'guess' });
  expect(wrong).toMatchObject({ error: 'invalid_client' });
  const { access_token, refresh_token } = await askForTokens({ ...fields, client_secret });
  expect(await works(access_token)).toBe(true);
  const stored = JSON.stringify(await everythingStored(toolgate)) + toolgate.logs();
  expect(stored).toContain(client_id);
  const secrets = [client_secret, fields.code, access_token, refresh_token];
  expect(secrets.filter((secret) => stored.includes(secret))).toEqual([]);
});

test('consent is asked each time, of the browser that began, on Toolgate’s own page', async () => {
  const { client_id } = await connect();
  const page = await authorize(client_id, { scope: 'read delete' });
  expect(page.text.match(/(?<=name="permission" value=")\w+/g)).toEqual(['read', 'delete']);
  expect((await new Browser().open(page.url)).status).toBe(410);
  const forged = await browser.submit(page, 'action=allow&permission=read', 'https://example.com');
  expect(forged.status).toBe(403);
  expect((await browser.submit(page, 'action=allow&permission=spending')).status).toBe(400);
  expect((await browser.submit(page, 'action=deny')).url).toContain('error=access_denied');
});

test('requests without PKCE, for another resource or to another address are refused', async () => {
  const { client_id } = await register();
  const plain = await authorize(client_id, { code_challenge: '', code_challenge_method: '' });
  expect(plain.url).toContain('error=invalid_request');
  const elsewhere = await authorize(client_id, { resource: 'https://example.com/mcp' });
  expect(elsewhere.url).toContain('error=invalid_target');
  const diverted = await authorize(client_id, { redirect_uri: `${REDIRECT}/other` });
  expect(diverted).toMatchObject({ status: 400, text: expect.stringContaining('redirect_uri') });
});

test('a client ID that is an address on this machine is not fetched', async () => {
  let connections = 0;
  const server = createServer((socket) => {
    connections += 1;
    socket.destroy();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const page = await authorize(`https://127.0.0.1:${(server.address() as AddressInfo).port}/app`);
  server.close();
  expect(page.text).toContain('metadata document fetch failed');
  expect(connections).toBe(0);
});

test('registration takes what clients send, within bounds and a rate', async () => {
  const statusOf = async (metadata: object) => (await register(metadata)).status;
  expect(await statusOf({ redirect_uris: ['cursor://app/callback'], scope: 'mcp:x' })).toBe(201);
  expect(await statusOf({ redirect_uris: ['https://example.com/callback'] })).toBe(201);
  const unprotected = { application_type: 'web', redirect_uris: ['http://example.com/'] };
  expect(await statusOf(unprotected)).toBe(400);
  expect(await statusOf({ redirect_uris: ['javascript:alert(1)'] })).toBe(400);
  expect(await statusOf({ client_name: 'x'.repeat(9000) })).toBe(400);
  await Promise.all(Array.from({ length: 100 }, () => register()));
  expect(await register()).toMatchObject({ status: 429, error: 'too_many_requests' });
});
