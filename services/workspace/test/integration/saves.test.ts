import { PUBLIC_OPERATIONS } from '@toolgate/contracts/api';
import type { JsonObject } from '@toolgate/contracts/json';
import { waitFor } from '@toolgate/testing';
import { expectRefusal, useToolgate, type Client } from './company';
import { dumpDatabase } from './database';
import { foundSeeded, type SeededCompany } from './seeded-company';
import { PAID, SIGNING_SECRET } from './seeded-file';

const toolgate = useToolgate({ gateway: 2, workspace: 2 });

let seeded: SeededCompany;
let owner: Client;
/** The owner at each of the two gateways. */
let doors: Client[];

beforeAll(async () => {
  seeded = await foundSeeded(toolgate(), 'savers');
  ({ owner } = seeded.company);
  doors = toolgate().urls.map((url) => toolgate().as(seeded.company.secret('chief'), url));
}, 120_000);

const fromBothDoors = <Reply>(send: (door: Client, index: number) => Promise<Reply>) =>
  Promise.allSettled([...doors, ...doors].map(send));

const fulfilled = <Reply>(outcomes: PromiseSettledResult<Reply>[]) =>
  outcomes.flatMap((outcome) => (outcome.status === 'fulfilled' ? [outcome.value] : []));

const STEPS = [{ id: 'only', tool: 'notes__get_echo' }];
const TOOL = { id: 'notes', upstream_name: 'get_echo' };

type Row = [read: string, write: string, target: JsonObject, change: (n: number) => JsonObject];
const named = (n: number) => ({ name: `Name ${n}` });

// prettier-ignore
const SETTINGS: Row[] = [
  ['agents.get', 'agents.update', { id: 'spare' }, named],
  ['people.get', 'people.update', { id: 'spare' }, named],
  ['people.me', 'people.update', {}, (n) => ({ id: 'chief', ...named(n) })],
  ['teams.get', 'teams.install', { id: 'crew' }, named],
  ['workspace.get', 'workspace.update', {}, named],
  ['connections.get', 'connections.update', { id: 'notes' }, named],
  ['connections.policy.get', 'connections.policy.update', { id: 'notes' }, (n) => ({ instructions: `${n}` })],
  ['connections.tools.get', 'connections.tools.update', { ...TOOL, upstream_name: '*' }, (n) => ({ rules: [{ when: `${n} > 99`, mode: 'blocked' }] })],
  ['connections.tools.review', 'connections.tools.update', TOOL, (n) => ({ rules: [{ when: `${n} > 99`, mode: 'blocked' }] })],
  ['connections.jira.get', 'connections.jira.set', { id: 'board' }, (n) => ({ projects: [`P${n}`] })],
  ['connections.github.get', 'connections.github.set', { id: 'hub' }, (n) => ({ organisations: [`org${n}`] })],
  ['documents.get', 'documents.replace', { id: 'library', document_id: 'handbook' }, (n) => ({ text: `Text ${n}` })],
  ['secrets.get', 'secrets.set', { name: 'crm' }, (n) => ({ value: `a secret value ${n}` })],
  ['triggers.get', 'triggers.set', { id: 'hook' }, (n) => ({ ...named(n), agent: 'scout', schedule: { cron: '0 0 1 1 *' } })],
  ['workflows.get', 'workflows.set', { id: 'flow' }, (n) => ({ ...named(n), agent: 'scout', steps: STEPS })],
  ['notifications.get', 'notifications.set', { id: 'chat' }, (n) => ({ kind: 'webhook', url: `https://hooks.example.com/${n}`, secret: SIGNING_SECRET })],
  ['retention.get', 'retention.set', {}, (n) => ({ activity_days: 100 + n })],
  ['billing.settings.get', 'billing.settings.update', {}, (n) => ({ max_call_usd: 1 + n })],
  ['monid.endpoints.get', 'monid.endpoints.give', { id: 'reviews' }, (n) => ({ ...PAID, agents: ['scout'], bound: { at_most: 1 + n } })],
];

describe('versions', () => {
  test.each(SETTINGS)(
    'of writes that all follow one %s, one wins at %s',
    async (read, write, target, change) => {
      const { version } = await owner.runVersioned(read, target);
      const outcomes = await fromBothDoors((door, n) =>
        door.runVersioned(write, { ...target, ...change(n) }, { ifMatch: version }),
      );
      const codes = outcomes.map((each) => each.reason?.problem.code ?? 'saved').sort();
      expect(codes).toEqual([...Array(3).fill('changed_meanwhile'), 'saved']);

      const [winner] = fulfilled(outcomes);
      expect(winner.version).not.toBe(version);
      expect((await owner.runVersioned(read, target)).version).toBe(winner.version);
    },
  );

  test('a key’s expiry, a personal mode, the offers and a plan have versions too', async () => {
    const { operator, id } = seeded.company;
    const key = { id: 'spare', key_id: seeded.made.keys[0] };
    const mode = { tool: `${seeded.canary}__get_echo` };
    const modules = [{ id: 'extra', name: 'Extra' }];
    for (const [client, read, target, write, change] of [
      [owner, 'agents.keys.get', key, 'agents.keys.update', { expires_at: '2999-01-01T00:00:00Z' }],
      [owner, 'modes.get', mode, 'modes.set', { mode: 'needs_approval' }],
      [operator, 'offers.get', {}, 'offers.set', { modules }],
      [operator, 'workspaces.get', { id }, 'workspaces.set-plan', { modules: ['extra'] }],
    ] as const) {
      const { version: ifMatch } = await client.runVersioned(read, target);
      await client.run(write, { ...target, ...change }, { ifMatch });
      const again = client.run(write, { ...target, ...change }, { ifMatch });
      await expectRefusal(again, 'changed_meanwhile');
    }
  });

  test('a stale removal or switch is refused, and leaves everything in place', async () => {
    const targets = new Map(SETTINGS.map(([read, , target]) => [read, target]));
    const policy = await owner.run('connections.policy.get', { id: 'notes' });
    const refused = [];
    for (const read of PUBLIC_OPERATIONS.filter(({ setting }) => setting)) {
      const others = PUBLIC_OPERATIONS.filter(({ setting }) => setting === read.setting);
      const target = read.name === 'sso.get' ? {} : targets.get(read.name);
      for (const { name } of target ? others : []) {
        if (!/\.(remove|disable)$/.test(name)) continue;
        await expectRefusal(owner.run(name, target, { ifMatch: 'old' }), 'changed_meanwhile');
        await owner.run(read, target);
        refused.push(name);
      }
    }
    expect(refused).toEqual(expect.arrayContaining(['connections.remove', 'sso.remove']));
    expect(await owner.run('connections.policy.get', { id: 'notes' })).toEqual(policy);
  });

  test('over REST the version is an ETag, and a stale If-Match gets 412', async () => {
    const token = seeded.company.secret('chief');
    const path = '/v1/agents/spare';
    const patch = (level: number, headers = {}) =>
      toolgate().fetch(path, { token, method: 'PATCH', body: { level }, headers });
    const etag = (await toolgate().fetch(path, { token })).headers.get('etag');
    expect(etag).toMatch(/^"\w+"$/);

    expect((await patch(2, { 'if-match': `"other", W/${etag}` })).status).toBe(200);
    expect(await patch(4, { 'if-match': etag })).toMatchObject({
      status: 412,
      body: { error: { code: 'changed_meanwhile' } },
    });
    expect((await patch(4, { 'if-match': '' })).status).toBe(412);
    expect((await owner.run('agents.get', { id: 'spare' })).level).toBe(2);
    expect((await patch(3, { 'if-match': '*' })).status).toBe(200);
    expect((await patch(1)).status).toBe(200);
  });

  test('a route without a version refuses If-Match, and a refusal comes before a 412', async () => {
    const stale = { ifMatch: 'old' };
    await expectRefusal(owner.run('billing.grant', { amount_usd: 1 }, stale), 'invalid_request');
    const removal = seeded.company.member.run('workflows.remove', { id: 'flow' }, stale);
    await expectRefusal(removal, 'not_found');
  });

  test('a connection’s health is no part of its version', async () => {
    const before = await owner.runVersioned('connections.get', { id: 'notes' });
    await seeded.outside.server.stop();
    await owner.run('connections.refresh', { id: 'notes' });
    const after = await waitFor(async () => {
      const reading = await owner.runVersioned('connections.get', { id: 'notes' });
      return reading.value.status !== before.value.status && reading;
    });
    expect(after.version).toBe(before.version);
  });

  test('with If-None-Match, a PUT creates and never replaces', async () => {
    const outcomes = await fromBothDoors((door, n) =>
      door.run('teams.install', { id: 'sales', ...named(n) }, { ifNoneMatch: '*' }),
    );
    expect(fulfilled(outcomes)).toEqual([await owner.run('teams.get', { id: 'sales' })]);
    await owner.run('teams.install', { id: 'sales', name: 'Replaced' });
    expect((await owner.run('teams.get', { id: 'sales' })).name).toBe('Replaced');
  });

  test('the OpenAPI document names the headers', async () => {
    const { paths } = (await toolgate().fetch('/openapi.json')).body;
    const headersOf = ({ parameters }) =>
      parameters.filter((each) => each.in === 'header').map(({ name }) => name);
    const team = paths['/v1/teams/{id}'];
    expect(team.get.responses[200].headers).toHaveProperty('ETag');
    expect(headersOf(team.put)).toEqual(['Idempotency-Key', 'If-Match', 'If-None-Match']);
    expect(team.put.responses).toHaveProperty('412');
    expect(headersOf(paths['/v1/billing/credits'].post)).toEqual(['Idempotency-Key']);
  });
});

describe('a new set-up', () => {
  const url = 'https://mcp.example.com/mcp';
  const app = { client_id: 'ours', client_secret: 'the secret of ours' };
  const update = (id: string, change: JsonObject) =>
    owner.run('connections.update', { id, ...change });

  test('keeps each member signing in, unless it says otherwise', async () => {
    const mcp = { url, oauth: { sign_in: 'each_member', ...app, scopes: ['mail'] } };
    await owner.run('connections.create', { id: 'inbox', mcp, confirm_badge: true });
    expect((await update('inbox', { mcp: { url, oauth: {} } })).sign_in).toBe('each_member');
    const { config } = await owner.run('config.export', {});
    expect(config.connections.find(({ id }) => id === 'inbox').mcp.oauth).toMatchObject({
      client_id: 'ours',
      scopes: ['mail'],
    });

    const withKey = { mcp: { url, headers: { Authorization: 'Bearer one-key' } } };
    await expectRefusal(update('inbox', withKey), 'conflict', /one account/);
    const shared = await update('inbox', { mcp: { url, oauth: { sign_in: 'shared' } } });
    expect(shared.sign_in).toBe('shared');
  });

  test('never takes the secret of the OAuth app to another address', async () => {
    const mcp = { url, oauth: { sign_in: 'each_member', ...app } };
    await owner.run('connections.create', { id: 'moved', mcp, confirm_badge: true });
    await update('moved', { mcp: { url: `${url}/other`, oauth: {} } });
    const { config } = await owner.run('config.export', {});
    const { oauth } = config.connections.find(({ id }) => id === 'moved').mcp;
    expect(oauth).toEqual({ sign_in: 'each_member' });
  });

  test('keeps the repositories that were picked', async () => {
    const reach = { organisations: ['acme', 'labs'], repositories: ['acme/web', 'labs/toy'] };
    await owner.run('connections.github.set', { id: 'hub', ...reach });
    await update('hub', { github: { organisations: ['acme'], oauth: app } });
    const { repositories } = await owner.run('connections.github.get', { id: 'hub' });
    expect(repositories).toEqual(['acme/web']);
  });
});

describe('idempotency keys', () => {
  const count = async (list: string, input = {}) =>
    (await owner.run(list, { ...input, limit: 1000 })).items.length;

  test.each([
    ['billing.grant', { amount_usd: 5 }, 'billing.ledger', {}],
    [
      'documents.add',
      { id: 'library', title: 'A', text: 'B' },
      'documents.list',
      { id: 'library' },
    ],
    ['connections.create', { id: 'shelf', knowledge_base: {} }, 'connections.list', {}],
    ['agents.create', { id: 'newcomer' }, 'agents.list', {}],
    ['agents.keys.create', { id: 'spare' }, 'agents.keys.list', { id: 'spare' }],
    ['people.create', { id: 'joiner' }, 'people.list', {}],
  ])('%s is done once, and each repeat gets its answer', async (name, input, list, within) => {
    const before = await count(list, within);
    const send = (door: Client) => door.run(name, input, { idempotencyKey: name });
    const answers = [...fulfilled(await fromBothDoors(send)), await send(owner)];
    expect(answers).toEqual(Array(5).fill(answers[0]));
    expect(await count(list, within)).toBe(before + 1);
  });

  test('a key is its caller’s, for one input, and a refusal leaves it free', async () => {
    const add = (client: Client, text: string) =>
      client.run('documents.add', { id: 'library', title: 'A', text }, { idempotencyKey: 'k' });
    await expectRefusal(add(owner, ' '), 'invalid_request');
    const first = await add(owner, 'one');
    await expectRefusal(add(owner, 'two'), 'idempotency_conflict');
    expect((await add(seeded.company.admin, 'one')).document_id).not.toBe(first.document_id);
  });

  test('neither the key nor a secret of the answer is stored in the clear', async () => {
    const idempotencyKey = 'a key that stands out';
    const { secret } = await owner.run('agents.keys.create', { id: 'spare' }, { idempotencyKey });
    const stored = (await dumpDatabase(toolgate(), [seeded.company.id])).join('\n');
    expect(stored).toContain('gateway_first_answers');
    expect(stored).not.toContain(secret);
    expect(stored).not.toContain(idempotencyKey);
  });

  test('a request that met no service can be sent again, and one that got no answer is not repeated', async () => {
    const grant = (idempotencyKey: string) =>
      owner.run('billing.grant', { amount_usd: 1 }, { idempotencyKey });
    const before = await count('billing.ledger');
    await toolgate().kill('billing');
    await expectRefusal(grant('unheard'), 'unavailable', /not running/);
    await toolgate().startService('billing');
    await grant('unheard');

    await toolgate().kill('billing', { signal: 'SIGSTOP' });
    await expectRefusal(grant('unanswered'), 'unavailable', /in time/);
    await toolgate().kill('billing', { signal: 'SIGCONT' });
    await expectRefusal(grant('unanswered'), 'outcome_unknown');
    await waitFor(async () => (await count('billing.ledger')) === before + 2);
  }, 60_000);
});
