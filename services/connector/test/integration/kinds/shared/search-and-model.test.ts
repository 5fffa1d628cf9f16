import { setSecret } from '@toolgate/contracts/connector';
import { secretOf, startToolgate, waitFor, type TestToolgate } from '@toolgate/testing';
import { startLocalServer, type LocalServer } from './local-server';
import { anthropic, brave, MODEL_KEY, SEARCH_KEY } from './provider-stand-ins';

let toolgate: TestToolgate;
let search: LocalServer;
let model: LocalServer;
let failureWithoutKey: string;

const call = (tool: string, args: Record<string, unknown>) =>
  toolgate.as(secretOf('scout')).call(tool, args);
const connection = async (id: string) =>
  (await toolgate.fetch(`/v1/connections/${id}`, { token: secretOf('owner') })).body as {
    status: string;
    failure: string;
  };
const store = (name: string, value: string) =>
  toolgate.as(secretOf('owner')).run(setSecret, { name, value, hosts: ['127.0.0.1'] });

beforeAll(async () => {
  [search, model] = await Promise.all([startLocalServer(brave), startLocalServer(anthropic)]);
  const tools = { '*': {} };
  const connections = [
    { id: 'web', search: { base_url: search.url }, tools },
    { id: 'wrong', search: { base_url: search.url, secret: 'old_key' }, tools },
    { id: 'llm', model: { base_url: model.url, max_tokens: 100 }, tools },
  ];
  toolgate = await startToolgate({
    config: {
      workspace: { id: 'acme' },
      people: [{ id: 'owner', role: 'owner' }],
      agents: [{ id: 'scout', level: 4 }],
      connections,
    },
  });
  failureWithoutKey = (await connection('web')).failure;
  await store('brave_api_key', SEARCH_KEY);
  await store('old_key', 'a-key-that-was-revoked');
  await store('anthropic_api_key', MODEL_KEY);
  for (const { id } of connections) {
    await waitFor(async () => (await connection(id)).status === 'ready');
  }
});

afterAll(async () => {
  await toolgate.stop();
  search.stop();
  model.stop();
});

test('a connection names the secret that it lacks, and connecting sends nothing', () => {
  expect(failureWithoutKey).toContain('brave_api_key');
  expect([...search.received, ...model.received]).toEqual([]);
});

test('web search pages through results', async () => {
  const first = await call('web__web_search', { query: 'a & b', count: 2, within: 'week' });
  const second = await call('web__web_search', { query: 'a & b', count: 2, page: 2 });
  expect(first.result?.structuredContent).toMatchObject({
    results: [{ title: 'one' }, { title: 'two' }],
    next_page: 2,
  });
  expect(second.result?.structuredContent).toEqual({
    results: [{ title: 'three', url: 'https://three.example', snippet: 'About three' }],
    next_page: null,
  });
});

test('a search that is refused says why, and how long to wait', async () => {
  expect((await call('web__web_search', { query: 'a '.repeat(51) })).error?.why).toContain(
    '50 words',
  );
  expect((await call('wrong__web_search', { query: 'a' })).error?.why).toContain(
    'token is invalid',
  );
  expect((await call('web__web_search', { query: 'busy' })).error?.retry_after_seconds).toBe(1);
});

test('the model answers within the owner’s cap, and its key never comes back', async () => {
  const { result } = await call('llm__generate_text', { prompt: 'Hello', system: 'Be brief' });
  expect(result?.structuredContent).toMatchObject({
    text: 'Hello [hidden]',
    usage: { output_tokens: 4 },
  });
  expect(JSON.parse(model.received[0]?.body ?? '')).toMatchObject({
    max_tokens: 100,
    system: 'Be brief',
  });
  expect((await call('llm__generate_text', { prompt: 'a', max_tokens: 101 })).error?.code).toBe(
    'invalid_arguments',
  );
  expect(toolgate.logs()).not.toContain(MODEL_KEY);
});

test('an overloaded model is a failure, and is not asked again', async () => {
  const before = model.received.length;
  const { status, error } = await call('llm__generate_text', { prompt: 'busy' });
  expect([status, error?.code]).toEqual(['failed', 'upstream_rejected']);
  expect(model.received.length).toBe(before + 1);
});
