import { randomBytes } from 'node:crypto';
import { PUBLIC_OPERATIONS } from '@toolgate/contracts/api';
import { applyConfig } from '@toolgate/contracts/config';
import { openBackstage, startPlainServer, startToolgate, waitFor } from '@toolgate/testing';
import { FEATURES } from './features';

const secretLists = [[]];
const cleanUps = [];
const replies = [];
const features = new Map();
let toolgate, backstage, collector, config, world;

function plant() {
  secretLists[0].push(`planted-${randomBytes(16).toString('hex')}`);
  return secretLists[0].at(-1);
}

function keep(reply) {
  replies.push(JSON.stringify(reply));
  return reply;
}

function keeping(client) {
  const kept = (reply) => reply.then(keep, (error) => Promise.reject(keep(error)));
  return {
    run: (...args) => kept(client.run(...args)),
    call: (...args) => kept(client.call(...args)),
  };
}

async function streams() {
  const { jetstream } = backstage;
  const texts = [];
  for await (const { config: stream, state } of jetstream.streams.list()) {
    for (let seq = Math.max(state.first_seq, 1); seq <= state.last_seq; seq += 1) {
      const message = await jetstream.streams.getMessage(stream.name, { seq });
      if (message) texts.push(`${message.subject} ${message.header} ${message.string()}`);
    }
  }
  return texts.join('\n');
}

async function dump() {
  const texts = [];
  for (const collection of await backstage.database.collections()) {
    for await (const bytes of collection.find({}, { raw: true })) {
      texts.push(Buffer.from(bytes).toString());
    }
  }
  return texts.join('\n');
}

function leaksIn(text) {
  const spellings = (secret) =>
    ['utf8', 'base64url', 'hex'].map((as) => Buffer.from(secret).toString(as));
  return secretLists
    .flat()
    .filter((secret) => spellings(secret).some((each) => text.includes(each)));
}

beforeAll(async () => {
  const tools = {
    plant,
    found: (list) => secretLists.push(list),
    afterwards: (stop) => cleanUps.push(stop),
  };
  for (const [name, prepare] of Object.entries(FEATURES)) features.set(name, await prepare(tools));
  const all = (section) =>
    [...features.values()].flatMap((feature) => feature.config[section] ?? []);
  const [token, key] = [plant(), plant()];
  config = {
    workspace: { id: 'acme', name: 'Acme' },
    people: [{ id: 'owner', name: 'Owner', email: 'owner@example.com', role: 'owner', token }],
    agents: [{ id: 'scout', key }],
    secrets: all('secrets'),
    notifications: all('notifications'),
    triggers: all('triggers'),
    monid: all('monid')[0],
    sso: all('sso')[0],
    connections: all('connections').map((each) => ({
      tools: { '*': {} },
      limits: { per_minute: 2000 },
      ...each,
    })),
  };
  collector = await startPlainServer();
  const env = {
    LOG_LEVEL: 'debug',
    OTEL_EXPORTER_OTLP_ENDPOINT: collector.url,
    OTEL_BSP_SCHEDULE_DELAY: '100',
    TOOLGATE_MASTER_KEY: plant(),
    TOOLGATE_OPERATOR_KEY: plant(),
  };
  toolgate = await startToolgate({ config, env });
  backstage = await openBackstage(toolgate.env);
  const get = async (path) => {
    const { body, text } = await toolgate.fetch(path, { token });
    return keep(body ?? text);
  };
  world = {
    owner: keeping(toolgate.as(token)),
    agent: keeping(toolgate.as(key)),
    get,
    fetch: toolgate.fetch,
    token,
    keep,
    url: toolgate.url,
  };
});

afterAll(async () => {
  await backstage?.close();
  await toolgate?.stop();
  for (const stop of [...cleanUps, collector.stop]) await stop();
});

test.each(Object.keys(FEATURES))('secrets are put to work: %s', (name) =>
  features.get(name).use(world),
);

test('after a change of master key, everything is sealed anew and the same file changes nothing', async () => {
  const keyIds = async () => new Set((await dump()).match(/\bv1\.[0-9a-f]{12}\./g));
  const before = await keyIds();
  const { env } = toolgate;
  Object.assign(env, {
    TOOLGATE_PREVIOUS_MASTER_KEY: env.TOOLGATE_MASTER_KEY,
    TOOLGATE_MASTER_KEY: plant(),
  });
  await toolgate.restart();
  const after = await keyIds();
  expect(before.size).toBeGreaterThanOrEqual(2);
  expect([...after].filter((id) => !before.has(id))).toHaveLength(before.size);
  expect(after.size).toBe(before.size);

  const changesSoFar = async () =>
    (await world.get('/v1/audit?limit=1000')).items.filter(({ action }) =>
      /^(secret|channel)\.changed/.test(action),
    );
  delete env.TOOLGATE_PREVIOUS_MASTER_KEY;
  await toolgate.restart();
  const again = await toolgate
    .as(toolgate.operatorKey)
    .run(applyConfig, { config, directory: toolgate.directory });
  expect(again.changes).toBe(0);
  expect((await changesSoFar()).map(({ target }) => target)).toEqual([
    'netsuite_token_secret',
    'crm',
    'crm',
  ]);
  for (const tool of ['remote__get_echo', 'keyed__get_echo', 'notes__get_account']) {
    expect((await world.agent.call(tool)).status).toBe('succeeded');
  }
});

test('no secret is in a reply, a log, a trace, a stream or the database', async () => {
  for (const { route } of PUBLIC_OPERATIONS.filter(({ route }) => route.method === 'GET')) {
    const paths = config.connections.map(({ id }) =>
      route.path.replace('connections/{id}', `connections/${id}`),
    );
    for (const path of new Set(paths)) {
      if (!path.includes('{') && !/events|stream/.test(path)) await world.get(path);
    }
  }
  const traces = () => collector.heard.map(({ body }) => body).join('\n');
  await waitFor(() => traces().includes('get_account'));
  const places = {
    replies: replies.join('\n'),
    logs: toolgate.logs(),
    traces: traces(),
    streams: await streams(),
    database: await dump(),
  };

  for (const [place, text] of Object.entries(places)) {
    // Each place was really read: it names a connection or a tool that used a secret.
    expect({ place, isRead: /quoting|get_account/.test(text), leaks: leaksIn(text) }).toEqual({
      place,
      isRead: true,
      leaks: [],
    });
  }
  expect(leaksIn(JSON.stringify(config))).not.toEqual([]);
});
