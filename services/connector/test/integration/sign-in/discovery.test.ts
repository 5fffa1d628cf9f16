import { startPlainServer } from '@toolgate/testing';
import { discover, fixedServer, guardFor } from '../../../src/sign-in/discovery';
import { GrantRefused, requestTokens } from '../../../src/sign-in/oauth';
import { register } from '../../../src/sign-in/registration';

const OPEN = { publicOnly: false };
const resolvingTo = (address) => async () => [{ address, family: 4 }];
let vendor, documents;

function publish({ resource = {}, server = {} } = {}) {
  const { url } = vendor;
  documents = {
    '/.well-known/oauth-protected-resource/v1/mcp': {
      resource: `${url}/v1/mcp`,
      authorization_servers: [`${url}/tenant`],
      ...resource,
    },
    '/.well-known/oauth-authorization-server/tenant': {
      issuer: `${url}/tenant`,
      authorization_endpoint: `${url}/authorize`,
      token_endpoint: `${url}/token`,
      code_challenge_methods_supported: ['S256'],
      ...server,
    },
  };
  return discover(`${url}/v1/mcp`, OPEN);
}

beforeAll(async () => {
  vendor = await startPlainServer(({ path }, response) =>
    response.writeHead(documents[path] ? 200 : 404).end(JSON.stringify(documents[path])),
  );
});
afterAll(() => vendor.stop());

test('an issuer with a path is found, and the resource keeps its path', async () => {
  expect(await publish()).toMatchObject({
    resource: `${vendor.url}/v1/mcp`,
    metadata: { token_endpoint: `${vendor.url}/token` },
  });
});

test.each([
  [{ server: { issuer: 'https://elsewhere.example' } }, 'another issuer'],
  [{ server: { code_challenge_methods_supported: undefined } }, 'PKCE'],
  [{ server: { authorization_endpoint: 'javascript:void(0)' } }, 'does not describe'],
  [{ resource: { resource: 'https://elsewhere.example/v1/mcp' } }, 'another address'],
])('discovery refuses %j', async (fault, why) => {
  await expect(publish(fault)).rejects.toThrow(why);
});

test('a metadata document is used where it can be fetched, and otherwise an app is asked for', async () => {
  const server = await publish({ server: { client_id_metadata_document_supported: true } });
  expect(await register(server, 'https://gate.example')).toEqual({
    id: 'https://gate.example/vendor-sign-in/client.json',
  });
  await expect(register(server, 'http://127.0.0.1:8080')).rejects.toMatchObject({
    problem: {
      next_step: expect.stringContaining('http://127.0.0.1:8080/vendor-sign-in/callback'),
    },
  });
});

test('discovery, registration and the token request all pass the address guard', async () => {
  const guard = { publicOnly: true, resolve: resolvingTo('127.0.0.1') };
  const disguised = `https://mcp.vendor.example:${new URL(vendor.url).port}/v1/mcp`;
  await expect(discover(disguised, guard)).rejects.toThrow('not on the public internet');

  const found = await publish({ server: { registration_endpoint: `${vendor.url}/register` } });
  const server = { ...found, publicOnly: true };
  vendor.heard.length = 0;
  await expect(register(server, 'https://gate.example')).rejects.toThrow('https://');
  await expect(requestTokens({ server, client: { id: 'app' } }, {})).rejects.toThrow('https://');
  expect(vendor.heard).toEqual([]);
});

test('only a private server in the file may name private addresses', async () => {
  const isGuarded = async (isFromFile, address) =>
    (await guardFor('https://mcp.vendor.example', isFromFile, resolvingTo(address))).publicOnly;
  expect(await isGuarded(true, '10.0.0.5')).toBe(false);
  expect(await isGuarded(true, '93.184.216.34')).toBe(true);
  expect(await isGuarded(false, '10.0.0.5')).toBe(true);
});

test('a fixed endpoint may take JSON and refuse with status 200, and its words lose the token', async () => {
  documents = {
    '/token': { error: 'bad_refresh_token', error_description: 'old-refresh-token is spent' },
  };
  const endpoints = { authorization: vendor.url, token: `${vendor.url}/token`, takesJson: true };
  const party = {
    server: fixedServer(endpoints, false),
    client: { id: 'app', secret: 'app-secret' },
  };
  const error = await requestTokens(party, { refresh_token: 'old-refresh-token' }).catch(
    (thrown) => thrown,
  );

  expect(error).toBeInstanceOf(GrantRefused);
  expect(error.message).toContain('[hidden] is spent');
  expect(JSON.parse(vendor.heard.at(-1).body)).toEqual({
    refresh_token: 'old-refresh-token',
    client_id: 'app',
    client_secret: 'app-secret',
  });
});
