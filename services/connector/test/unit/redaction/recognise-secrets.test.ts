import { createHash } from 'node:crypto';
import { secretsAmong } from '../../../src/redaction/recognise-secrets';
import { secretRemover } from '../../../src/redaction/secret-remover';

const RANDOM = 'q7ZkP2xVb9LmT4cRw8YhN3dF';
const UUID = '3f2b8c1e-9a4d-4e6f-b7c5-0d1e2f3a4b5c';
const echoed = (name, value, text) => secretRemover(secretsAmong([[name, value]])).fromText(text);

test.each([
  ['url', `https://mcp.example.com/s/${RANDOM}/mcp`, RANDOM],
  ['url', `https://mcp.example.com/${UUID}/sse`, UUID],
  ['url', `https://mcp.example.com/mcp?k=${RANDOM}`, RANDOM],
  ['', 'https://mcp.example.com/mcp?api_key=open-sesame', 'open-sesame'],
  ['DATABASE', 'postgres://app:p%40ss%20word@db.example.com/shop', 'p@ss word'],
  ['DATABASE', 'redis://:with@sign-inside@db.example.com', 'with@sign-inside'],
  ['REMOTE', `https://${RANDOM}@git.example.com/acme/shop`, RANDOM],
  ['X-Shop', `Signed ${RANDOM}`, RANDOM],
  ['--header', `X-Shop:${RANDOM}`, RANDOM],
  ['SHOP', `{"x":"shp_${RANDOM}"}`, `shp_${RANDOM}`],
])('the credential in %s %s is taken out', (name, value, secret) => {
  expect(echoed(name, value, `Saw ${secret}.`)).toBe('Saw [hidden].');
});

test.each([
  ['', `/srv/data/${UUID}/reports`],
  ['ROOT', './exports/Q3Reports2026Final'],
  ['X-Customer', 'northwindtradersholdings'],
  ['X-Customer', 'AcmeCorporationEurope2024'],
  ['CLUSTER', 'acme-eu-west-1-k8s-prod-v2'],
  ['HOST', 'd1a2b3c4d5e6f7g8.cdn.example.com'],
  ['AZURE_TENANT_ID', UUID],
  ['--projectId', RANDOM],
  ['url', `https://example.com/tenants/${UUID}/streamable-http-endpoint?region=europe-west`],
  ['', '@modelcontextprotocol/server-filesystem'],
  ['Authorization', 'Bearer {{secrets.shop_key}}'],
])('the ordinary value %s %s stays in results', (name, value) => {
  expect(echoed(name, value, value)).toBe(value);
});

test.each(['hex', 'base64', 'base64url'])('99 in 100 random %s keys are known by look', (code) => {
  const keys = Array.from({ length: 2000 }, (_, seed) =>
    createHash('sha256').update(String(seed)).digest().subarray(0, 24).toString(code),
  );
  const missed = keys.filter((key) => !secretsAmong([['X-Shop', key]]).includes(key));
  expect(missed.length).toBeLessThan(keys.length / 100);
});

describe('a credential of fewer than eight characters', () => {
  test.each([
    ['DB_PASSWORD', 'hunter2', 'Login with hunter2 failed', 'Login with [hidden] failed'],
    ['DB_PASSWORD', 'p@ss!', 'a\\np%40ss!', 'a\\n[hidden]'],
    ['DB_PASSWORD', 'shop', 'shop: DB_PASSWORD=shop', 'shop: DB_PASSWORD=[hidden]'],
    ['DB', 'mysql://app:app@db/app', 'mysql://app:app@db/app', 'mysql://app:[hidden]@db/app'],
    ['Authorization', 'Bearer 4711', '4711 rows, token 4711', '4711 rows, token [hidden]'],
    ['X-Api-Key', 'abc', '{\\"x-api-key\\": \\"abc\\"}', '{\\"x-api-key\\": \\"[hidden]\\"}'],
  ])('in %s %s is taken out', (name, value, text, clean) => {
    expect(echoed(name, value, text)).toBe(clean);
  });

  test.each([
    ['DB_PASSWORD', 'abc123', 'commit 9fabc123e'],
    ['DB_PASSWORD', 'test', 'The test of the password tester passed.'],
    ['DB_PASSWORD', '', 'password: none'],
    ['AUTH_ENABLED', 'true', 'has_token: true'],
    ['CACHE_BYPASS', '1', 'Primary key: 1'],
    ['USE_API_KEY', 'False', 'is_secret: False'],
    ['API_KEY', 'none', 'Foreign key: none'],
    ['PROJECT_KEY', 'OPS', 'project_key: OPS'],
    ['MAX_TOKENS', '4096', 'token 4096'],
    ['Authorization', `Bearer ${RANDOM}`, 'Authorization: Bearer <key>'],
  ])('in %s %s leaves ordinary text whole', (name, value, text) => {
    expect(echoed(name, value, text)).toBe(text);
  });

  test('is not seen in a switch, so a record keeps its key', () => {
    const json = '{"key":1,"parent_key":"1"}';
    expect(secretRemover(secretsAmong([['REQUIRE_TOKEN', '1']])).fromJson(json)).toBe(json);
  });

  test('is taken out of a field that is named for one, and of no other', () => {
    const json = '{"id":1234,"password":1234,"env":{"API_TOKEN":"1234"},"zip":"1234"}';
    expect(secretRemover(['1234']).fromJson(json)).toBe(
      '{"id":1234,"password":"[hidden]","env":{"API_TOKEN":"[hidden]"},"zip":"1234"}',
    );
  });
});
