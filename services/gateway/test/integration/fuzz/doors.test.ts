import { createHmac } from 'node:crypto';
import { BUS_REQUESTS, PUBLIC_OPERATIONS } from '@toolgate/contracts/api';
import { secretOf, startScriptedToolgate, type ScriptedToolgate } from '@toolgate/testing';
import fc from 'fast-check';
import { z } from 'zod';
import { joinBus, leaveBus } from '../bus-client';
import {
  brokenBody,
  inUrl,
  nearly,
  oddHeader,
  oddSegment,
  oddText,
  oddValue,
  sample,
  someOf,
} from './malformed';

const HANG_MS = 40_000;
const TIMEOUT_MS = 900_000;
const AT_ONCE = 8;

let world: ScriptedToolgate;
let logged = 0;

beforeAll(async () => {
  world = await startScriptedToolgate();
});
afterAll(async () => {
  await leaveBus();
  await world.stop();
});

/** Some doors wrap a fault of their own in a 200, so the log is read too. */
afterEach(async () => {
  const logs = world.toolgate.logs();
  const errors = logs.slice(logged).match(/^\{"level":[56]0.{0,600}/gm);
  logged = logs.length;
  expect(errors).toBeNull();
  expect((await world.toolgate.fetch('/readyz')).status).toBe(200);
});

async function faultOf({ path, method = 'POST', token = undefined, headers = {}, body }) {
  const isRaw = typeof body === 'string' || body instanceof Uint8Array;
  const sent = ['GET', 'DELETE'].includes(method) ? undefined : isRaw ? body : JSON.stringify(body);
  const what = `${method} ${path.slice(0, 200)} ${JSON.stringify(headers)} ${String(sent).slice(0, 300)}`;
  try {
    const response = await fetch(world.toolgate.url + path, {
      method,
      headers: { ...(token && { authorization: `Bearer ${token}` }), ...headers },
      body: sent,
      redirect: 'manual',
      signal: AbortSignal.timeout(HANG_MS),
    });
    const text = await response.text();
    const isFault = response.status === 500 || /"code":"internal"|"code":-32603/.test(text);
    return isFault ? [`${response.status} for ${what}`] : [];
  } catch (error) {
    return [`${error.cause ?? error} for ${what}`];
  }
}

async function faultsOf(requests) {
  const faults = [];
  for (let start = 0; start < requests.length; start += AT_ONCE) {
    faults.push(...(await Promise.all(requests.slice(start, start + AT_ONCE).map(faultOf))).flat());
  }
  return faults;
}

const inputOf = ({ input }) =>
  nearly(z.toJSONSchema(input, { io: 'input', unrepresentable: 'any' }));
const asText = (value) => (typeof value === 'string' ? value : JSON.stringify(value));
const queryOf = (fields) =>
  Object.entries(fields ?? {})
    .map(([name, value]) => `${inUrl(name)}=${inUrl(asText(value))}`)
    .join('&');

function tokenFor({ access }) {
  if (access.includes('agent')) return secretOf('novice');
  return access.includes('owner') ? secretOf('ada') : world.toolgate.operatorKey;
}

function requestsFor(operation) {
  const { method, path: pattern } = operation.route;
  const token = tokenFor(operation.route);
  const drawn = fc.tuple(inputOf(operation), oddSegment, brokenBody, fc.nat(5));
  return sample(drawn, 8).map(([input, segment, broken, dice]) => {
    const inBody = Object.entries(input).filter(([name]) => !pattern.includes(`{${name}}`));
    const fields = Object.fromEntries(inBody);
    const path = pattern.replaceAll(/\{(\w+)\}/g, (_, name) => {
      return dice === 0 ? segment : inUrl(asText(input[name] ?? '')) || '-';
    });
    const query = ['GET', 'DELETE'].includes(method) ? `?${queryOf(fields)}` : '';
    return { method, token, path: path + query, body: dice === 1 ? broken : fields };
  });
}

const META = {
  'io.modelcontextprotocol/protocolVersion': '2026-07-28',
  'io.modelcontextprotocol/clientCapabilities': {},
};
const MCP_METHODS = [
  ...['initialize', 'server/discover', 'ping', 'tools/list', 'tools/call', 'prompts/get'],
  ...['resources/read', 'tasks/get', 'tasks/cancel', 'tasks/update', 'notifications/cancelled'],
];

test(
  '/mcp',
  async () => {
    const fields = ['name', 'arguments', 'cursor', 'uri', 'taskId', 'requestId', 'task', '_meta'];
    const message = fc.record({
      jsonrpc: fc.constant('2.0'),
      id: fc.oneof({ weight: 5, arbitrary: fc.nat() }, oddValue),
      method: fc.constantFrom(...MCP_METHODS),
      params: someOf(fields, oddValue),
    });
    const metaKeys = [...Object.keys(META), 'progressToken', 'traceparent'];
    const names = ['mcp-protocol-version', 'mcp-name', 'origin', 'last-event-id', 'content-type'];
    const modern = fc.tuple(message, someOf(metaKeys, oddValue)).map(([body, meta]) => ({
      body: {
        ...body,
        params: { name: 'notes__get_echo', _meta: { ...META, ...meta }, ...body.params },
      },
      headers: {
        'mcp-protocol-version': '2026-07-28',
        'mcp-method': body.method,
        'mcp-name': 'notes__get_echo',
      },
    }));
    const other = fc.record({
      body: fc.oneof(message, fc.array(fc.oneof(message, oddValue), { maxLength: 3 }), brokenBody),
      headers: fc.oneof(fc.constant({}), someOf(names, oddHeader)),
    });
    const usual = {
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
    };
    const requests = sample(fc.oneof(modern, other), 300).map(({ body, headers }) => ({
      path: '/mcp',
      token: secretOf('novice'),
      headers: { ...usual, ...headers },
      body,
    }));
    expect(await faultsOf(requests)).toEqual([]);
  },
  TIMEOUT_MS,
);

test(
  'webhooks',
  async () => {
    const [owner, secret] = [world.as('ada'), `whsec_${'a'.repeat(32)}`];
    const schemes = ['github', 'standard', 'slack', 'stripe'];
    for (const id of schemes) {
      await owner.run('triggers.set', { id, agent: 'novice', webhook: { scheme: id, secret } });
      const { version } = await owner.run('triggers.review', { id });
      await owner.run('triggers.enable', { id, version });
    }
    const names = [
      ...['webhook-id', 'webhook-timestamp', 'webhook-signature', 'x-hub-signature-256'],
      ...['x-github-event', 'x-slack-signature', 'x-slack-request-timestamp', 'stripe-signature'],
    ];
    const body = fc.oneof(
      brokenBody,
      oddValue.map((value) => JSON.stringify(value)),
    );
    const forged = fc.record({
      path: fc.oneof(fc.constantFrom(...schemes), oddSegment).map((id) => `/v1/hooks/acme/${id}`),
      headers: fc.dictionary(fc.constantFrom(...names), oddHeader, { minKeys: 3 }),
      body,
    });
    const signed = body.map((bytes) => ({
      path: '/v1/hooks/acme/github',
      headers: {
        'x-hub-signature-256': `sha256=${createHmac('sha256', secret).update(bytes).digest('hex')}`,
      },
      body: bytes,
    }));
    expect(await faultsOf(sample(fc.oneof(forged, signed), 200))).toEqual([]);
  },
  TIMEOUT_MS,
);

test(
  'the bus',
  async () => {
    const faults = [];
    for (const id of ['novice', 'ada']) {
      const client = await joinBus(world, id);
      for (const [key, name] of Object.entries(BUS_REQUESTS)) {
        const input = inputOf(PUBLIC_OPERATIONS.find((operation) => operation.name === name));
        const body = fc.oneof(input, input, brokenBody.map(String));
        const headers = someOf(['traceparent', 'idempotency-key'], oddHeader);
        for (const request of sample(fc.tuple(body, headers), 10)) {
          const reply = await client.ask(key, ...request);
          if (reply.error?.code === 'internal') faults.push([key, request]);
        }
      }
    }
    expect(faults).toEqual([]);
  },
  TIMEOUT_MS,
);

test(
  'sign-in, OAuth and pages',
  async () => {
    const redirect_uri = 'http://127.0.0.1/back';
    const client = { redirect_uris: [redirect_uri], token_endpoint_auth_method: 'none' };
    const registered = await world.toolgate.fetch('/oauth/register', { body: client });
    const usual = {
      client_id: registered.body.client_id,
      redirect_uri,
      response_type: 'code',
      grant_type: 'authorization_code',
      code_challenge: 'a'.repeat(43),
      code_challenge_method: 'S256',
    };
    const names = [...Object.keys(usual), 'code', 'state', 'scope', 'resource', 'token', 'error'];
    const paths = [
      ...['/oauth/authorize', '/oauth/token', '/oauth/revoke', '/oauth/authorize/_'],
      ...['/oauth/consent/_', '/sso/_', '/sso/acme/callback', '/vendor-sign-in/start/_'],
      ...['/vendor-sign-in/callback', '/.well-known/_', '/console/_', '/_'],
    ];
    const headers = ['cookie', 'authorization', 'origin', 'range', 'accept', 'content-encoding'];
    const form = fc
      .record({
        method: fc.constantFrom('GET', 'POST'),
        path: fc.constantFrom(...paths),
        segment: oddSegment,
        fields: someOf(names, oddText).map((odd) => queryOf({ ...usual, ...odd })),
        headers: someOf(headers, oddHeader),
      })
      .map(({ method, path, segment, fields, headers }) => ({
        method,
        path: `${path.replace('_', segment)}?${fields}`,
        headers: { 'content-type': 'application/x-www-form-urlencoded', ...headers },
        body: fields,
      }));
    const metadata = [...Object.keys(client), 'client_name', 'grant_types', 'jwks', 'scope'];
    const registration = fc.record({
      path: fc.constant('/oauth/register'),
      headers: fc.constant({ 'content-type': 'application/json' }),
      body: fc.oneof(
        brokenBody,
        someOf(metadata, oddValue).map((odd) => ({ ...client, ...odd })),
      ),
    });
    expect(await faultsOf([...sample(form, 300), ...sample(registration, 40)])).toEqual([]);
  },
  TIMEOUT_MS,
);

// Last, since it changes settings. What removes things comes at its end.
test(
  'every REST route',
  async () => {
    const removes = ({ route }) => Number(route.method === 'DELETE');
    const requests = PUBLIC_OPERATIONS.toSorted(
      (left, right) => removes(left) - removes(right),
    ).flatMap(requestsFor);
    expect(await faultsOf(requests)).toEqual([]);
    // Had a request locked the callers out, the rest would have proved nothing.
    await world.as('ada').run('workspace.get', {});
    expect((await world.toolgate.fetch('/v1/tools', { token: secretOf('novice') })).status).toBe(
      200,
    );
  },
  TIMEOUT_MS,
);
