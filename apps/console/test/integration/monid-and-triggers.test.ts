import { createHmac } from 'node:crypto';
import { listWorkflowRuns } from '@toolgate/contracts/trigger';
import {
  addPerson,
  MONID_KEY,
  roomyConnection,
  secretOf,
  startHttpToolServer,
  startMonid,
  startToolgate,
  usd,
  waitFor,
  type HttpToolServer,
  type MonidStandIn,
  type TestToolgate,
} from '@toolgate/testing';
import {
  button,
  checkScreen,
  field,
  link,
  sees,
  startBrowser,
  type ConsoleBrowser,
} from './browser';
import { submit } from './dialogs';

let toolgate: TestToolgate;
let monid: MonidStandIn;
let server: HttpToolServer;
let browser: ConsoleBrowser;

beforeAll(async () => {
  server = await startHttpToolServer({ generation: 'modern' });
  monid = await startMonid([
    {
      provider: 'acme',
      endpoint: '/reviews',
      description: 'The newest reviews of a place.',
      price: { type: 'PER_CALL', amount: usd(0.02) },
      run: () => ({ micros: 20_000, output: {} }),
    },
  ]);
  toolgate = await startToolgate({
    config: {
      workspace: { id: 'acme' },
      people: [{ id: 'ada', role: 'owner' }],
      agents: [{ id: 'bold', level: 4 }, { id: 'scout' }],
      connections: [roomyConnection('notes', { url: server.url })],
      monid: { api_key: 'withdrawn-key', base_url: monid.url },
    },
  });
  browser = await startBrowser(toolgate);
});
afterEach(() => browser.finish());
afterAll(async () => {
  await browser?.stop();
  await Promise.all([toolgate?.stop(), monid?.close(), server?.stop()]);
});

test('an owner replaces Monid’s key, adds credits, gives an endpoint and sees what it cost', async () => {
  const page = await browser.visitAs('ada', '/monid');
  await sees(page, 'Monid cannot be used');
  await button(page, 'Replace the key').click();
  await field(page, 'API key').fill(MONID_KEY);
  await submit(page, 'Save');
  await button(page, 'Add credits').click();
  await field(page, 'Amount, in dollars').fill('5');
  await submit(page, 'Add');
  await button(page, 'Give to an agent').click();
  await field(page, 'scout').check();
  await field(page, 'It only reads').check();
  await checkScreen(page, 'monid-give');
  await submit(page, 'Save');

  expect(await toolgate.as(secretOf('scout')).call('monid__reviews')).toMatchObject({
    status: 'succeeded',
  });
  await page.reload();
  await page.getByRole('img', { name: 'scout: $0.02 · 1 call' }).waitFor();
  await sees(page, '$4.98');
  await checkScreen(page, 'monid');
});

test('a provider secret is set, and its value is nowhere in the page afterwards', async () => {
  const page = await browser.visitAs('ada', '/secrets');
  await button(page, 'Set Mistral: API key').click();
  await field(page, 'Value').fill('a-value-to-forget');
  await submit(page, 'Save');
  await checkScreen(page, 'secrets');
  await button(page, 'Replace Mistral: API key').click();
  expect(await field(page, 'Value').inputValue()).toBe('');
  expect(await page.content()).not.toContain('a-value-to-forget');
});

test('a workflow and its trigger are reviewed before they are on, and a run shows its steps', async () => {
  const page = await browser.visitAs('ada', '/automation');
  await button(page, 'New workflow').click();
  await field(page, 'Id').fill('digest');
  expect(await field(page, 'Agent').inputValue()).toBe('');
  await field(page, 'Agent').selectOption('scout');
  await field(page, 'Tool').fill('notes__get_echo');
  await button(page, 'Add a step').click();
  await field(field(page, 'Step 2'), 'Tool').fill('notes__save_note');
  await field(field(page, 'Step 2'), 'Arguments').fill('{"text": {"$cel": "input.title"}}');
  await checkScreen(page, 'workflow-form');
  await submit(page, 'Save');

  await field(page, 'Switched on').click();
  await sees(page, 'Runs unattended');
  await sees(page, 'Waits for approval');
  await checkScreen(page, 'workflow-review');
  await submit(page, 'Switch on');
  await button(page, 'Start').click();
  await field(page, 'Input').fill('{"title": "Monday"}');
  await submit(page, 'Start the run');
  await checkScreen(page, 'workflow');
  await page.getByRole('tab', { name: 'Runs' }).click();
  await button(page, 'digest').click();
  await link(page, 'Proposal').waitFor();
  await checkScreen(page, 'run');

  await page.goto('/automation');
  await button(page, 'New trigger').click();
  await field(page, 'Id').fill('issues');
  await field(page, 'Starts on').selectOption('github');
  await field(page, 'Signing secret').fill(secretOf('the hook'));
  expect(await field(page, 'Agent').inputValue()).toBe('');
  await field(page, 'Then').selectOption('digest');
  await checkScreen(page, 'trigger-form');
  await submit(page, 'Save');
  await sees(page, '/v1/hooks/acme/issues');
  await checkScreen(page, 'trigger');
  await link(page, 'Triggers').click();
  await page.getByRole('switch', { name: 'issues' }).click();
  await submit(page, 'Switch on');
  expect(await toolgate.as(secretOf('ada')).run('triggers.get', { id: 'issues' })).toMatchObject({
    enabled: true,
    agent: 'scout',
  });
  await checkScreen(page, 'automation');
});

test('the consent for a key says that it can change the person’s accounts too', async () => {
  const ada = toolgate.as(secretOf('ada'));
  const admin = toolgate.as(await addPerson(ada, { id: 'ben', role: 'admin' }));
  await admin.run('agents.create', { id: 'aide', acts_for: ['ada'] });
  const page = await browser.visitAs('ada', '/my-apps');
  await button(page, 'Allow').click();
  await sees(page, 'make changes in them as you');
});

test('an event that came while its trigger was off is started from the trigger’s page', async () => {
  const ada = toolgate.as(secretOf('ada'));
  const secret = secretOf('the late hook');
  await ada.run('triggers.set', {
    id: 'late',
    agent: 'scout',
    webhook: { scheme: 'github', secret },
  });
  const signature = `sha256=${createHmac('sha256', secret).update('{}').digest('hex')}`;
  await toolgate.fetch('/v1/hooks/acme/late', {
    body: '{}',
    headers: { 'x-hub-signature-256': signature },
  });

  const page = await browser.visitAs('ada', '/automation/triggers/late');
  await sees(page, 'Some events started nothing');
  await field(page, 'Switched on').click();
  await submit(page, 'Switch on');
  await button(page, 'Start them').waitFor();
  await checkScreen(page, 'trigger-kept-events');
  await button(page, 'Start them').click();
  await page.getByText('Some events started nothing').waitFor({ state: 'hidden' });
  await waitFor(
    async () => (await ada.run(listWorkflowRuns, { trigger: 'late' })).items.length === 1,
  );
});
