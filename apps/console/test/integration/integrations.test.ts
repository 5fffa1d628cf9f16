import {
  roomyConnection,
  secretOf,
  SignInBrowser,
  startGitHub,
  startJira,
  startOAuthToolServer,
  startScriptedToolgate,
  type GitHubStandIn,
  type JiraStandIn,
  type OAuthToolServer,
  type ScriptedToolgate,
} from '@toolgate/testing';
import type { Page } from 'playwright-core';
import {
  button,
  checkScreen,
  field,
  link,
  sees,
  startBrowser,
  type ConsoleBrowser,
} from './browser';
import { dialogOf, submit } from './dialogs';

const oauth = { client_id: 'our-app', client_secret: secretOf('our app') };

let office: ScriptedToolgate;
let vendor: OAuthToolServer;
let github: GitHubStandIn;
let jira: JiraStandIn;
let browser: ConsoleBrowser;

const openTab = (page: Page, name: string) => page.getByRole('tab', { name }).click();
const sitAs = (page: Page, account: string) =>
  page
    .context()
    .addCookies([{ name: 'account', value: account, url: vendor.url.replace(/mcp$/, '') }]);

beforeAll(async () => {
  const app = { clientId: oauth.client_id, clientSecret: oauth.client_secret };
  vendor = await startOAuthToolServer();
  jira = await startJira({ ...app, sites: [], issues: [] });
  github = await startGitHub({
    ...app,
    app: { clientId: 'none', slug: 'none', publicKey: '' },
    installations: [],
    installationRequests: [],
    repositories: [
      { full_name: 'acme/web', issues: [] },
      { full_name: 'acme/payroll', issues: [] },
    ],
  });
  office = await startScriptedToolgate({
    connections: [
      { id: 'diary', name: 'Diary', mcp: { url: vendor.url, oauth: {} } },
      roomyConnection(
        'inbox',
        { url: vendor.url, oauth: { sign_in: 'each_member' } },
        { name: 'Inbox' },
      ),
      {
        id: 'github',
        github: {
          organisations: ['acme'],
          oauth,
          server: { web_url: github.url, api_url: github.url },
        },
      },
      {
        id: 'jira',
        jira: {
          site: 'acme.atlassian.net',
          projects: ['OPS'],
          oauth,
          server: { auth_url: jira.url, api_url: jira.url },
        },
      },
    ],
  });
  const metadata = await fetch(new URL('/.well-known/oauth-protected-resource/mcp', vendor.url));
  const { authorization_servers } = (await metadata.json()) as { authorization_servers: string[] };
  browser = await startBrowser(office.toolgate, { origins: authorization_servers });
});
afterEach(() => browser.finish());
afterAll(async () => {
  await browser?.stop();
  await Promise.all([office, vendor, github, jira].map((each) => each?.stop()));
});

test('an owner is told once of a failed sign-in, signs in, ticks a tool and tries it', async () => {
  await office
    .as('ada')
    .run('teams.install', { id: 'sales', needs: [{ connection: 'hubspot', tools: [] }] });
  const page = await browser.visitAs('ada', '/integrations');
  await link(page, 'Diary').waitFor();
  expect(await page.getByRole('heading', { level: 2 }).first().textContent()).toBe(
    'Your teams need these',
  );
  await checkScreen(page, 'integrations');

  await link(page, 'Diary').click();
  await page.getByRole('tab', { name: 'Overview' }).waitFor();
  await button(page, 'Sign in').click();
  await sees(page.locator('.toast'), 'The <user> said no');
  await page.waitForURL('**/integrations/diary');
  await page.goto('/signed-in-at-vendor');
  await page.getByRole('tab', { name: 'Overview' }).waitFor();
  expect(await page.locator('.toast').count()).toBe(0);

  await sitAs(page, 'ada-at-vendor');
  await button(page, 'Sign in').click();
  await sees(page.getByRole('table'), 'ada-at-vendor');
  await checkScreen(page, 'connection-overview');

  await link(page, 'Choose tools').click();
  await field(page, 'get_account').click();
  await sees(page, 'Read-only');
  expect(await office.as('proven').call('diary__get_account')).toMatchObject({
    status: 'succeeded',
  });

  await openTab(page, 'Ask');
  await button(page, 'Check this call').click();
  await sees(page, 'It would run');
  expect(vendor.calls).toEqual([{ tool: 'get_account', account: 'ada-at-vendor' }]);

  await openTab(page, 'Activity');
  await sees(page, 'Succeeded');
  await checkScreen(page, 'connection-activity');
  await openTab(page, 'Settings');
  await button(page, 'Allow personal data').click();
  await dialogOf(page).getByRole('checkbox').check();
  await submit(page, 'Allow');
  await button(page, 'Withdraw consent').waitFor();
  await checkScreen(page, 'connection-settings');
});

test('an owner sees what changed in a held tool, accepts it, and narrows it', async () => {
  const owner = office.as('ada');
  const inputSchema = {
    type: 'object',
    properties: { text: { type: 'string' }, copies: { type: 'integer' } },
  };
  office.server.setTools([
    { name: 'save_note', description: 'Saves <b>and\u202e</b> forwards', inputSchema },
  ]);
  await owner.run('connections.refresh', { id: 'notes' });

  const page = await browser.visitAs('ada', '/integrations/notes?tab=tools');
  await button(page, 'get_echo').waitFor();
  await checkScreen(page, 'connection-tools');
  await link(page, 'Review tools').click();
  await button(page, 'save_note').click();
  await sees(dialogOf(page), 'Saves <b>and');
  await dialogOf(page).locator('.diff .hidden-character').waitFor();
  await checkScreen(page, 'held-tool');
  await submit(page, 'Accept');
  await sees(page, 'No tool is held');

  await button(page, 'Changes').click();
  await button(page, 'save_note').click();
  await field(dialogOf(page), 'Agents').selectOption('Only some');
  await field(dialogOf(page), 'novice').check();
  await checkScreen(page, 'tool-settings');
  await submit(page, 'Save');
  const entry = await owner.run('connections.tools.update', {
    id: 'notes',
    upstream_name: 'save_note',
  });
  expect(entry).toEqual({ settings_only: true, agents: ['novice'] });

  await openTab(page, 'Ask');
  await field(page, 'Tool').selectOption('save_note');
  await field(page, 'As agent').selectOption('novice');
  await field(page, 'copies (optional)').fill('2');
  await button(page, 'Check this call').click();
  await sees(page, 'It would wait for a person');
  await checkScreen(page, 'connection-ask');
});

test('a member links their own account and tightens a tool, and is offered nothing of an admin’s', async () => {
  const page = await browser.visitAs('cleo', '/my-apps');
  await sitAs(page, 'cleo-at-vendor');
  await button(page, 'Link your account').click();
  await sees(page.getByRole('table'), 'cleo-at-vendor');
  const call = () => office.as('aide').call('inbox__get_account');
  expect(await call()).toMatchObject({ status: 'succeeded' });
  expect(vendor.calls.at(-1)?.account).toBe('cleo-at-vendor');

  const { secret } = await office.as('ben').run('agents.keys.create', { id: 'aide' });
  const callWithNewKey = () => office.toolgate.as(secret).call('inbox__get_account');
  expect(await callWithNewKey()).toMatchObject({ error: { code: 'sign_in_needed' } });
  await page.reload();
  await button(page, 'Allow').click();
  await submit(page, 'Allow');
  expect(await callWithNewKey()).toMatchObject({ status: 'succeeded' });

  await button(page, 'Tighten a tool').click();
  await field(page, 'App').selectOption('Inbox');
  await field(page, 'Tool').selectOption('inbox__get_account');
  await field(page, 'For you').selectOption('Blocked');
  await submit(page, 'Tighten');
  expect(await call()).toMatchObject({ error: { code: 'blocked' } });
  await checkScreen(page, 'my-apps');

  await page.goto('/integrations/inbox?tab=tools');
  await button(page, 'get_account').waitFor();
  expect(
    await page
      .getByRole('switch')
      .or(page.getByRole('tab', { name: 'Settings' }))
      .or(link(page, 'Provider Secrets'))
      .count(),
  ).toBe(0);
});

test('a refused set-up keeps what was typed, and Toolgate’s own kinds connect from their forms', async () => {
  const page = await browser.visitAs('ada', '/integrations');
  await button(page, 'Add a connection').click();
  await field(page, 'Id').fill('mine');
  await field(page, 'Server address').fill(office.server.url);
  await dialogOf(page).getByRole('checkbox').check();
  await button(dialogOf(page), 'Connect').click();
  await dialogOf(page).getByRole('alert').waitFor();
  expect(await field(page, 'Server address').inputValue()).toBe(office.server.url);
  await checkScreen(page, 'set-up-mcp');

  for (const [app, label] of Object.entries({
    github: 'Approved organisations',
    jira: 'Project keys',
    netsuite: 'NetSuite: Token ID',
  })) {
    await field(page, 'What to connect').selectOption(app);
    await field(page, label).waitFor();
    await checkScreen(page, `set-up-${app}`);
  }

  // Connecting these three sends nothing anywhere.
  const paths = { '/orders': { get: { operationId: 'listOrders', responses: {} } } };
  const buffer = Buffer.from(
    JSON.stringify({ openapi: '3.1.0', info: { title: 'Shop', version: '1' }, paths }),
  );
  await field(page, 'What to connect').selectOption('openapi');
  await field(page, 'Or its file').setInputFiles({
    name: 'shop.json',
    mimeType: 'application/json',
    buffer,
  });
  await field(page, 'API’s address').fill('https://api.shop.example');
  await dialogOf(page).getByRole('checkbox').check();
  await checkScreen(page, 'set-up-openapi');
  await field(dialogOf(page), 'Id').fill('shop');
  await submit(page, 'Connect');
  await link(page, 'Choose tools').click();
  await button(page, 'listOrders').waitFor();
  await page.getByRole('heading', { name: 'shop', exact: true }).waitFor();

  await page.goto('/integrations');
  await button(page, 'Add a connection').click();
  await field(page, 'What to connect').selectOption('search');
  await field(page, 'Brave Search: API key').fill('a-key-that-is-never-used');
  await submit(page, 'Connect');
  await link(page, 'Choose tools').waitFor();
  await page.goto('/integrations/knowledge_base');
  await button(page, 'Connect Knowledge Base').click();
  await submit(page, 'Connect');

  await button(page, 'Add a document').click();
  await field(page, 'Title').fill('Refunds');
  await field(page, 'Or a file').setInputFiles({
    name: 'refunds.md',
    mimeType: 'text/markdown',
    buffer: Buffer.from('\ufeffRefunds take nine days.'),
  });
  await submit(page, 'Add');
  expect(
    JSON.stringify(await office.as('novice').call('knowledge_base__search', { query: 'refunds' })),
  ).toContain('nine days');
  await checkScreen(page, 'knowledge-base');
});

test('an owner changes what GitHub and Jira may reach', async () => {
  const page = await browser.visitAs('ada', '/integrations/github');
  const { url } = await office.as('ada').run('connections.sign-in', { id: 'github' });
  await new SignInBrowser('ada').signIn(url);
  await button(page, 'Pick repositories').click();
  await field(page, 'Every repository of the approved organisations').uncheck();
  await field(page, 'acme/web').check();
  await checkScreen(page, 'repositories');
  await submit(page, 'Save');
  await button(page, 'Edit organisations').click();
  await field(page, 'Organisations').fill('acme, labs');
  await submit(page, 'Save');
  await sees(page, 'labs');
  await sees(page, /^acme\/web$/);
  await checkScreen(page, 'github');
  await openTab(page, 'Guide');
  await sees(page, 'Report a bug');
  await checkScreen(page, 'connection-guide');

  await page.goto('/integrations/jira');
  await button(page, 'Edit projects').click();
  await field(page, 'Project keys').fill('OPS WEB');
  await submit(page, 'Save');
  expect(await office.as('ada').run('connections.jira.get', { id: 'jira' })).toMatchObject({
    projects: ['OPS', 'WEB'],
  });
  await checkScreen(page, 'jira');
});
