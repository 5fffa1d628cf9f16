import { readFileSync } from 'node:fs';
import { startScriptedToolgate, waitFor, type ScriptedToolgate } from '@toolgate/testing';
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

let office: ScriptedToolgate;
let browser: ConsoleBrowser;

beforeAll(async () => {
  office = await startScriptedToolgate();
  browser = await startBrowser(office.toolgate);
});
afterEach(() => browser.finish());
afterAll(async () => {
  await browser?.stop();
  await office?.stop();
});

const openTab = (page: Page, name: string) => page.getByRole('tab', { name, exact: true }).click();
const shownOnce = (page: Page, name: string) =>
  page.getByRole('dialog').getByRole('group', { name, exact: true }).locator('code').innerText();

test('the checklist leads to an agent and its first approved call, which is then on record', async () => {
  const page = await browser.visitAs('ada', '/');
  await sees(page, '2 of 4 steps done');
  await checkScreen(page, 'checklist');
  await link(page, 'Get the snippet').click();
  await button(page, 'Add agent').click();
  const dialog = page.getByRole('dialog');
  await field(dialog, 'Id').fill('novice');
  await field(dialog, 'Name').fill('Billing agent');
  await button(dialog, 'Add agent').click();
  await dialog.getByRole('alert').waitFor();
  expect(await field(dialog, 'Name').inputValue()).toBe('Billing agent');
  await checkScreen(page, 'agent-add');
  await field(dialog, 'Id').fill('biller');
  await button(dialog, 'Add agent').click();
  const agent = office.toolgate.as(await shownOnce(page, 'Key'));
  await button(page, 'Close').click();
  await checkScreen(page, 'agents');

  await agent.call('notes__save_note', { text: 'first' });
  await agent.call('notes__get_echo', {});
  await page.getByRole('link', { name: 'Approvals' }).click();
  await button(page, 'Approve').click();
  await sees(page, 'Succeeded');
  await link(page, 'Start').click();
  await page.waitForURL('/approvals');

  await office.as('proven').call('notes__get_error', {});
  await link(page, 'Activity').click();
  await link(page, 'notes__get_error').waitFor();
  await checkScreen(page, 'activity');
  await field(page, 'Agent').selectOption('biller');
  await link(page, 'notes__get_error').waitFor({ state: 'detached' });
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    link(page, 'Export CSV').click(),
  ]);
  const csv = readFileSync(await download.path(), 'utf8');
  expect(csv).toContain('notes__save_note');
  expect(csv).not.toContain('notes__get_error');

  await link(page, 'Audit log').click();
  await button(page, 'Verify').click();
  await sees(page, 'The log is intact');
  await sees(page, 'AI agent');
  await checkScreen(page, 'audit');
  await field(page, 'Filter by action').fill('agent');
  await page.getByRole('button', { name: /^agent\..*biller/ }).click();
  await sees(dialog, 'Billing agent');
  await checkScreen(page, 'audit-entry');
});

test('an agent is scoped, tested, given a new key and switched off', async () => {
  const page = await browser.visitAs('ada', '/agents/novice?tab=tools');
  await field(page, 'Scope').click();
  await field(page, 'notes__save_note').click();
  const sent = async () =>
    (await office.as('novice').list()).filter(({ connection }) => connection === 'notes');
  await waitFor(async () => (await sent()).length === 1);
  await checkScreen(page, 'agent-tools');

  await openTab(page, 'Test a call');
  await field(page, 'Tool').fill('notes__save_note');
  await field(page, 'Arguments').fill('{"text": "only a test"}');
  await button(page, 'Check the call').click();
  await sees(page, 'It would wait for a person');
  await checkScreen(page, 'agent-test');

  await openTab(page, 'Guide');
  await page.getByRole('tabpanel').locator('pre').nth(1).waitFor();
  await checkScreen(page, 'agent-guide');

  await openTab(page, 'Keys');
  await button(page, 'New key').click();
  await field(page, 'The agent’s other keys').selectOption('End now');
  await button(page, 'Make key').click();
  const agent = office.toolgate.as(await shownOnce(page, 'Key'));
  await expect(sent()).rejects.toMatchObject({ problem: { code: 'unauthenticated' } });
  await checkScreen(page, 'agent-key');
  await page.keyboard.press('Escape');
  await checkScreen(page, 'agent-keys');

  await openTab(page, 'Settings');
  await field(page, 'Level').selectOption('4');
  await button(page, 'Save').click();
  await sees(page, 'Level 4. ');
  expect((await agent.call('notes__save_note', { text: 'trusted' })).status).toBe('succeeded');
  await checkScreen(page, 'agent');
  await field(page, 'Switched on').click();
  await sees(page, /^Off$/);
  expect((await agent.call('notes__save_note', { text: 'off' })).status).toBe('refused');
});

test('settings stop every agent, invite a person, and keep secrets off the page', async () => {
  const owner = office.as('ada');
  const page = await browser.visitAs('ada', '/settings');
  await button(page, 'Stop all agents').click();
  await button(page, 'Stop them now').click();
  await sees(page, 'All agents are stopped');
  expect((await office.as('proven').call('notes__get_echo')).status).toBe('refused');
  await checkScreen(page, 'settings');
  await button(page, 'Let agents run').click();

  await openTab(page, 'People');
  await button(page, 'Invite a person').click();
  await field(page.getByRole('dialog'), 'E-mail').fill('Finance@example.com');
  await button(page.getByRole('dialog'), 'Invite').click();
  const link_token = new URL(await shownOnce(page, 'Link')).hash.slice(1);
  expect((await owner.run('password.read-link', { link_token })).person.id).toBe('finance');
  await button(page, 'Close').click();
  await checkScreen(page, 'settings-people');

  await owner.run('people.remove', { id: 'finance' });
  await page.reload();
  await button(page, 'Invite a person').click();
  await field(page.getByRole('dialog'), 'E-mail').fill('ADA@example.com');
  await button(page.getByRole('dialog'), 'Invite').click();
  await sees(page, 'The person "ada" has the address');
  await field(page.getByRole('dialog'), 'E-mail').fill('finance@example.org');
  await button(page.getByRole('dialog'), 'Invite').click();
  const next = await owner.run('password.read-link', { link_token: await shownOnce(page, 'Link') });
  expect(next.person.id).toBe('finance-2');
  await button(page, 'Close').click();

  await openTab(page, 'Teams');
  await button(page, 'Add team').click();
  await field(page, 'Id').fill('sales');
  await field(page, 'Tools that it needs').fill('crm: list_deals');
  await button(page, 'Save team').click();
  await sees(page, 'Needs tools');
  await checkScreen(page, 'settings-teams');

  await openTab(page, 'E-mail');
  await field(page, 'Marketing').click();
  await waitFor(async () =>
    (await owner.run('workspace.get', {})).email.paused_kinds.includes('marketing'),
  );
  await checkScreen(page, 'settings-email');

  await openTab(page, 'Notifications');
  await button(page, 'Add channel').click();
  await field(page, 'Id').fill('mail');
  await field(page, 'Address').fill('ftp://user:hunter2@127.0.0.1');
  await field(page, 'From').fill('toolgate@example.com');
  await button(page, 'Save channel').click();
  await page.getByRole('dialog').getByRole('alert').waitFor();
  await button(page, 'Cancel').click();
  expect(await page.content()).not.toContain('hunter2');
  await checkScreen(page, 'settings-notifications');

  await openTab(page, 'Single sign-on');
  await sees(page, office.toolgate.url);
  await checkScreen(page, 'settings-sso');

  const draft = {
    kind: 'feature_request',
    title: 'Search notes',
    text: 'I cannot find a note by its words.',
  } as const;
  await office.as('proven').run('write-ups.draft', draft);
  await openTab(page, 'Write-ups');
  await button(page, 'Send to the owners').click();
  await sees(page, /^Sent$/);
  await checkScreen(page, 'settings-write-ups');
});
