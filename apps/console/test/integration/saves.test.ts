import { Sealer } from '@toolgate/service';
import {
  MONID_KEY,
  openBackstage,
  roomyConnection,
  secretOf,
  SignInBrowser,
  startHttpToolServer,
  startMonid,
  startOAuthToolServer,
  startToolgate,
  waitFor,
  type HttpToolServer,
  type MonidStandIn,
  type OAuthToolServer,
  type TestToolgate,
} from '@toolgate/testing';
import type { Locator, Page } from 'playwright-core';
import {
  button,
  checkScreen,
  field,
  link,
  PASSWORD,
  sees,
  startBrowser,
  type ConsoleBrowser,
} from './browser';
import { dialogOf, submit } from './dialogs';

const SIGNING_SECRET = `whsec_${'A'.repeat(32)}`;
const PUBLIC_SERVER = 'https://mcp.example.com/mcp';

let toolgate: TestToolgate;
let server: HttpToolServer;
let vendor: OAuthToolServer;
let monid: MonidStandIn;
let browser: ConsoleBrowser;
let owner: ReturnType<TestToolgate['as']>;

beforeAll(async () => {
  [server, vendor, monid] = await Promise.all([
    startHttpToolServer({ generation: 'modern' }),
    startOAuthToolServer(),
    startMonid([]),
  ]);
  toolgate = await startToolgate({
    config: {
      workspace: { id: 'acme' },
      people: [
        { id: 'ada', role: 'owner' },
        { id: 'ben', role: 'admin' },
        { id: 'clerk', role: 'admin' },
        { id: 'leaver' },
      ],
      agents: [
        { id: 'scout', level: 4 },
        { id: 'aide', level: 4, acts_for: ['leaver'] },
        { id: 'picky', scoped: true, tools: ['notes__get_echo'] },
      ],
      teams: [{ id: 'sales', name: 'Sales' }],
      connections: [
        roomyConnection('notes', { url: server.url }),
        { id: 'inbox', mcp: { url: vendor.url, oauth: { sign_in: 'each_member' } } },
        { id: 'diary', mcp: { url: vendor.url, oauth: { sign_in: 'each_member' } } },
        { id: 'library', knowledge_base: {} },
      ],
      triggers: [
        {
          id: 'hook',
          agent: 'scout',
          webhook: { scheme: 'github', secret: SIGNING_SECRET },
          deliver_to: { url: server.url, secret: SIGNING_SECRET },
        },
      ],
      monid: { api_key: MONID_KEY, base_url: monid.url },
    },
  });
  owner = toolgate.as(secretOf('ada'));
  browser = await startBrowser(toolgate);
});
afterEach(() => browser.finish());
afterAll(async () => {
  await browser?.stop();
  await Promise.all([toolgate?.stop(), server?.stop(), vendor?.stop(), monid?.close()]);
});

const toasts = (page: Page, words: string) => sees(page.locator('.toast'), words);

/** As when the person comes back from another window. */
async function refocus(page: Page, path: string): Promise<void> {
  const read = page.waitForResponse((response) => response.url().endsWith(path));
  await page.evaluate(`window.dispatchEvent(new Event('visibilitychange'))`);
  await read;
}

describe('somebody else saves meanwhile', () => {
  test('renaming an agent leaves the level that the owner lowered', async () => {
    const page = await browser.visitAs('ben', '/agents/scout');
    await field(page, 'Name').fill('Scout');
    await owner.run('agents.update', { id: 'scout', level: 1 });
    const sent = page.waitForRequest((request) => request.method() === 'PATCH');
    await button(page, 'Save').click();
    await toasts(page, 'Saved');

    expect(await owner.run('agents.get', { id: 'scout' })).toMatchObject({
      name: 'Scout',
      level: 1,
    });
    expect((await sent).postDataJSON()).toEqual({ name: 'Scout' });
    expect((await sent).headers()).toHaveProperty('if-match');
    await waitFor(async () => (await field(page, 'Level').inputValue()) === '1');
  });

  test('saving an instruction leaves a connection limited to one agent', async () => {
    const page = await browser.visitAs('ben', '/integrations/notes?tab=settings');
    await field(page, 'Instructions for agents').fill('Be brief.');
    await owner.run('connections.policy.update', { id: 'notes', agents: ['scout'] });
    await button(page, 'Save access').click();
    await toasts(page, 'Access saved');
    expect(await owner.run('connections.policy.get', { id: 'notes' })).toMatchObject({
      agents: ['scout'],
      instructions: 'Be brief.',
    });
    await owner.run('connections.policy.update', { id: 'notes', agents: null });
  });

  test('Monid’s cap is not brought back, whether the page was left or not', async () => {
    const page = await browser.visitAs('ada', '/monid');
    await button(page, 'Cap and budgets').click();
    await field(page, 'Monthly budget, in dollars').fill('20');
    await owner.run('billing.settings.update', { max_call_usd: 0.1 });
    await submit(page, 'Save');
    const settings = () => owner.run('billing.settings.get', {});
    expect(await settings()).toMatchObject({ max_call_usd: 0.1, monthly_budget_usd: 20 });

    await link(page, 'Agents').click();
    await owner.run('billing.settings.update', { max_call_usd: 0.05 });
    await page.goBack();
    await button(page, 'Cap and budgets').click();
    expect(await field(page, 'Cap per call, in dollars').inputValue()).toBe('0.05');
    await field(page, 'Monthly budget, in dollars').fill('30');
    await submit(page, 'Save');
    expect(await settings()).toMatchObject({ max_call_usd: 0.05, monthly_budget_usd: 30 });
  });

  test('a document’s draft outlasts their save, which is shown before it is replaced', async () => {
    const place = { id: 'library', document_id: 'prices' };
    await owner.run('documents.add', { ...place, title: 'Prices', text: 'First' });
    const page = await browser.visitAs('ben', '/integrations/library');
    await button(page, 'Prices').click();
    await field(page, 'Text').fill('My draft');
    await owner.run('documents.replace', { ...place, title: 'Price list', text: 'Their <text>' });
    await refocus(page, '/documents/prices');

    await button(dialogOf(page), 'Save').click();
    await sees(page.getByRole('alert'), 'Their <text>');
    expect(await field(page, 'Text').inputValue()).toBe('My draft');
    expect((await owner.run('documents.get', place)).text).toBe('Their <text>');
    await checkScreen(page, 'conflict');

    await submit(page, 'Save');
    expect(await owner.run('documents.get', place)).toMatchObject({
      title: 'Price list',
      text: 'My draft',
    });
  });

  test('a conflict can be ended by taking theirs, and an untouched form follows them', async () => {
    const page = await browser.visitAs('ben', '/settings');
    await field(page, 'Name').waitFor();
    await owner.run('workspace.update', { name: 'First' });
    await refocus(page, '/v1/workspace');
    await waitFor(async () => (await field(page, 'Name').inputValue()) === 'First');

    await field(page, 'Name').fill('Mine');
    await owner.run('workspace.update', { name: 'Theirs' });
    await button(page, 'Save').click();
    await button(page, 'Discard my changes').click();
    await waitFor(async () => (await field(page, 'Name').inputValue()) === 'Theirs');
    expect(await page.getByRole('alert').count()).toBe(0);
  });

  test('a save that lands between the form’s reading and its write is kept too', async () => {
    const page = await browser.visitAs('ben', '/settings?tab=teams');
    await button(page, 'Edit').click();
    await field(page, 'Name').fill('Selling');
    const needs = [{ connection: 'notes', tools: ['get_echo'] }];
    let hasRaced = false;
    await page.route('**/v1/teams/sales', async (route) => {
      if (route.request().method() === 'PUT' && !hasRaced) {
        hasRaced = true;
        await owner.run('teams.install', { id: 'sales', name: 'Sales', needs });
      }
      await route.continue();
    });
    await submit(page, 'Save team');
    expect(await owner.run('teams.get', { id: 'sales' })).toMatchObject({ name: 'Selling', needs });
    await owner.run('teams.install', { id: 'sales', name: 'Sales' });
  });

  test('renaming a person or a workflow leaves the role and the steps that were saved', async () => {
    const page = await browser.visitAs('ada', '/settings?tab=people');
    await button(page.getByRole('row', { name: /clerk/ }), 'Edit').click();
    await field(page, 'Name').fill('Clerk');
    await owner.run('people.update', { id: 'clerk', role: 'member' });
    await submit(page, 'Save');
    expect(await owner.run('people.get', { id: 'clerk' })).toEqual({
      id: 'clerk',
      name: 'Clerk',
      role: 'member',
    });

    const workflow = { id: 'flow', agent: 'scout' };
    await owner.run('workflows.set', {
      ...workflow,
      steps: [{ id: 'a', tool: 'notes__save_note' }],
    });
    await page.goto('/automation/workflows/flow');
    await button(page, 'Edit').click();
    await field(page, 'Name').fill('Flow');
    const steps = [{ id: 'b', tool: 'notes__get_echo', arguments: { n: null } }];
    await owner.run('workflows.set', { ...workflow, steps });
    await submit(page, 'Save');
    expect(await owner.run('workflows.get', { id: 'flow' })).toMatchObject({ name: 'Flow', steps });
  });

  test('a form with a sealed secret saves nothing over a save that it has not shown', async () => {
    const set = (hosts: string[]) =>
      owner.run('secrets.set', { name: 'crm', value: 'a value', hosts });
    await set(['a.example.com', 'b.example.com']);
    const page = await browser.visitAs('ada', '/secrets?tab=custom');
    await button(page, 'Replace crm').click();
    await field(page, 'Value').fill('a new value');
    await set(['a.example.com']);
    await button(dialogOf(page), 'Save').click();
    await sees(page.getByRole('alert'), 'Hosts is now: a.example.com');
    await submit(page, 'Save');
    expect((await owner.run('secrets.get', { name: 'crm' })).hosts).toEqual(['a.example.com']);
  });

  test('a tick or a switch changes its own item of a list', async () => {
    const page = await browser.visitAs('ben', '/agents/picky?tab=tools');
    await field(page, 'notes__save_note').waitFor();
    await owner.run('agents.update', { id: 'picky', tools: [] });
    await field(page, 'notes__save_note').click();
    const tools = async () => (await owner.run('agents.get', { id: 'picky' })).tools;
    await waitFor(async () => (await tools()).length > 0);
    expect(await tools()).toEqual(['notes__save_note']);

    await page.goto('/settings?tab=email');
    await field(page, 'Marketing').waitFor();
    await owner.run('workspace.update', { email: { paused_kinds: ['billing'] } });
    await field(page, 'Marketing').click();
    await toasts(page, 'Saved');
    const { email } = await owner.run('workspace.get', {});
    expect(email.paused_kinds).toEqual(['billing', 'marketing']);
  });
});

describe('what the person did not touch', () => {
  test('an agent whose only person was removed does not become unattended', async () => {
    await owner.run('people.remove', { id: 'leaver' });
    const page = await browser.visitAs('ben', '/agents/aide');
    await field(page, 'ada').waitFor();
    await field(page, 'Calls a day').fill('50');
    await button(page, 'Save').click();
    await toasts(page, 'Saved');
    expect(await owner.run('agents.get', { id: 'aide' })).toMatchObject({
      acts_for: ['leaver'],
      limits: { per_day: 50 },
    });
    const call = await toolgate.as(secretOf('aide')).call('notes__save_note', { text: 'x' });
    expect(call.status).toBe('refused');
  });

  async function replaceSetUp(id: string): Promise<Page> {
    const page = await browser.visitAs('ada', `/integrations/${id}?tab=settings`);
    await button(page, 'Replace the set-up').click();
    await field(page, 'Server address').fill(PUBLIC_SERVER);
    await field(page, 'I trust it with what agents will send').check();
    return page;
  }

  /** The console takes only public addresses, and a test can sign in only on loopback. */
  async function moveBackstage(id: string, url: string): Promise<void> {
    const sealer = new Sealer(toolgate.env.TOOLGATE_MASTER_KEY, 'connector');
    const backstage = await openBackstage(toolgate.env);
    const records = backstage.database.collection('connector_records');
    const filter = { _id: `sealed_address/acme/${id}` };
    const stored = JSON.parse((await records.findOne(filter)).json);
    const address = sealer.open<{ mcp: object }>(stored, `acme/${id}`);
    const moved = sealer.seal({ ...address, mcp: { ...address.mcp, url } }, `acme/${id}`);
    await records.updateOne(filter, { $set: { json: JSON.stringify(moved) } });
    await backstage.close();
  }

  test('a new set-up with the same address keeps each member’s link', async () => {
    for (const person of ['ada', 'ben']) {
      const { url } = await toolgate
        .as(secretOf(person))
        .run('connections.sign-in', { id: 'diary' });
      await new SignInBrowser(person).signIn(url);
    }
    const links = async () => (await owner.run('connections.sign-ins', { id: 'diary' })).items;
    const before = await links();
    expect(before).toHaveLength(2);
    await moveBackstage('diary', PUBLIC_SERVER);

    await submit(await replaceSetUp('diary'), 'Save and connect');
    expect(await owner.run('connections.get', { id: 'diary' })).toMatchObject({
      host: new URL(PUBLIC_SERVER).host,
      sign_in: 'each_member',
    });
    expect(await links()).toEqual(before);
  });

  test('a set-up that would end members’ links is saved only once that is confirmed', async () => {
    const { url } = await owner.run('connections.sign-in', { id: 'inbox' });
    await new SignInBrowser('ada').signIn(url);
    const links = async () => (await owner.run('connections.sign-ins', { id: 'inbox' })).items;
    const page = await replaceSetUp('inbox');
    await button(page, 'Save and connect').click();
    await sees(page.getByRole('alert'), 'ends 1 member’s sign-in');
    expect(await links()).toHaveLength(1);

    await field(page, 'Members’ sign-ins may end').check();
    await submit(page, 'Save and connect');
    expect(await links()).toEqual([]);
  });

  test('renaming a trigger keeps the webhook that it posts to', async () => {
    const page = await browser.visitAs('ben', '/automation/triggers/hook');
    await button(page, 'Edit').click();
    await field(page, 'Name').fill('Hook');
    await submit(page, 'Save');
    expect(await owner.run('triggers.get', { id: 'hook' })).toMatchObject({
      name: 'Hook',
      deliver_to: { host: new URL(server.url).host },
    });
  });

  test('adding a team whose id exists leaves the first, and what was typed', async () => {
    const page = await browser.visitAs('ben', '/settings?tab=teams');
    await button(page, 'Add team').click();
    await field(page, 'Id').fill('sales');
    await field(page, 'Name').fill('Second');
    await button(page, 'Save team').click();
    await sees(page.getByRole('alert'), 'exists already');
    expect((await owner.run('teams.get', { id: 'sales' })).name).toBe('Sales');

    await field(page, 'Id').fill('support');
    await submit(page, 'Save team');
    expect((await owner.run('teams.get', { id: 'support' })).name).toBe('Second');
  });
});

describe('a session that ends under a draft', () => {
  async function draftAndSignOut(document_id: string): Promise<Page> {
    await owner.run('documents.add', { id: 'library', document_id, title: document_id, text: 'A' });
    const page = await browser.visitAs('ben', '/integrations/library');
    await button(page, document_id).click();
    await field(page, 'Text').fill('A long draft');
    await page.context().clearCookies();
    await button(dialogOf(page), 'Save').click();
    await sees(page, 'Sign in to Toolgate');
    return page;
  }

  async function signIn(page: Page, person: string): Promise<void> {
    await field(page, 'E-mail').fill(`${person}@example.com`);
    await field(page, 'Password').fill(PASSWORD);
    await button(page, 'Sign in').click();
    await field(page, 'Password').waitFor({ state: 'detached' });
  }

  test('gives it back to the same person', async () => {
    const page = await draftAndSignOut('terms');
    await checkScreen(page, 'session-ended');
    const feed = page.waitForResponse((reply) => reply.url().includes('/v1/feed') && reply.ok());
    await signIn(page, 'ben');
    await feed;
    expect(await page.title()).not.toContain('Sign in');
    await submit(page, 'Save');
    const { text } = await owner.run('documents.get', { id: 'library', document_id: 'terms' });
    expect(text).toBe('A long draft');
  });

  test('shows it to nobody else', async () => {
    await browser.givePassword('ada');
    const page = await draftAndSignOut('rates');
    await signIn(page, 'ada');
    await button(page, 'Add a document').waitFor();
    expect(await field(page, 'Text').count()).toBe(0);
  });
});

describe('a second click', () => {
  /** Both clicks come before the page is drawn again. Answers with the writes that were sent. */
  async function clickTwice(page: Page, target: Locator): Promise<string[]> {
    const keys: string[] = [];
    page.on('request', (request) => {
      if (request.method() === 'POST') keys.push(request.headers()['idempotency-key']);
    });
    await target.evaluate((element: { click(): void }) => [element.click(), element.click()]);
    await dialogOf(page).waitFor({ state: 'detached' });
    return keys;
  }
  const ONE_KEY = [expect.any(String)];
  const credits = async () => (await owner.run('billing.spend', {})).credits_micros;

  async function typeCredits(): Promise<Page> {
    const page = await browser.visitAs('ada', '/monid');
    await button(page, 'Add credits').click();
    await field(page, 'Amount, in dollars').fill('5');
    return page;
  }

  test('adds credits once', async () => {
    const page = await typeCredits();
    expect(await clickTwice(page, button(dialogOf(page), 'Add'))).toEqual(ONE_KEY);
    expect(await credits()).toBe(5_000_000);
  });

  test('adds credits once when it follows an answer that was lost', async () => {
    const before = await credits();
    const page = await typeCredits();
    await page.route('**/v1/billing/credits', async (route) => {
      await route.fetch();
      await route.fulfill({ status: 408, body: 'A proxy gave up.' });
    });
    await button(dialogOf(page), 'Add').click();
    await page.getByRole('alert').waitFor();
    await page.unrouteAll();
    await submit(page, 'Add');
    expect(await credits()).toBe(before + 5_000_000);
  });

  test('adds a document once', async () => {
    const page = await browser.visitAs('ben', '/integrations/library');
    await button(page, 'Add a document').click();
    await field(page, 'Title').fill('Twice');
    await field(page, 'Text').fill('Once');
    expect(await clickTwice(page, button(dialogOf(page), 'Add'))).toEqual(ONE_KEY);
    const { items } = await owner.run('documents.list', { id: 'library' });
    expect(items.filter(({ title }) => title === 'Twice')).toHaveLength(1);
  });

  test('connects once', async () => {
    const page = await browser.visitAs('ben', '/my-apps');
    await button(page, 'Add a personal connection').click();
    await field(page, 'Name').fill('Mine');
    await field(page, 'Server address').fill(PUBLIC_SERVER);
    await field(page, 'I trust it with what agents will send').check();
    expect(await clickTwice(page, button(dialogOf(page), 'Connect'))).toEqual(ONE_KEY);
    const { items } = await owner.run('connections.list', {});
    expect(items.filter(({ personal_to }) => personal_to === 'ben')).toHaveLength(1);
  });

  test('flags a call once', async () => {
    const { id } = await toolgate.as(secretOf('scout')).call('notes__get_echo');
    const page = await browser.visitAs('ada', `/activity/${id}`);
    await button(page, 'Flag as wrong').click();
    expect(await clickTwice(page, button(dialogOf(page), 'Flag call'))).toEqual(ONE_KEY);
    const flags = async () => (await owner.run('audit.list', { action: 'call.flagged' })).items;
    expect(await flags()).toHaveLength(1);
  });

  test('flags a call once when two people do it at one moment', async () => {
    const { id } = await toolgate.as(secretOf('scout')).call('notes__get_echo');
    const flags = await Promise.all(
      ['ada', 'ben', 'ada', 'ben'].map((person) =>
        toolgate.as(secretOf(person)).run('activity.flag', { id }),
      ),
    );
    const { flagged } = await owner.run('activity.get', { id });
    expect(flags).toEqual(Array(4).fill({ ...flagged, ended_autonomy: false }));
    const { items } = await owner.run('audit.list', { action: 'call.flagged' });
    expect(items.filter(({ target }) => target === id)).toHaveLength(1);
  });
});
