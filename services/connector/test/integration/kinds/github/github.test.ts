import { generateKeyPairSync } from 'node:crypto';
import { appNamed } from '@toolgate/catalogue';
import {
  createConnection,
  getGitHub,
  listGitHubRepositories,
  setGitHubReach,
  endSignIn,
} from '@toolgate/contracts/connector';
import { listTools } from '@toolgate/contracts/policy';
import {
  runProgram,
  secretOf,
  startGitHub,
  startToolgate,
  type GitHubStandIn,
  type GitHubWorld,
  type TestToolgate,
} from '@toolgate/testing';
import { callsTo, OPEN, signIn, WORKSPACE } from '../shared/calls';

const { publicKey, privateKey } = generateKeyPairSync('rsa', {
  modulusLength: 2048,
  publicKeyEncoding: { type: 'spki', format: 'pem' },
  privateKeyEncoding: { type: 'pkcs1', format: 'pem' },
});
const oauth = { client_id: 'oauth-app', client_secret: secretOf('github') };
const app = { client_id: 'Iv1.app', private_key: privateKey };
const files = { 'docs/a b#.md': 'crash é' };
const world: GitHubWorld = {
  clientId: oauth.client_id,
  clientSecret: oauth.client_secret,
  app: { clientId: app.client_id, slug: 'acme-gate', publicKey },
  installations: [{ login: 'Acme' }, { login: 'rival' }, { login: 'paused', suspended: true }],
  installationRequests: ['Labs'],
  repositories: [
    {
      full_name: 'Acme/web',
      formerly: 'acme/site',
      issues: [{ title: 'crash 1' }, { title: 'crash 2' }],
      files,
    },
    { full_name: 'Acme/payroll', issues: [{ title: 'crash 3' }] },
    { full_name: 'rival/sold', formerly: 'acme/sold', issues: [{ title: 'crash 4' }], files },
    ...Array.from({ length: 101 }, (_, n) => ({ full_name: `Labs/r${n}`, issues: [] })),
  ],
};

let toolgate: TestToolgate;
let github: GitHubStandIn;
const as = (id: string) => toolgate.as(secretOf(id));
const { call, result, refusal } = callsTo(() => toolgate, 'hub', 'aide');
const repository = 'aCmE/WEB';

async function picker(id: string, person = 'ada') {
  const items = [];
  for (let cursor: string | null | undefined; cursor !== null;) {
    const page = await as(person).run(listGitHubRepositories, { id, cursor });
    items.push(...page.items);
    cursor = page.next_cursor;
  }
  return items;
}

beforeAll(async () => {
  github = await startGitHub(world);
  const server = { web_url: github.url, api_url: github.url };
  const members = { ...oauth, sign_in: 'each_member' } as const;
  const connections = [
    {
      id: 'hub',
      github: { organisations: ['ACME', 'labs'], oauth: members, app, server },
      ...OPEN,
    },
    {
      id: 'bot',
      github: { organisations: ['labs', 'paused', 'acme'], app, server },
      tools: { '*': {} },
    },
  ];
  toolgate = await startToolgate({ config: { ...WORKSPACE, connections } });
});

afterAll(() => Promise.all([toolgate.stop(), github.stop()]));

test('shows the installations before anybody has signed in, then counts the members who do', async () => {
  expect(await as('ben').run(getGitHub, { id: 'hub' })).toEqual({
    organisations: [
      { login: 'acme', installation: 'active' },
      { login: 'labs', installation: 'pending_install', requested: true },
    ],
    install_url: `${github.url}/apps/acme-gate/installations/new`,
    linked_members: 0,
  });
  await signIn(toolgate, 'hub', 'ada');
  expect(await signIn(toolgate, 'hub', 'cleo')).toContain('account: cleo');
  expect(await as('ben').run(getGitHub, { id: 'hub' })).toMatchObject({ linked_members: 2 });
});

test('the picker pages through the approved organisations alone, with one’s own sign-in', async () => {
  const names = (await picker('hub')).map(({ name }) => name);
  expect(names).toEqual(
    world.repositories.map(({ full_name }) => full_name).filter((name) => name !== 'rival/sold'),
  );
  await expect(
    as('ada').run(listGitHubRepositories, { id: 'hub', organisation: 'rival' }),
  ).rejects.toThrow('not an approved');
  await expect(picker('hub', 'ben')).rejects.toThrow(/sign.in/);
});

test('its tools are classified, and do the catalogue’s common tasks', async () => {
  const { items } = await as('proven').run(listTools, {});
  const tools = items.filter(({ name }) => name.startsWith('bot__'));
  const changes = tools.filter(({ permission }) => permission !== 'read');
  expect(Object.fromEntries(changes.map((tool) => [tool.upstream_name, tool.risks]))).toEqual({
    create_issue: [],
    create_pull_request: [],
    add_issue_comment: ['sends'],
    update_issue: ['destructive'],
  });
  for (const step of appNamed('github')?.tasks.flatMap(({ steps }) => steps) ?? []) {
    expect(tools.some(({ upstream_name }) => step.tools.includes(upstream_name))).toBe(true);
  }
});

test('finds and reads, a page at a time', async () => {
  const listing = { repository, per_page: 1 };
  expect(await result('list_issues', listing)).toMatchObject({
    items: [{ number: 1 }],
    next_page: 2,
  });
  expect(await result('list_issues', { ...listing, page: 2 })).toMatchObject({
    items: [{ number: 2 }],
    next_page: null,
  });
  expect(
    (await result('search_issues', { query: 'crash', organisation: 'Acme' })).items,
  ).toHaveLength(3);
  const { items } = await result('search_code', { query: 'crash', organisation: 'acme' });
  expect(items).toEqual([{ repository: 'Acme/web', path: 'docs/a b#.md' }]);
  expect(await result('get_file_contents', { repository, path: '/docs/a b#.md' })).toMatchObject({
    text: 'crash é',
  });
  expect(await result('get_file_contents', { repository })).toMatchObject({
    entries: [{ type: 'file' }],
  });
});

test('creates, comments and updates as the member', async () => {
  const { number } = await result('create_issue', { repository, title: 'New', labels: ['bug'] });
  const issue = { repository, issue_number: number };
  await result('add_issue_comment', { ...issue, body: 'Seen' });
  await result('update_issue', { ...issue, state: 'closed' });
  expect(await result('get_issue', issue)).toMatchObject({
    author: 'cleo',
    state: 'closed',
    labels: ['bug'],
  });
  expect(await result('list_issue_comments', issue)).toMatchObject({
    items: [{ body: 'Seen', author: 'cleo' }],
  });

  const proposed = { repository, title: 'Fix', head: 'fix', base: 'main' };
  const pull = { repository, pull_number: (await result('create_pull_request', proposed)).number };
  expect(await result('get_pull_request', pull)).toMatchObject({
    head: 'fix',
    is_pull_request: true,
  });
  expect(await result('list_pull_requests', { repository })).toMatchObject({
    items: [{ title: 'Fix' }],
  });
  expect(await result('list_pull_request_files', pull)).toMatchObject({
    items: [{ patch: '+crash é' }],
  });
  expect(await refusal('create_pull_request', { ...proposed, head: 'main' })).toContain(
    'No commits between',
  );
});

test.each([
  ['get_issue', { repository: 'rival/sold', issue_number: 1 }],
  ['list_issues', { repository: 'acme/..' }],
  ['list_repositories', { organisation: 'acme-rival' }],
  ['search_issues', { organisation: 'acme', query: 'crash Org:rival' }],
  ['search_code', { repository: 'rival/sold', query: 'crash' }],
  ['get_file_contents', { repository, path: '../../../rival/sold/issues' }],
  ['create_pull_request', { repository, title: 'Take', head: 'rival:main', base: 'main' }],
])('%s %j is refused before anything is sent', async (tool, args) => {
  const sent = github.requests.length;
  expect(await refusal(tool, args)).toMatch(/^(upstream_rejected|invalid_arguments)/);
  expect(github.requests).toHaveLength(sent);
});

test('a transferred repository is out of reach by its former name, and a renamed one is pointed to', async () => {
  const sold = { repository: 'acme/sold' };
  const refusals = [
    await refusal('list_issues', sold),
    await refusal('create_issue', { ...sold, title: 'Lost' }),
  ];
  for (const why of refusals) {
    expect(why).toMatch(/^upstream_rejected.*from acme\/sold to a repository that/);
  }
  expect(github.requests.filter(({ url }) => /^\/repositories\/\d+\//.test(url))).toEqual([]);
  expect(await result('search_issues', { ...sold, query: 'crash' })).toEqual({
    items: [],
    next_page: null,
  });
  expect(await refusal('list_issues', { repository: 'acme/site' })).toContain('moved to Acme/web');
});

test('a used-up rate limit says how long to wait', async () => {
  const reset = String(Math.ceil(Date.now() / 1000) + 600);
  github.answerOnce(/pulls/, {
    status: 403,
    headers: { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': reset },
  });
  const { error } = await call('list_pull_requests', { repository });
  expect(error?.retry_after_seconds).toBeGreaterThan(300);
});

test('with an App alone, calls and the picker use its active installations', async () => {
  const bot = callsTo(() => toolgate, 'bot');
  expect(await bot.result('create_issue', { repository, title: 'By App' })).toMatchObject({
    author: 'acme-gate[bot]',
  });
  expect(await bot.refusal('list_issues', { repository: 'labs/r1' })).toContain(
    'not active in labs',
  );
  expect((await picker('bot')).map(({ name }) => name)).toEqual(['Acme/web', 'Acme/payroll']);
  expect(github.requests.filter(({ url }) => url.endsWith('/access_tokens'))).toHaveLength(1);

  world.installations.push({ login: 'Labs' });
  const { organisations } = await as('ada').run(getGitHub, { id: 'bot' });
  expect(organisations.map(({ installation }) => installation)).toEqual([
    'active',
    'suspended',
    'active',
  ]);
  expect(await bot.result('list_issues', { repository: 'labs/r1' })).toMatchObject({ items: [] });
});

test('an owner narrows it to picked repositories, and the members stay linked', async () => {
  const reach = { id: 'hub', organisations: ['acme'], repositories: ['acme/Web'] };
  await expect(as('ben').run(setGitHubReach, reach)).rejects.toMatchObject({
    problem: { code: 'forbidden' },
  });
  await expect(
    as('ada').run(setGitHubReach, { ...reach, repositories: ['rival/sold'] }),
  ).rejects.toThrow('Pick only');
  const command = 'connections github set hub --organisations acme --repositories acme/Web';
  const args = [...command.split(' '), '--url', toolgate.url, '--token', secretOf('ada')];
  expect(await runProgram('toolgate', args).ended).toBe(0);

  expect((await picker('hub')).map(({ picked }) => picked)).toEqual([true, false]);
  expect(await result('list_repositories')).toMatchObject({ items: [{ full_name: 'Acme/web' }] });
  expect((await result('search_issues', { query: 'crash' })).items).toHaveLength(2);
  expect(await refusal('list_issues', { repository: 'acme/payroll' })).toContain(
    'not one of the picked',
  );
  expect(await refusal('list_issues', { repository: 'labs/r1' })).toContain(
    'approved organisations: acme.',
  );
});

test('signing out revokes the token at GitHub', async () => {
  const logins = () => [...github.tokens.values()].map(({ login }) => login);
  for (const token of github.tokens.keys()) expect(toolgate.logs()).not.toContain(token);
  expect(logins()).toContain('cleo');
  expect(await as('cleo').run(endSignIn, { id: 'hub' })).toEqual({ revocation: 'done' });
  expect(logins()).not.toContain('cleo');
});

test('the API takes no other server', async () => {
  const setup = {
    organisations: ['acme'],
    oauth,
    server: { web_url: github.url, api_url: github.url },
  };
  await expect(as('ada').run(createConnection, { id: 'other', github: setup })).rejects.toThrow(
    '"server"',
  );
});
