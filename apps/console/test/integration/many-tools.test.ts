import { startScriptedToolgate, type ScriptedToolgate } from '@toolgate/testing';
import { button, field, sees, startBrowser, type ConsoleBrowser } from './browser';

const TOOLS = 10_000;

let office: ScriptedToolgate;
let browser: ConsoleBrowser;

beforeAll(async () => {
  office = await startScriptedToolgate();
  const owner = office.as('ada');
  const { tools: scripted } = await owner.run('connections.get', { id: 'notes' });
  office.server.setTools(
    Array.from({ length: TOOLS - scripted }, (_, n) => ({
      name: `${n % 2 === 0 ? 'get' : 'update'}_record_${n}`,
      description: `Works on record number ${n} of the archive.`,
      inputSchema: { type: 'object' },
    })),
  );
  await owner.run('connections.refresh', { id: 'notes' });
  browser = await startBrowser(office.toolgate);
}, 120_000);
afterEach(() => browser.finish());
afterAll(async () => {
  await browser?.stop();
  await office?.stop();
});

test('of 10,000 tools only those near the window are drawn, and a search finds any', async () => {
  const page = await browser.visitAs('ada', '/integrations/notes?tab=tools');
  await sees(page, /of [45],\d{3} on/);
  expect(await page.getByRole('row').count()).toBeLessThan(100);
  await page.evaluate('scrollTo(0, document.body.scrollHeight)');
  await page
    .getByRole('button', { name: /^update_record_99\d\d$/ })
    .first()
    .waitFor();
  await field(page, 'Search tools').fill('number 7001 ');
  await button(page, 'update_record_7001').waitFor();
});
