import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { startScriptedToolgate, withSecrets, type ScriptedToolgate } from '@toolgate/testing';
import Provider from 'oidc-provider';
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

const providerServer = createServer();
let issuer: string;
let office: ScriptedToolgate;
let browser: ConsoleBrowser;

beforeAll(async () => {
  await once(providerServer.listen(0, '127.0.0.1'), 'listening');
  // Another site than Toolgate's, so that the browser treats cookies as it would in earnest.
  issuer = `http://localhost:${(providerServer.address() as AddressInfo).port}`;
  office = await startScriptedToolgate();
  browser = await startBrowser(office.toolgate, { origins: [issuer] });
});
afterEach(() => browser.finish());
afterAll(async () => {
  await browser?.stop();
  await office?.stop();
  providerServer.close().closeAllConnections();
});

test('an invited person sets a password once, signs out, and is brought back to their page', async () => {
  const { url = '' } = await office.as('ada').run('people.invite', { id: 'cleo' });
  const page = await browser.visit(url);
  await field(page, 'E-mail').fill('cleo@example.com');
  await field(page, 'New password').fill('short');
  await button(page, 'Set password and sign in').click();
  await page.getByRole('alert').waitFor();
  expect(await field(page, 'E-mail').inputValue()).toBe('cleo@example.com');
  await checkScreen(page, 'set-password');

  await field(page, 'New password').fill(PASSWORD);
  await button(page, 'Set password and sign in').click();
  await sees(page, 'ada made a new sign-in link for you');
  await checkScreen(page, 'reset-notice');
  await button(page, 'Got it').click();
  await button(page, 'Sign out').click();
  await link(page, 'Forgot your password, or never set one?').click();
  await sees(page, 'Reset your password');
  await field(page, 'E-mail').fill('cleo@example.com');
  await button(page, 'Send the link').click();
  await sees(page, 'Check your e-mail');
  await checkScreen(page, 'reset-password');

  await page.goto(url);
  await page.getByRole('alert').waitFor();
  expect(await field(page, 'New password').count()).toBe(0);

  await page.goto('/account');
  await field(page, 'E-mail').fill('cleo@example.com');
  await field(page, 'Password').fill(PASSWORD);
  await checkScreen(page, 'sign-in');
  await page.keyboard.press('Enter');
  await field(page, 'Current password').fill(PASSWORD);
  await field(page, 'New password').fill('quiet meadow bicycle 82');
  await button(page, 'Change password').click();
  await sees(page, 'Password changed');
  await checkScreen(page, 'account');
});

/** A real provider, whose sign-in page is one link for each account. */
function serveProvider(client: { client_id: string; client_secret: string }) {
  const provider = new Provider(issuer, {
    clients: [{ ...client, redirect_uris: [`${office.toolgate.url}/sso/acme/callback`] }],
    claims: { email: ['email', 'email_verified'] },
    features: { devInteractions: { enabled: false } },
    findAccount: (_, sub) => ({
      accountId: sub,
      claims: () => ({ sub, email: sub, email_verified: true }),
    }),
  });
  const protocol = provider.callback();
  providerServer.on('request', async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, issuer);
    if (pathname === '/favicon.ico') return response.end();
    if (!pathname.startsWith('/interaction/')) return protocol(request, response);
    const accountId = searchParams.get('as');
    if (!accountId) {
      const choices = ['dan', 'stranger'].map((id) => `<a href="?as=${id}@example.com">${id}</a>`);
      return response.setHeader('content-type', 'text/html').end(choices.join(' '));
    }
    const grant = new provider.Grant({ accountId, clientId: client.client_id });
    grant.addOIDCScope('openid email profile');
    const consent = { grantId: await grant.save() };
    await provider.interactionFinished(request, response, { login: { accountId }, consent });
  });
}

test('single sign-on brings a person back to their page, and tells a stranger why not', async () => {
  const client = { client_id: 'toolgate', client_secret: 'a secret that the provider gave' };
  serveProvider(client);
  const config = { ...withSecrets(office.config), sso: { name: 'Staff login', issuer, ...client } };
  await office.toolgate.as(office.toolgate.operatorKey).run('config.apply', { config });
  await office.as('ada').run('people.update', { id: 'dan', email: 'dan@example.com' });

  const page = await browser.visit('/activity?status=refused');
  await link(page, 'Continue with Staff login').waitFor();
  await checkScreen(page, 'single-sign-on');
  await link(page, 'Continue with Staff login').click();
  await link(page, 'dan').click();
  await sees(page, 'The calls made for you');
  expect(page.url()).toBe(`${office.toolgate.url}/activity?status=refused`);

  const other = await browser.visit('/');
  await link(other, 'Continue with Staff login').click();
  await link(other, 'stranger').click();
  await sees(other, 'stranger@example.com');
  await checkScreen(other, 'single-sign-on-refused');
  await link(other, 'Back to sign-in').click();
  await field(other, 'Password').waitFor();
});

test('a person accepts a provider that an owner has named', async () => {
  const provider = { issuer: 'https://id.example.com', client_id: 'a', client_secret: 'b' };
  const page = await browser.visitAs('ben', '/account');
  await office.as('ada').run('sso.set', provider);
  await page.reload();
  await sees(page, 'ada named https://id.example.com');
  await checkScreen(page, 'new-provider');
  await button(page, 'Accept').click();
  await button(page, 'Accept provider').click();
  await page.getByText('Single sign-on has a new provider').waitFor({ state: 'detached' });
});

test('pages cannot be framed or load from elsewhere, and files are compressed and kept', async () => {
  const { fetch } = office.toolgate;
  const page = await fetch('/approvals/any');
  expect(page.headers.get('content-security-policy')).toMatch(
    /^default-src 'none';.*frame-ancestors 'none'$/,
  );
  expect(page.headers.get('content-security-policy')).not.toMatch(/unsafe|\*|http/);

  const script = await fetch(`/${/src="(.+?)"/.exec(page.text)?.[1]}`, {
    headers: { 'accept-encoding': 'gzip, br' },
  });
  expect(script.headers.get('content-encoding')).toBe('br');
  expect(script.headers.get('cache-control')).toContain('immutable');

  for (const path of ['/v1/nothing', '/console/assets/gone.js']) {
    expect((await fetch(path, { headers: { accept: 'text/html' } })).status).toBe(404);
  }
});
