import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { ExactNumber } from '@toolgate/client';
import type { JsonObject } from '@toolgate/contracts/json';
import {
  freePort,
  secretOf,
  startScriptedToolgate,
  waitFor,
  type ScriptedToolgate,
} from '@toolgate/testing';
import {
  button,
  checkScreen,
  field,
  link,
  PASSWORD,
  PHONE,
  sees,
  startBrowser,
  type ConsoleBrowser,
} from './browser';

let office: ScriptedToolgate;
let browser: ConsoleBrowser;
let chatUrl: string;

beforeAll(async () => {
  chatUrl = `http://127.0.0.1:${await freePort()}`;
  office = await startScriptedToolgate({ env: { TOOLGATE_FRAME_ORIGINS: chatUrl } });
  browser = await startBrowser(office.toolgate, { origins: [chatUrl] });
  const owner = office.as('ada');
  await owner.run('workspace.update', { name: 'Acme' });
  await owner.run('agents.update', { id: 'aide', name: 'Support agent' });
  await owner.run('people.update', { id: 'cleo', name: 'Support lead' });
});
afterEach(() => browser.finish());
afterAll(async () => {
  await browser?.stop();
  await office?.stop();
});

async function propose(tool: string, args: JsonObject) {
  const call = await office.as('aide').call(`notes__${tool}`, args);
  return { id: call.id, url: call.approval?.url ?? '', approvalId: call.approval?.id ?? '' };
}

test('requests arrive in the open queue, and are approved once or declined with a reason', async () => {
  const page = await browser.visitAs('cleo', '/');
  await sees(page, 'Nothing is waiting for you');
  await checkScreen(page, 'approvals-empty');

  const text = 'Your replacement ships today. Sorry for the wait.';
  const email = await propose('send_email', {
    to: 'orders@example.com',
    subject: 'Order 1042',
    text,
  });
  const deletion = await propose('delete_note', { text: 'Old price list' });
  const [first, second] = [page.getByRole('article').nth(0), page.getByRole('article').nth(1)];
  await sees(second, 'Old price list');
  await checkScreen(page, 'approvals');

  await button(first, 'Approve').dblclick();
  await sees(first, 'Succeeded');
  expect((await office.ended('aide', email)).status).toBe('succeeded');
  expect(office.timesSent(text)).toBe(1);

  await button(second, 'Decline').click();
  await field(second, 'Reason').fill('We still need it');
  await button(second, 'Decline').click();
  expect(await office.ended('aide', deletion)).toMatchObject({
    status: 'declined',
    approval: { reason: 'We still need it' },
  });
  await page.getByRole('tab', { name: 'All requests' }).click();
  await sees(page.getByRole('table'), 'Declined');
  await checkScreen(page, 'approvals-all');
});

test('on a phone, a link survives sign-in, hides nothing, and an edit keeps 64-bit numbers', async () => {
  await browser.givePassword('cleo');
  const call = await propose('save_note', {
    text: '<b>pay</b>\u202e 001\u200b',
    deal: new ExactNumber('9007199254740993'),
  });
  const page = await browser.visit(call.url, PHONE);
  await field(page, 'E-mail').fill('cleo@example.com');
  await field(page, 'Password').fill(PASSWORD);
  await button(page, 'Sign in').click();
  await sees(page, '<b>pay</b>\\u202e 001\\u200b');

  await button(page, 'Edit').click();
  const written = await field(page, 'Arguments').inputValue();
  await field(page, 'Arguments').fill(`${written},`);
  await button(page, 'Review the edit').click();
  await sees(page, 'This is not valid JSON');
  await checkScreen(page, 'approval-edit');
  await field(page, 'Arguments').fill(written.replace(/<b>.*200b/, 'edited'));
  await button(page, 'Review the edit').click();
  await button(page, 'Approve with this edit').click();
  await sees(page, 'Succeeded');
  expect((await office.ended('aide', call)).approval?.edited_arguments).toEqual({
    text: 'edited',
    deal: new ExactNumber('9007199254740993'),
  });

  await page.reload();
  await sees(page, 'approved it with an edit');
  expect(await button(page, 'Approve').count()).toBe(0);
  await button(page, 'Menu').click();
  await link(page, 'Activity').click();
  await link(page, 'notes__save_note').click();
  await sees(page, 'Approved by Support lead');
  await checkScreen(page, 'call');
});

test('an escaped key is shown and edited as it is sent', async () => {
  const keys = { first: { a: 0, '\\': 1 }, second: { a: 0, '\n': 1 } };
  const call = await propose('save_note', { text: 'Keys', ...keys });
  const page = await browser.visitAs('cleo', call.url);
  await button(page, 'Edit').click();
  const written = await field(page, 'Arguments').inputValue();
  expect(written).toContain(String.raw`"\n": 1`);
  await field(page, 'Arguments').fill(written.replace('Keys', 'Edited keys'));
  await button(page, 'Review the edit').click();
  await button(page, 'Approve with this edit').click();
  const { approval } = await office.ended('aide', call);
  expect(approval?.edited_arguments).toEqual({ text: 'Edited keys', ...keys });
});

test('with the keyboard, the focus stays on the card through a change of mind and an answer', async () => {
  const { url } = await propose('save_note', { text: 'By keyboard' });
  const page = await browser.visitAs('cleo', url);
  const hasFocus = (selector: string) => page.locator(`${selector}:focus`).waitFor();
  await button(page, 'Decline').press('Enter');
  await hasFocus('textarea');
  for (const key of ['Tab', 'Enter']) await page.keyboard.press(key);
  await hasFocus('button:text-is("Decline")');
  for (const key of ['Tab', 'Tab', 'Enter']) await page.keyboard.press(key);
  await sees(page, 'Succeeded');
  await hasFocus('article');
});

test('the link of a lapsed request says that nothing ran', async () => {
  await office.as('ada').run('workspace.update', { approvals: { lapse_seconds: 1 } });
  const call = await propose('save_note', { text: 'too late' });
  await office.as('ada').run('workspace.update', { approvals: { lapse_seconds: null } });
  await office.ended('aide', call);
  await sees(await browser.visitAs('cleo', call.url), 'Nothing ran. It lapsed');
});

test('a member is shown neither others’ requests nor what only admins may do', async () => {
  const call = await propose('save_note', { text: 'not for dan' });
  const page = await browser.visitAs('dan', call.url);
  await page.getByRole('alert').waitFor();
  expect(await page.content()).not.toContain('not for dan');
  expect(await link(page, 'Audit log').count()).toBe(0);

  await link(page, 'Agents').click();
  await page.getByRole('link', { name: 'Support agent' }).waitFor();
  expect(await button(page, 'Add agent').count()).toBe(0);
  await page.getByRole('link', { name: 'Support agent' }).click();
  await sees(page, 'notes__save_note');
  expect(await page.getByRole('tab').allTextContents()).toEqual(['Tools']);
  expect(await page.getByRole('switch').isDisabled()).toBe(true);
  await page.goto('/audit');
  await sees(page, 'There is no such page');
  await checkScreen(page, 'not-found');
});

test('the example chat pauses on the card, with a session or with a token from its host', async () => {
  const env = {
    TOOLGATE_URL: office.toolgate.url,
    TOOLGATE_KEY: secretOf('aide'),
    PORT: new URL(chatUrl).port,
  };
  const chat = spawn(
    process.execPath,
    ['apps/console/example/chat.mjs', 'notes__save_note', 'text'],
    { env },
  );
  try {
    await once(chat.stdout, 'data');
    const page = await browser.visitAs('cleo', chatUrl);
    await field(page, 'Message').fill('Call back on Monday');
    await button(page, 'Send').click();
    const approve = page.frameLocator('iframe').getByRole('button', { name: 'Approve' });
    await approve.waitFor();
    await checkScreen(page, 'chat');
    expect(office.timesSent('Call back on Monday')).toBe(0);
    await approve.click();
    await sees(page, 'Done.');
    expect(office.timesSent('Call back on Monday')).toBe(1);

    const call = await propose('save_note', { text: 'by token' });
    const visitor = await browser.visit(chatUrl);
    await visitor.evaluate(`{
      const card = document.createElement('toolgate-approval');
      card.token = '${secretOf('cleo')}';
      card.setAttribute('approval-id', '${call.approvalId}');
      card.addEventListener('approval-change', ({ detail }) => (document.title = detail.call_status));
      document.body.append(card);
    }`);
    await visitor.frameLocator('iframe').getByRole('button', { name: 'Approve' }).click();
    await waitFor(async () => (await visitor.title()) === 'succeeded');
  } finally {
    chat.kill();
  }
  const { headers } = await office.toolgate.fetch('/approvals/any');
  expect(headers.get('content-security-policy')?.split('; ')).toContain(
    `frame-ancestors ${chatUrl}`,
  );
});
