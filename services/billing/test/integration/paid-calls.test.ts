import { approve, getApproval } from '@toolgate/contracts/approval';
import { getActivity, listAudit } from '@toolgate/contracts/audit';
import {
  exportSpend,
  getRun,
  giveEndpoint,
  grantCredits,
  listEndpoints,
  listRuns,
  pauseEndpoint,
  removeEndpoint,
  resumeEndpoint,
  searchDirectory,
  updateBillingSettings,
} from '@toolgate/contracts/billing';
import type { Call } from '@toolgate/contracts/calls';
import { applyConfig } from '@toolgate/contracts/config';
import { refreshConnection } from '@toolgate/contracts/connector';
import { getCall } from '@toolgate/contracts/gateway';
import type { JsonObject } from '@toolgate/contracts/json';
import {
  checkCall,
  listTools,
  updateConnectionPolicy,
  updateTool,
} from '@toolgate/contracts/policy';
import { updateAgent } from '@toolgate/contracts/workspace';
import { MONID_KEY, secretOf, usd, waitFor, withSecrets, type RunScript } from '@toolgate/testing';
import { given, openShop, perCall, scripted, type Shop } from './shop';

const posts = scripted('/posts');
const perResult = { type: 'PER_RESULT', amount: usd(0.01) };
const reviews = scripted('/google/reviews', {
  provider: 'litescrape',
  description: 'Ratings of a place',
  categories: ['maps/google'],
  input: {
    queryParams: {
      type: 'object',
      required: ['place_id'],
      properties: { place_id: { $ref: '#/$defs/id' } },
      $defs: { id: { type: 'string' } },
    },
  },
});
let shop: Shop;

beforeAll(async () => {
  shop = await openShop(
    [
      posts,
      ...['/plain', '/greedy', '/later'].map((path) => scripted(path)),
      scripted('/polled', { isPolled: true }),
      scripted('/items', { price: perResult }),
      ...Array.from({ length: 120 }, (_, index) => scripted(`/filler-${index}`)),
      reviews,
    ],
    {
      opening_credits_usd: 20,
      endpoints: [
        ...['plain', 'greedy', 'polled'].map((id) => given(id)),
        given('items', { bound: { limit: 'body.max' } }),
        given('unruled', { endpoint: '/items' }),
        given('posts', { read_only: false, agents: ['scout', 'other'] }),
      ],
    },
    {
      config: {
        teams: [{ id: 'ads', paid_tools: ['google_reviews', 'ad_library_search'] }],
        agents: [{ id: 'scout' }, { id: 'other', level: 5 }, { id: 'analyst', team: 'ads' }],
      },
    },
  );
});
afterAll(() => shop.close());
afterEach(() => {
  shop.monid.intercept = undefined;
  shop.monid.runError = undefined;
  posts.price = perCall(0.001);
});

const run = (id: string, script: RunScript = {}) =>
  shop.scout.call(`monid__${id}`, { body: { script } });
const ended = ({ id }: Call) => shop.scout.run(getCall, { id, wait: 20 });
const lastRun = () => shop.monid.runs.at(-1) as RunScript;
const actions = async (action: string) => (await shop.owner.run(listAudit, { action })).items;

async function overMcp(name: string, args: JsonObject) {
  const { text } = await shop.toolgate.fetch('/mcp', {
    token: secretOf('scout'),
    headers: { accept: 'application/json, text/event-stream' },
    body: { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name, arguments: args } },
  });
  return JSON.parse(text.slice(text.indexOf('{'))).result;
}

async function expectNothingSpent(work: () => Promise<void>) {
  const before = [await shop.spend(), shop.monid.runs.length];
  await work();
  expect([await shop.spend(), shop.monid.runs.length]).toEqual(before);
}

test('a paid call is settled on Monid’s charge before its caller is answered', async () => {
  const call = await shop.scout.call('monid__items', {
    body: { max: 5, script: { micros: 30_000 } },
  });
  const cost = { quoted_micros: 50_000, charged_micros: 30_000 };
  expect(call).toMatchObject({ status: 'succeeded', cost, source: { connection: 'monid' } });
  expect(call.result?.structuredContent).toMatchObject({ got: { max: 5 } });
  expect(await shop.spend()).toMatchObject({
    month_spent_micros: 30_000,
    credits_micros: 19_970_000,
    reserved_micros: 0,
    max_call_micros: 500_000,
    by_agent: [{ agent: 'scout', calls: 1, spent_micros: 30_000 }],
    by_endpoint: [{ endpoint: 'items', calls: 1, spent_micros: 30_000 }],
  });
  expect(await ended(call)).toEqual(call);
  expect((await shop.owner.run(getActivity, { id: call.id })).cost).toEqual(cost);
});

test('the month’s spend is exported as a CSV file', async () => {
  await run('plain');
  const reply = await shop.toolgate.fetch('/v1/billing/export', { token: secretOf('admin') });
  expect(reply.headers.get('content-type')).toBe('text/csv; charset=utf-8');
  expect(reply.text).toMatch(/^month,agent,endpoint,calls,spent_usd,spent_micros\r\n/);
  expect(reply.text).toContain(',scout,plain,1,0.001000,1000\r\n');
  expect((await shop.owner.run(exportSpend, {})).text).toBe(reply.text);
});

test('a quote gives the price over REST and MCP, and runs nothing', () =>
  expectNothingSpent(async () => {
    const request = { tool: 'monid__items', arguments: { body: { max: 7 } } };
    const expected = { verdict: 'run', cost: { quoted_micros: 70_000 } };
    expect(await shop.scout.run(checkCall, request)).toMatchObject(expected);
    expect((await overMcp('core_quote', request)).structuredContent).toMatchObject(expected);
    const { items } = await shop.scout.run(listTools, {});
    expect(items[0]).toMatchObject({
      permission: 'spending',
      description: expect.stringContaining('core_quote'),
    });
  }));

test('a price above the cap or without a bound is refused, with the way to fit', () =>
  expectNothingSpent(async () => {
    const { error, status } = await shop.scout.call('monid__items', { body: { max: 51 } });
    expect(status).toBe('refused');
    expect(error).toMatchObject({
      code: 'price_over_cap',
      why: 'This call could cost $0.51. The cap for one call is $0.50.',
      next_step: expect.stringContaining('body.max'),
    });
    expect((await run('items')).error?.code).toBe('price_unknown');
    const unruled = await shop.scout.call('monid__unruled', { body: { max: 1 } });
    expect(unruled.error?.code).toBe('price_unknown');
  }));

test('no call runs without a live price', () =>
  expectNothingSpent(async () => {
    posts.price = null;
    expect((await run('posts')).error?.code).toBe('price_unknown');
    shop.monid.intercept = () => 'cut';
    expect(await run('plain')).toMatchObject({
      status: 'refused',
      error: { code: 'connection_down' },
    });
  }));

test('no setting opens an endpoint to an agent that it was not given to', async () => {
  const everyTool = { id: 'monid', upstream_name: '*' };
  await shop.owner.run(updateTool, { ...everyTool, enabled: true });
  await expect(shop.owner.run(updateTool, { ...everyTool, agents: null })).rejects.toThrow(
    'endpoint',
  );
  expect((await shop.other.call('monid__plain')).error?.code).toBe('out_of_scope');
  expect((await shop.other.call('monid__google_reviews')).error?.code).toBe('out_of_scope');
});

test('an endpoint that is given through the API is a tool at once, until it is taken away', async () => {
  await expect(shop.owner.run(giveEndpoint, given('missing'))).rejects.toThrow('does not offer');
  await shop.owner.run(giveEndpoint, given('later'));
  expect((await run('later')).status).toBe('succeeded');
  await shop.owner.run(removeEndpoint, { id: 'later' });
  expect((await run('later')).error?.code).toBe('unknown_tool');
});

test('declared endpoints need no set-up, and one that Monid lacks says so', async () => {
  const analyst = shop.toolgate.as(secretOf('analyst'));
  const call = (place_id: unknown) =>
    analyst.call('monid__google_reviews', { queryParams: { place_id } });
  expect((await call('abc')).status).toBe('succeeded');
  expect((await call(5)).error?.code).toBe('invalid_arguments');
  expect((await analyst.call('monid__ad_library_search')).error?.code).toBe('not_available');

  await shop.owner.run(updateAgent, { id: 'scout', paid_tools: ['google_reviews'] });
  const { items: tools } = await shop.scout.run(listTools, {});
  expect(tools.map(({ name }) => name)).toContain('monid__google_reviews');
  const { items } = await shop.owner.run(listEndpoints, {});
  expect(items.slice(0, 2)).toMatchObject([
    {
      id: 'ad_library_search',
      status: 'not_available',
      reason: expect.stringContaining('not offer'),
    },
    {
      id: 'google_reviews',
      status: 'ready',
      declared_by: expect.arrayContaining(['analyst', 'scout']),
    },
  ]);
});

describe('an endpoint that may do more than read', () => {
  let count = 0;
  const propose = () => shop.scout.call('monid__posts', { body: { count: count++ } });

  test('waits at any level, shows its price, and is charged once approved', async () => {
    expect((await shop.other.call('monid__posts')).status).toBe('awaiting_approval');
    const call = await propose();
    const id = call.approval?.id as string;
    expect(call.cost).toEqual({ quoted_micros: 1000 });
    expect((await shop.owner.run(getApproval, { id })).summary).toContain('at most $0.001.');
    expect((await shop.spend()).reserved_micros).toBe(0);
    await shop.owner.run(approve, { id });
    expect(await ended(call)).toMatchObject({
      status: 'succeeded',
      cost: { charged_micros: 1000 },
    });
  });

  test('spends nothing if its price has risen since', () =>
    expectNothingSpent(async () => {
      const call = await propose();
      const id = call.approval?.id as string;
      posts.price = perCall(0.002);
      await expect(shop.owner.run(approve, { id, arguments: {} })).rejects.toThrow(
        'more than was quoted',
      );
      await shop.owner.run(approve, { id });
      expect((await ended(call)).error?.code).toBe('quote_expired');
      await waitFor(
        async () => (await shop.owner.run(getApproval, { id })).call_status === 'refused',
      );
    }));

  test('cannot be edited to cost more while it would wait out a rate limit', async () => {
    const id = (await propose()).approval?.id as string;
    posts.price = perCall(0.002);
    await shop.owner.run(updateConnectionPolicy, { id: 'monid', limits: { per_day: 1 } });
    const approving = shop.owner.run(approve, { id, arguments: {} });
    await expect(approving).rejects.toThrow('more than was quoted');
    await shop.owner.run(updateConnectionPolicy, { id: 'monid', limits: { per_day: 10_000 } });
  });

  test('spends nothing if its quote has lapsed', () =>
    expectNothingSpent(async () => {
      const call = await propose();
      const lapsesAt = Date.now() + 1000;
      await shop.owner.run(updateBillingSettings, { quote_seconds: 1 });
      await waitFor(() => Date.now() > lapsesAt);
      await shop.owner.run(approve, { id: call.approval?.id as string });
      expect((await ended(call)).error?.code).toBe('quote_expired');
    }));
});

test.each<[string, RunScript, string]>([
  ['BLOCKED under HTTP 200', { status: 'BLOCKED', micros: 0 }, 'upstream_rejected'],
  ['a time-out', { status: 'TIMED_OUT', micros: 0 }, 'upstream_timeout'],
  ['a fault of Monid’s', { status: 'FAILED', micros: 0 }, 'upstream_error'],
  ['the provider’s own 401', { providerStatus: 401, micros: 0 }, 'tool_error'],
  ['the provider’s own 402', { providerStatus: 402, micros: 0 }, 'tool_error'],
  ['a provider’s error that is charged', { providerStatus: 500, micros: 400 }, 'tool_error'],
])('%s fails the call, at what Monid charged', async (_, script, code) => {
  const before = await shop.spend();
  const cost = { charged_micros: script.micros };
  expect(await run('plain', script)).toMatchObject({ status: 'failed', error: { code }, cost });
  expect((await shop.spend()).credits_micros).toBe(before.credits_micros - Number(script.micros));
});

test('a polled run keeps its reservation until it ends, and its linked output is fetched', async () => {
  const count = shop.monid.runs.length;
  const calling = run('polled', { status: 'RUNNING', isLinked: true, output: [1, 2], micros: 700 });
  const started = await waitFor(() => shop.monid.runs[count]);
  expect((await shop.spend()).reserved_micros).toBe(1000);
  started.status = 'COMPLETED';
  const call = await ended(await calling);
  expect(call.result?.structuredContent).toEqual({ data: [1, 2] });
  expect(call.cost).toEqual({ quoted_micros: 1000, charged_micros: 700 });
});

test('a result without a charge is handed over, and settled when the charge is known', async () => {
  shop.monid.intercept = (route) => {
    if (route.startsWith('GET /v1/runs/')) lastRun().micros = undefined;
  };
  const call = await ended(await run('polled'));
  expect([call.status, call.cost]).toEqual(['succeeded', { quoted_micros: 1000 }]);
  expect((await shop.spend()).reserved_micros).toBe(1000);
  shop.monid.intercept = undefined;
  lastRun().micros = 900;
  await waitFor(async () => (await ended(call)).cost?.charged_micros === 900);
  expect((await shop.spend()).reserved_micros).toBe(0);
});

test('a run whose reply is lost is found in the run list, and not confused with its twin', async () => {
  const count = shop.monid.runs.length;
  await run('plain', { output: 'twin' });
  lastRun().output = 'the first';
  shop.monid.intercept = (route, moment) => route === 'POST /v1/run' && moment === 'after' && 'cut';
  const call = await ended(await run('plain', { output: 'twin' }));
  expect(call).toMatchObject({ status: 'succeeded', cost: { charged_micros: 1000 } });
  expect(call.result?.content).toEqual([{ type: 'text', text: '"twin"' }]);
  expect(shop.monid.runs).toHaveLength(count + 2);
});

test('a charge above the reservation is recorded in full, and pauses the endpoint for an owner', async () => {
  expect((await run('greedy', { micros: 5000 })).cost).toEqual({
    quoted_micros: 1000,
    charged_micros: 5000,
  });
  expect((await shop.ledger())[0]).toMatchObject({ kind: 'settle', micros: 5000, flagged: true });
  expect((await run('greedy')).error?.code).toBe('endpoint_paused');
  await waitFor(async () => (await actions('paid_endpoint.overcharged')).length === 1);

  const admin = shop.toolgate.as(secretOf('admin'));
  await expect(admin.run(resumeEndpoint, { id: 'greedy' })).rejects.toThrow();
  await shop.owner.run(resumeEndpoint, { id: 'greedy' });
  expect((await run('greedy')).status).toBe('succeeded');
  await admin.run(pauseEndpoint, { id: 'greedy' });
  expect((await run('greedy')).error?.why).toContain('admin paused it');
});

test('an agent reads its own results again for free, and no other agent can', async () => {
  const call = await shop.scout.call('monid__plain', { body: { city: 'Oslo' } });
  await expectNothingSpent(async () => {
    const page = await shop.scout.run(listRuns, { limit: 1 });
    expect(page.items).toMatchObject([{ call_id: call.id, note: 'city: "Oslo"' }]);
    const next = await shop.scout.run(listRuns, { cursor: page.next_cursor as string });
    expect(next.items.map(({ call_id }) => call_id)).not.toContain(call.id);
    expect(await shop.scout.run(getRun, { call_id: call.id })).toEqual(call);
    const { content } = await overMcp('core_runs_read', { call_id: call.id });
    expect(content[1].text).toContain('data from the service "monid"');
    expect((await shop.other.run(listRuns, {})).items).toEqual([]);
    await expect(shop.other.run(getRun, { call_id: call.id })).rejects.toThrow('There is no');
  });
});

test('a later key of the agent gets no result that was bought for a person', async () => {
  const { owner, scout, toolgate } = shop;
  await owner.run(updateAgent, { id: 'scout', acts_for: ['admin'] });
  const { id: call_id } = await scout.call('monid__plain', { body: { city: 'Bergen' } });
  await owner.run(updateAgent, { id: 'scout', acts_for: [] });
  const later = toolgate.as((await owner.run('agents.keys.create', { id: 'scout' })).secret);

  expect((await scout.run(getRun, { call_id })).status).toBe('succeeded');
  await expect(later.run(getRun, { call_id })).rejects.toThrow('There is no');
  const notes = (await later.run(listRuns, {})).items.map(({ note }) => note);
  expect(notes).toContain('city: "Oslo"');
  expect(notes).not.toContain('city: "Bergen"');
});

test('a result too large for one message or one document is kept whole', async () => {
  const output = 'é'.repeat(5_000_000);
  const count = shop.monid.runs.length;
  const calling = run('polled', { status: 'RUNNING' });
  Object.assign(await waitFor(() => shop.monid.runs[count]), { status: 'COMPLETED', output });
  const { result } = await shop.scout.run(getRun, { call_id: (await ended(await calling)).id });
  expect((result?.content as { text: string }[])[0]?.text === `"${output}"`).toBe(true);
});

test('Monid’s own error, with no run behind it, fails the call and costs nothing', () =>
  expectNothingSpent(async () => {
    for (const [status, code] of [
      [402, 'upstream_rejected'],
      [503, 'upstream_error'],
    ] as const) {
      shop.monid.runError = status;
      expect(await run('plain', { output: status })).toMatchObject({
        status: 'failed',
        error: { code },
        cost: { charged_micros: 0 },
      });
    }
  }));

test('budgets hold for an agent and for the workspace', async () => {
  const spent = (await shop.spend()).month_spent_micros;
  await shop.owner.run(updateBillingSettings, { monthly_budget_usd: (spent + 1500) / 1e6 });
  const calls = await Promise.all([run('plain'), run('plain')]);
  expect(calls.map(({ error }) => error?.code).sort()).toEqual(['budget_reached', undefined]);
  await shop.owner.run(updateBillingSettings, {
    monthly_budget_usd: null,
    agent_budgets_usd: { scout: 0 },
  });
  expect((await run('plain')).error?.why).toContain('this agent’s budget');
  await shop.owner.run(updateBillingSettings, { agent_budgets_usd: { scout: null } });
});

test('owners are told once when credits run low', async () => {
  const low_credits_usd = ((await shop.spend()).credits_micros - 1) / 1e6;
  await shop.owner.run(updateBillingSettings, { low_credits_usd });
  await run('plain');
  await ended(await run('plain'));
  expect(await actions('credits.low')).toHaveLength(1);
});

test('a grant is made once for its reference, and opening credits once for good', async () => {
  const before = (await shop.spend()).credits_micros;
  const grant = { amount_usd: 1.5, reference: 'invoice-7' };
  await Promise.all([shop.owner.run(grantCredits, grant), shop.owner.run(grantCredits, grant)]);
  await expect(shop.owner.run(grantCredits, { ...grant, amount_usd: 2 })).rejects.toThrow(
    'another amount',
  );
  const operator = shop.toolgate.as(shop.toolgate.operatorKey);
  expect((await operator.run(applyConfig, { config: withSecrets(shop.config) })).changes).toBe(0);
  expect((await shop.spend()).credits_micros).toBe(before + 1_500_000);
});

test('the key is in no result and no log', async () => {
  const count = shop.monid.runs.length;
  const calling = run('polled', { status: 'RUNNING' });
  Object.assign(await waitFor(() => shop.monid.runs[count]), {
    status: 'COMPLETED',
    output: MONID_KEY,
  });
  const call = await ended(await calling);
  expect(call.status).toBe('succeeded');
  expect(JSON.stringify(call) + shop.toolgate.logs()).not.toContain(MONID_KEY);
});

test('the directory holds every page, and is searched while Monid is down, after a restart too', async () => {
  expect((await shop.owner.run(searchDirectory, {})).total).toBe(shop.monid.endpoints.length);
  shop.monid.isDown = true;
  await shop.owner.run(refreshConnection, { id: 'monid' });
  await shop.toolgate.restart();
  for (const query of [
    { q: 'RATINGS litescrape' },
    { category: 'google' },
    { category: 'maps/google' },
  ]) {
    const { items } = await shop.owner.run(searchDirectory, query);
    expect(items).toMatchObject([{ endpoint: '/google/reviews', price: reviews.price }]);
  }
  expect(await run('plain')).toMatchObject({
    status: 'refused',
    error: { code: 'connection_down' },
  });
});
