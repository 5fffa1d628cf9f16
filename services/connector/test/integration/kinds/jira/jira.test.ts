import { appNamed } from '@toolgate/catalogue';
import { createConnection, getConnection, updateConnection } from '@toolgate/contracts/connector';
import { listTools } from '@toolgate/contracts/policy';
import {
  secretOf,
  startJira,
  startToolgate,
  waitFor,
  type JiraIssue,
  type JiraStandIn,
  type TestToolgate,
} from '@toolgate/testing';
import { callsTo, OPEN, signIn, WORKSPACE } from '../shared/calls';

const oauth = { client_id: 'jira-app', client_secret: secretOf('jira') };
const type = { inward: 'is blocked by', outward: 'blocks' };
const issuelinks = [
  { type, outwardIssue: { key: 'OPS-2' } },
  { type, inwardIssue: { key: 'HR-3' } },
];
const issues: JiraIssue[] = [
  { key: 'OPS-1', fields: { summary: 'Disk full', issuelinks } },
  { key: 'OPS-2', fields: { summary: 'Slow' } },
  { key: 'HR-3', formerly: 'OPS-3', fields: { summary: 'Salaries' } },
];

let toolgate: TestToolgate;
let jira: JiraStandIn;
const owner = () => toolgate.as(secretOf('ada'));
const { call, result, refusal } = callsTo(() => toolgate, 'jira');

beforeAll(async () => {
  const sites = ['first', 'acme'].map((id) => ({ id, url: `https://${id}.atlassian.net` }));
  jira = await startJira({
    clientId: oauth.client_id,
    clientSecret: oauth.client_secret,
    sites,
    issues,
  });
  const setup = {
    site: 'https://ACME.atlassian.net/jira/your-work',
    projects: ['ops'],
    oauth,
    server: { auth_url: jira.url, api_url: jira.url },
  };
  const connections = [
    { id: 'jira', jira: setup, ...OPEN },
    { id: 'plain', jira: setup, tools: { '*': {} } },
    { id: 'astray', jira: { ...setup, site: 'other.atlassian.net' } },
  ];
  toolgate = await startToolgate({ config: { ...WORKSPACE, connections } });
  for (const { id } of connections) await signIn(toolgate, id, 'ada');
});

afterAll(() => Promise.all([toolgate.stop(), jira.stop()]));

test('a sign-in that does not open the site fails the connection', async () => {
  const failure = expect.stringContaining('does not open other.atlassian.net');
  expect(await owner().run(getConnection, { id: 'astray' })).toMatchObject({
    app: 'jira',
    status: 'failed',
    failure,
  });
});

test('its tools are classified, and do the catalogue’s common tasks', async () => {
  const { items } = await toolgate.as(secretOf('proven')).run(listTools, {});
  const tools = items.filter(({ name }) => name.startsWith('plain__'));
  const changes = tools.filter(({ permission }) => permission !== 'read');
  expect(Object.fromEntries(changes.map((tool) => [tool.upstream_name, tool.risks]))).toEqual({
    create_issue: [],
    transition_issue: [],
    add_comment: ['sends'],
    update_issue: ['destructive'],
  });
  for (const step of appNamed('jira')?.tasks.flatMap(({ steps }) => steps) ?? []) {
    expect(tools.some(({ upstream_name }) => step.tools.includes(upstream_name))).toBe(true);
  }
});

test('searches its projects alone, a page at a time', async () => {
  expect(await result('list_projects')).toMatchObject({
    projects: [{ key: 'OPS', types: ['Task'] }],
  });
  const search = { jql: 'labels = a OR project = HR ORDER BY key', limit: 1 };
  const first = await result('search_issues', search);
  expect(jira.requests.at(-1)?.body).toMatchObject({
    jql: 'project in ("OPS") AND (labels = a OR project = HR) ORDER BY key',
  });
  expect(first.items).toEqual([{ key: 'OPS-1', summary: 'Disk full' }]);
  const second = await result('search_issues', { ...search, cursor: first.next_cursor });
  expect(second).toEqual({ items: [{ key: 'OPS-2', summary: 'Slow' }], next_cursor: null });
});

test('leaves out other projects’ issues, even if Jira gives them', async () => {
  jira.answerOnce(/search\/jql/, { status: 200, body: { issues: [issues[2]] } });
  expect(await result('search_issues')).toEqual({ items: [], next_cursor: null });
  expect((await result('get_issue', { key: 'ops-1' })).related).toEqual([
    { relation: 'blocks', key: 'OPS-2' },
  ]);
});

test('creates, comments, updates and moves an issue on', async () => {
  const { key } = await result('create_issue', { project: 'Ops', summary: 'New', parent: 'OPS-1' });
  for (const body of ['One', 'Two']) await result('add_comment', { key, body });
  await result('update_issue', { key, priority: 'High', assignee: null });
  expect(await result('list_transitions', { key })).toMatchObject({
    items: [{ id: '31', status: 'Done' }],
  });
  await result('transition_issue', { key, transition_id: '31' });
  expect(await result('get_issue', { key })).toMatchObject({
    summary: 'New',
    priority: 'High',
    status: 'Done',
  });
  expect(await result('list_comments', { key, limit: 1 })).toMatchObject({
    items: [{ body: 'One' }],
    next_skip: 1,
  });
  expect(await result('list_comments', { key, skip: 1 })).toMatchObject({
    items: [{ body: 'Two' }],
    next_skip: null,
  });
});

test.each([
  ['search_issues', { jql: 'a = 1) OR (project = HR' }, 'close each quote'],
  ['get_issue', { key: 'HR-3' }, 'keeps to the projects OPS'],
  ['create_issue', { project: 'HR', summary: 'x' }, 'keeps to the projects OPS'],
  ['get_issue', { key: '10003' }, 'invalid_arguments'],
  ['get_issue', { key: 'OPS-3' }, 'has moved'],
  ['list_comments', { key: 'OPS-3' }, 'has moved'],
  ['list_transitions', { key: 'OPS-3' }, 'has moved'],
  ['add_comment', { key: 'OPS-3', body: 'x' }, 'has moved'],
  ['update_issue', { key: 'OPS-3', summary: 'x' }, 'has moved'],
  ['transition_issue', { key: 'OPS-3', transition_id: '31' }, 'has moved'],
  ['create_issue', { project: 'OPS', summary: 'x', parent: 'OPS-3' }, 'has moved'],
])('%s %j is refused, and changes nothing', async (tool, args, why) => {
  const before = JSON.stringify(issues);
  expect(await refusal(tool, args)).toContain(why);
  expect(JSON.stringify(issues)).toBe(before);
});

test('passes on Jira’s errors, and never repeats a change that may have been made', async () => {
  const issue = { project: 'OPS', summary: 'Once' };
  expect(await refusal('create_issue', { ...issue, type: 'Saga' })).toContain('issuetype: Specify');
  const sent = jira.requests.length;
  jira.answerOnce(/\/issue$/, { status: 502 });
  expect((await call('create_issue', issue)).status).toBe('outcome_unknown');
  expect(jira.requests.slice(sent).filter(({ url }) => url.endsWith('/issue'))).toHaveLength(1);
});

test('renews a token that Atlassian no longer takes', async () => {
  jira.accessTokens.clear();
  await waitFor(async () => (await call('get_issue', { key: 'OPS-1' })).status === 'succeeded');
  expect(jira.accessTokens.size).toBeGreaterThan(0);
});

test('the API takes no other server', async () => {
  const server = { auth_url: jira.url, api_url: jira.url };
  const setup = { site: 'acme.atlassian.net', projects: ['OPS'], oauth, server };
  await expect(owner().run(createConnection, { id: 'other', jira: setup })).rejects.toThrow(
    '"server"',
  );
});

test('an admin cannot widen the projects', async () => {
  const wider = { site: 'acme.atlassian.net', projects: ['OPS', 'HR'], oauth };
  const updating = toolgate.as(secretOf('ben')).run(updateConnection, { id: 'jira', jira: wider });
  await expect(updating).rejects.toThrow('Only an owner can change the organisations or projects');
});

test('an owner changes the projects, and the sign-in stays', async () => {
  await owner().run('connections.jira.set', { id: 'jira', projects: ['HR'] });
  expect(await owner().run('connections.jira.get', { id: 'jira' })).toEqual({
    site: 'https://ACME.atlassian.net/jira/your-work',
    projects: ['HR'],
  });
  expect(await owner().run('connections.sign-ins', { id: 'jira' })).toMatchObject({
    items: [{ account: '*' }],
  });
});
