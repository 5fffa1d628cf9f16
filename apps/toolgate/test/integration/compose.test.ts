import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { connect, jwtAuthenticator } from '@nats-io/transport-node';
import { ToolgateClient } from '@toolgate/client';
import { approve } from '@toolgate/contracts/approval';
import { hasEnded } from '@toolgate/contracts/calls';
import { getCall } from '@toolgate/contracts/gateway';
import { ServiceName } from '@toolgate/contracts/primitives';
import { serviceKeyOf } from '@toolgate/service';
import {
  MONID_KEY,
  roomyConnection,
  secretOf,
  startHttpToolServer,
  startMonid,
  startPlainServer,
  usd,
  waitFor,
  withSecrets,
} from '@toolgate/testing';
import mongoose from 'mongoose';
import { toolgate } from './command';
import { CHECKOUT, deploy, setFirstPassword, tool } from './deployed';

const TRACE = '4bf92f3577b34da6a3ce929d0e0e4736';
let site, server, monid, collector, compose;

async function render(secrets: string) {
  const args = ['--profile', 'observe', 'config', '--format', 'json'];
  compose = JSON.parse(await tool('docker-compose', args, { TOOLGATE_SECRETS: secrets })).services;
  const container = (name) => ({ command: compose[name].command, env: compose[name].environment });
  const config = withSecrets({
    workspace: { id: 'main' },
    people: [{ id: 'owner', role: 'owner' }],
    agents: [{ id: 'proven', level: 4 }, { id: 'novice' }],
    connections: [roomyConnection('notes', { url: server.url })],
    monid: {
      api_key: MONID_KEY,
      base_url: monid.url,
      opening_credits_usd: 1,
      endpoints: [
        { id: 'find', provider: 'acme', endpoint: '/find', agents: ['proven'], read_only: true },
        { id: 'slow', provider: 'acme', endpoint: '/slow', agents: ['proven'], read_only: true },
      ],
    },
  });
  const names = Object.keys(compose).filter((name) => compose[name].command?.length === 2);
  return {
    services: Object.fromEntries(
      names.filter((name) => name !== 'nats').map((name) => [name, container(name)]),
    ),
    database: container('database-users'),
    apply: container('apply'),
    config: JSON.stringify(config),
  };
}

beforeAll(async () => {
  server = await startHttpToolServer({ generation: 'modern' });
  const price = { type: 'PER_CALL', amount: usd(0.001) };
  const run = () => ({ micros: 1000, output: {} });
  const slow = {
    provider: 'acme',
    endpoint: '/slow',
    price,
    isPolled: true,
    run: () => ({ status: 'RUNNING' }),
  };
  const input = { body: { type: 'object' } };
  monid = await startMonid([{ provider: 'acme', endpoint: '/find', price, input, run }, slow]);
  collector = await startPlainServer((_, response) => response.end('{}'));
  const env = {
    OTEL_EXPORTER_OTLP_ENDPOINT: collector.url,
    OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json',
    OTEL_TRACES_SAMPLER_ARG: '0',
    OTEL_BSP_SCHEDULE_DELAY: '50',
    OTEL_METRIC_EXPORT_INTERVAL: '2000',
  };
  site = await deploy(render, { env });
}, 300_000);

afterAll(async () => {
  await site?.stop();
  await Promise.all([server.stop(), monid.close(), collector.stop()]);
});

const as = (id: string, trace?: string) =>
  new ToolgateClient({
    url: site.url,
    token: secretOf(id),
    traceparent: () => trace && `00-${trace}-00f067aa0ba902b7-01`,
  });

const masterKey = () =>
  JSON.parse(readFileSync(join(site.secrets, 'root-keys.json'), 'utf8')).master_key;

const ended = (agent: string, { id }) =>
  waitFor(
    async () => {
      const call = await as(agent).run(getCall, { id, wait: 5 });
      return hasEnded(call.status) && call;
    },
    { timeoutMs: 45_000 },
  );

const exported = (path: string) =>
  collector.heard.filter((heard) => heard.path === path).map(({ body }) => body.toString());

const spans = () =>
  exported('/v1/traces')
    .flatMap((body) => JSON.parse(body).resourceSpans)
    .flatMap(({ resource, scopeSpans }) => {
      const service = resource.attributes.find(({ key }) => key === 'service.name');
      const step = (span) => `${service.value.stringValue} ${span.name}`;
      return scopeSpans.flatMap(({ spans }) =>
        spans.map((span) => ({ ...span, step: step(span) })),
      );
    });

const stepsOf = (trace: string) =>
  spans()
    .filter(({ traceId }) => traceId === trace)
    .map(({ step }) => step.replace('toolgate-', '').replace(' toolgate.calls', ''))
    .sort();

async function scrapeAll() {
  const pages = Object.values(site.services).map(({ health }) => fetch(`${health}/metrics`));
  return (await Promise.all(pages.map(async (page) => (await page).text()))).join('');
}

test('every service has a container, and the job’s log holds a working link and no secret', async () => {
  expect(Object.keys(site.rendered.services).sort()).toEqual([...ServiceName.options].sort());
  expect(site.applied).not.toMatch(/^(key|token) /m);
  expect((await setFirstPassword(site)).status).toBe(200);
});

test('a paid call is one trace through the gateway, policy, billing and the connector', async () => {
  const call = await as('proven', TRACE).call('monid__find', { body: { q: 'confidential' } });
  expect((await ended('proven', call)).status).toBe('succeeded');
  await waitFor(() => stepsOf(TRACE).length >= 6);
  expect(stepsOf(TRACE)).toEqual([
    'billing process',
    'billing process',
    'connector execute_tool find',
    'connector process',
    'gateway tools/call',
    'policy process',
  ]);
  expect(exported('/v1/traces').join()).not.toContain('confidential');
});

test('the run after an approval is a trace that links to the request', async () => {
  const request = 'a'.repeat(32);
  const call = await as('novice', request).call('notes__save_note', { text: 'asked' });
  await as('owner').run(approve, { id: call.approval.id });
  expect((await ended('novice', call)).status).toBe('succeeded');
  const runs = () => spans().filter(({ links }) => links?.[0]?.traceId === request);
  const sent = 'connector tools/call save_note';
  await waitFor(() => runs().some(({ traceId }) => stepsOf(traceId).includes(sent)));
  await waitFor(() => stepsOf(request).length >= 3);
  expect(stepsOf(request)).toEqual(['approval process', 'gateway tools/call', 'policy process']);
});

test('bodies and replies too large for one message pass between confined services', async () => {
  const text = 'x'.repeat(700_000);
  const call = await as('proven').call('notes__get_echo', { text });
  expect((await ended('proven', call)).result.structuredContent.text).toBe(text);
  expect(spans().some((span) => JSON.stringify(span).includes(call.id))).toBe(false);
});

test('every metric on the dashboard and in the alerts is exported, and not on the public port', async () => {
  await expect(as('proven').call('notes__nothing', {})).resolves.toMatchObject({
    status: 'refused',
  });
  const page = await waitFor(async () => {
    const text = await scrapeAll();
    return text.includes('toolgate_call_errors_total{code="unknown_tool"} 1') && text;
  });
  expect(page).toContain('toolgate_calls_total{status="succeeded"} 3\n');
  expect(page).toContain('toolgate_decisions_total{verdict="wait"} 1\n');
  expect(page).toContain('toolgate_spend_dollars_total 0.001\n');
  expect(page).toContain('toolgate_call_stage_seconds_count{stage="upstream"} 3\n');
  expect(page).toContain('toolgate_connections{status="ready"} 2\n');

  const files = ['alerts.yml', 'dashboard.json'].map((file) =>
    readFileSync(join(CHECKOUT, 'deploy/monitoring', file), 'utf8'),
  );
  const named = [...new Set(files.join().match(/toolgate_\w+/g))];
  expect(named.filter((name) => !new RegExp(`^${name}[{ ]`, 'm').test(page))).toEqual([]);
  await waitFor(() => {
    const pushed = exported('/v1/metrics').join();
    return named.every((name) => pushed.includes(`"${name.replace('_bucket', '')}"`));
  });
  expect(await (await fetch(`${site.url}/metrics`)).text()).not.toContain('toolgate_ready');
});

test('the confined services store cancellations, and check a queued call again', async () => {
  const owner = as('owner');
  const steps = [{ id: 'save', tool: 'notes__save_note', arguments: { text: 'stopped' } }];
  await owner.run('workflows.set', { id: 'saving', agent: 'proven', steps });
  const { version } = await owner.run('workflows.review', { id: 'saving' });
  await owner.run('workflows.enable', { id: 'saving', version });

  await site.services.connector.program.kill();
  const run = await owner.run('workflows.start', { id: 'saving' });
  const tools = ['notes__save_note', 'notes__get_echo'];
  const placing = tools.map((tool) => as('proven').call(tool, { text: 'stopped' }));
  const queued = await waitFor(async () => {
    const { items } = await owner.run('activity.list', { status: 'running' });
    return items.length === 3 && items;
  });
  const { id } = queued.find(({ tool, door }) => tool === tools[0] && door === 'rest');
  await as('proven').run('calls.cancel', { id });
  await owner.run('workflows.runs.cancel', { id: run.id });
  const setScoped = (scoped) => owner.run('agents.update', { id: 'proven', scoped });
  await setScoped(true);
  await site.startService('connector');

  const codes = await Promise.all(
    queued.map(async (call) => (await ended('proven', call)).error.code),
  );
  await Promise.all([...placing, setScoped(false)]);
  expect(codes.sort()).toEqual(['cancelled', 'cancelled', 'out_of_scope']);
  expect(server.calls.filter((call) => call.arguments.text === 'stopped')).toEqual([]);
  await waitFor(async () => (await fetch(`${site.services.connector.health}/readyz`)).ok);
}, 90_000);

test('the doctor finds all well, and NATS has had to refuse the services nothing', async () => {
  const { code, stdout } = await toolgate(['doctor'], { env: site.envOf(site.rendered.apply) });
  expect({ code, faults: stdout.match(/^fail.*/gm) }).toEqual({ code: 0, faults: null });
  expect(site.nats.log()).not.toContain('Violation');
  expect(site.logs()).not.toContain('not authorized');
});

async function stepOfARun(text: string) {
  const [id, owner] = ['look', as('owner')];
  const steps = [{ id, tool: 'notes__get_echo', arguments: { text: { $cel: 'input.text' } } }];
  await owner.run('workflows.set', { id, agent: 'proven', steps });
  const { version } = await owner.run('workflows.review', { id });
  await owner.run('workflows.enable', { id, version });
  const { id: run_id } = await owner.run('workflows.start', { id, input: { text } });
  return waitFor(async () => {
    const run = await owner.run('workflows.runs.get', { id: run_id });
    return run.status === 'succeeded' && { ...run.steps[0], run_id };
  });
}

test('the confined services take up a restored backup, and send nothing of it again', async () => {
  const env = site.envOf(site.rendered.apply);
  const file = join(site.secrets, 'toolgate.backup');
  const owner = as('owner');
  const calls = async (status) => (await owner.run('activity.list', { status })).items;
  const hung = () => server.calls.filter(({ name }) => name === 'save_hang');
  const proposal = await as('novice').call('notes__save_note', { text: 'waiting' });
  const hangUp = new AbortController();
  const placed = Promise.allSettled(
    ['notes__save_hang', 'monid__slow'].map((name) =>
      as('proven').call(name, {}, { signal: hangUp.signal }),
    ),
  );
  await waitFor(
    async () =>
      hung().length === 1 && monid.runs.length === 2 && (await calls('running')).length === 2,
  );
  const key = await owner.run('agents.keys.create', { id: 'proven' });
  const step = await stepOfARun('to be erased');
  expect(await toolgate(['backup', file], { env })).toMatchObject({ code: 0 });
  await owner.run('agents.keys.revoke', { id: 'proven', key_id: key.id });
  await owner.run('activity.erase', { id: step.call_id });
  const forgotten = await as('proven').call('notes__save_note', { text: 'after the backup' });

  hangUp.abort();
  await placed;
  // The connector would wait for the call that hangs.
  await Promise.all(Object.values(site.services).map(({ program }) => program.kill('SIGKILL')));
  Object.assign(monid.runs[1], { status: 'COMPLETED', micros: 900 });
  const restore = (keys) =>
    toolgate(['restore', file, '--overwrite'], { env: { ...env, ...keys } });
  expect((await restore({})).stderr).toContain('root-keys.json');
  await waitFor(async () => (await restore({ TOOLGATE_MASTER_KEY: masterKey() })).code === 0);
  await Promise.all(ServiceName.options.map(site.startService));

  const patience = { timeoutMs: 90_000 };
  const headers = { authorization: `Bearer ${key.secret}` };
  const firstAnswer = await waitFor(async () => {
    const { status } = await fetch(`${site.url}/v1/tools`, { headers });
    return status !== 503 && status;
  }, patience);
  expect(firstAnswer).toBe(401);
  await waitFor(async () => (await owner.run('billing.spend', {})).reserved_micros === 0, patience);
  expect(await owner.run('billing.spend', {})).toMatchObject({ month_spent_micros: 1900 });
  await waitFor(async () => (await calls('running')).length === 0, patience);
  expect((await calls('outcome_unknown')).map(({ tool }) => tool)).toContain('notes__save_hang');
  await expect(as('proven').run(getCall, { id: forgotten.id })).rejects.toThrow(forgotten.id);
  await waitFor(async () => (await toolgate(['doctor'], { env })).code === 0, patience);
  const run = await owner.run('workflows.runs.get', { id: step.run_id });
  expect(JSON.stringify(run)).not.toContain('to be erased');
  expect((await owner.run('audit.list', { action: 'call.erased' })).items).toHaveLength(1);
  await owner.run(approve, { id: proposal.approval.id });
  expect((await ended('novice', proposal)).status).toBe('succeeded');
  expect([hung().length, monid.runs.length]).toEqual([1, 2]);
  expect(await owner.run('audit.verify', {})).toMatchObject({ valid: true });
  expect(site.nats.log()).not.toContain('Violation');
  expect(site.logs()).not.toContain('not authorized');
}, 240_000);

test.each([
  ['gateway', 'publish', 'toolgate.calls.-.shared.-.-.-.-'],
  ['gateway', 'publish', '$JS.API.CONSUMER.MSG.NEXT.TOOLGATE_CALLS.shared'],
  ['gateway', 'publish', 'toolgate.state.policy'],
  ['connector', 'publish', 'toolgate.calls.policy.-.-.-.-.-'],
  ['connector', 'publish', 'toolgate.ask.approval.approvals.approve'],
  ['approval', 'publish', 'toolgate.calls.-.-.stdio.-.-.-'],
  ['billing', 'publish', '$JS.API.STREAM.PURGE.TOOLGATE_CALLS'],
  ['trigger', 'publish', '$JS.API.CONSUMER.CREATE.TOOLGATE_CALLS.mine'],
  ['policy', 'subscribe', 'toolgate.ask.connector.>'],
  ['policy', 'subscribe', '_INBOX.toolgate-gateway.>'],
  ['guide-generator', 'subscribe', 'toolgate.calls.>'],
])('NATS does not let %s %s %s', async (service, verb, subject) => {
  const env = site.envOf(site.rendered.services[service]);
  const authenticator = jwtAuthenticator(env.NATS_USER_JWT, Buffer.from(env.NATS_USER_SEED));
  const nats = await connect({ servers: env.NATS_URL, authenticator });
  const refusal = (async () => {
    for await (const status of nats.status()) if (status.type === 'error') return status.error;
  })();
  nats[verb](subject);
  await nats.flush();
  await nats.close();
  expect(await refusal).toMatchObject({ name: 'PermissionViolationError', subject });
});

test('each service can read its own collections and no other’s, and holds only its own key', async () => {
  expect(JSON.stringify(compose)).not.toContain(masterKey());
  for (const service of ServiceName.options) {
    const { env } = site.rendered.services[service];
    expect(env.TOOLGATE_SERVICE_KEY).toBe(serviceKeyOf(masterKey(), service));
    const client = new mongoose.mongo.MongoClient(env.MONGODB_URL);
    const reads = ServiceName.options.map((owner) =>
      client
        .db()
        .collection(`${owner}_records`)
        .findOne()
        .then(
          () => owner,
          (error) => error.codeName,
        ),
    );
    expect(new Set(await Promise.all(reads))).toEqual(new Set([service, 'Unauthorized']));
    await client.close();
  }
});

test('SIGTERM lets slow changes end, and the doctor then names the missing service', async () => {
  const texts = Array.from({ length: 10 }, (_, index) => `slow ${index}`);
  const placing = texts.map((text) => as('proven').call('notes__save_note', { text, ms: 6000 }));
  const sent = () => server.calls.filter((call) => call.arguments.text?.startsWith('slow'));
  await waitFor(() => sent().length === texts.length);
  const { connector, gateway } = site.services;
  await Promise.all([connector.program.kill(), gateway.program.kill()]);
  expect(await Promise.all([connector.program.ended, gateway.program.ended])).toEqual([0, 0]);

  await site.startService('gateway');
  const { code, stdout } = await toolgate(['doctor'], { env: site.envOf(site.rendered.apply) });
  expect(code).toBe(1);
  expect(stdout).toMatch(/^fail +connector +It does not answer/m);

  await waitFor(async () => (await fetch(`${site.url}/readyz`).catch(() => undefined))?.ok);
  const calls = await Promise.all(placing.map(async (call) => ended('proven', await call)));
  expect(calls.map(({ status }) => status)).toEqual(texts.map(() => 'succeeded'));
  expect(sent()).toHaveLength(texts.length);
});
