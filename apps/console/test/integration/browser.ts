import { mkdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { findProgram } from '@toolgate/servers';
import { secretOf, type TestToolgate } from '@toolgate/testing';
import type { AxeResults } from 'axe-core';
import { chromium, type Locator, type Page } from 'playwright-core';

export const DESKTOP = { width: 1280, height: 800 };
export const PHONE = { width: 390, height: 800 };
export const PASSWORD = 'plum harbour lantern 47';

const AXE = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');
const PATIENCE_MS = 30_000;

export interface ConsoleBrowser {
  /** A new browser profile at a path, in which nobody is signed in. */
  visit(path: string, viewport?: typeof PHONE): Promise<Page>;
  /** The same, signed in as one of the configuration's people. */
  visitAs(person: string, path: string, viewport?: typeof PHONE): Promise<Page>;
  /** Gives a person `PASSWORD`, and the address `<id>@example.com` if they have none. */
  givePassword(person: string): Promise<void>;
  /** Closes the pages, and fails on any script error or request to another host. For `afterEach`. */
  finish(): Promise<void>;
  stop(): Promise<void>;
}

/** `origins` are what a test serves itself, such as a vendor's sign-in. */
export async function startBrowser(
  toolgate: TestToolgate,
  { origins = [] as string[] } = {},
): Promise<ConsoleBrowser> {
  const browser = await chromium.launch({
    executablePath: await findProgram('chromium', console.error),
  });
  const sessions = new Map<string, { name: string; value: string; url: string }>();
  const faults: string[] = [];

  async function open(path: string, viewport = DESKTOP, person?: string): Promise<Page> {
    const context = await browser.newContext({
      baseURL: toolgate.url,
      viewport,
      reducedMotion: 'reduce',
    });
    context.setDefaultTimeout(PATIENCE_MS);
    context.on('weberror', (error) => faults.push(String(error.error())));
    context.on('console', (message) => {
      // The browser logs each refusal of the API, which the console expects and shows.
      const isRefusal =
        /status of 4\d\d/.test(message.text()) && /\/(v1|sso)\//.test(message.location().url);
      if (message.type() === 'error' && !isRefusal) faults.push(message.text());
    });
    context.on('request', (request) => {
      const { origin } = new URL(request.url());
      if (![...toolgate.urls, ...origins].includes(origin)) faults.push(`Asked ${request.url()}`);
    });
    if (person) await context.addCookies([sessions.get(person) ?? (await givePassword(person))]);
    const page = await context.newPage();
    await page.goto(path);
    return page;
  }

  async function givePassword(id: string) {
    const own = toolgate.as(secretOf(id));
    const { email = `${id}@example.com` } = await own.run('people.me', {});
    await own.run('password.change', { current_password: PASSWORD, password: PASSWORD, email });
    const reply = await toolgate.fetch('/v1/session', {
      body: { email, password: PASSWORD },
      headers: { origin: toolgate.url },
    });
    const [, name, value] = /^(.+?)=(.+?);/.exec(reply.headers.get('set-cookie') ?? '') ?? [];
    if (!name || !value) throw new Error(`${id} got no session: ${reply.text}`);
    const cookie = { name, value, url: toolgate.url };
    sessions.set(id, cookie);
    return cookie;
  }

  return {
    visit: (path, viewport) => open(path, viewport),
    visitAs: (person, path, viewport) => open(path, viewport, person),
    givePassword: async (person) => void (await givePassword(person)),
    async finish() {
      await Promise.all(browser.contexts().map((context) => context.close()));
      expect(faults.splice(0)).toEqual([]);
    },
    stop: () => browser.close(),
  };
}

export const button = (within: Page | Locator, name: string) =>
  within.getByRole('button', { name, exact: true });
export const link = (within: Page | Locator, name: string) =>
  within.getByRole('link', { name, exact: true });
export const field = (within: Page | Locator, label: string) =>
  within.getByLabel(label, { exact: true });

/** Waits until the text is on screen. */
export const sees = (within: Page | Locator, text: string | RegExp) =>
  within.getByText(text).filter({ visible: true }).first().waitFor();

async function photograph(page: Page, folder: string, name: string): Promise<void> {
  mkdirSync(folder, { recursive: true });
  const viewport = page.viewportSize() ?? DESKTOP;
  const looks = [
    ['desktop', DESKTOP, 'light'],
    ['dark', DESKTOP, 'dark'],
    ['phone', PHONE, 'light'],
  ] as const;
  for (const [look, size, colorScheme] of looks) {
    await page.setViewportSize(size);
    await page.emulateMedia({ colorScheme });
    await page.screenshot({ path: join(folder, `${name}.${look}.png`) });
  }
  await page.setViewportSize(viewport);
}

/**
 * Fails on a serious finding of axe, or if the page scrolls sideways on a phone. With
 * `SCREENSHOTS=<folder>`, also saves the screen at desktop width, in the dark and at phone width.
 */
export async function checkScreen(page: Page, name: string): Promise<void> {
  await page.locator('.loading, .spin').first().waitFor({ state: 'detached' });
  if (process.env.SCREENSHOTS) await photograph(page, process.env.SCREENSHOTS, name);

  await page.evaluate(`if (!window.axe) { ${AXE} }`);
  const { violations } = await page.evaluate<Pick<AxeResults, 'violations'>>(
    `axe.run({ resultTypes: ['violations'], iframes: false }).then(({ violations }) => ({ violations }))`,
  );
  const findings = violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${name}: ${id}: ${html}`));
  expect(findings).toEqual([]);

  const viewport = page.viewportSize() ?? DESKTOP;
  await page.setViewportSize(PHONE);
  const width = await page.evaluate('document.documentElement.scrollWidth');
  expect({ name, width }).toEqual({ name, width: PHONE.width });
  await page.setViewportSize(viewport);
}
