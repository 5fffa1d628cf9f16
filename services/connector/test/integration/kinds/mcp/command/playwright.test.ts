import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { hasEnded } from '@toolgate/contracts/calls';
import { getCall } from '@toolgate/contracts/gateway';
import {
  playwrightCommand,
  roomyConnection,
  secretOf,
  startPlainServer,
  startToolgate,
  waitFor,
} from '@toolgate/testing';
import { configWith, folderWith, processesWith, withHome } from './shell';

const TOOLS = ['navigate', 'snapshot', 'close'].map((name) => `browser_${name}`);
const COOKIE = 'session=ada';
const home = folderWith({});
let toolgate, site;

beforeAll(async () => {
  site = await startPlainServer(({ path, headers }, response) => {
    if (path === '/sign-in') response.setHeader('Set-Cookie', `${COOKIE}; Max-Age=86400`);
    const isAda = path === '/sign-in' || headers.cookie === COOKIE;
    response.setHeader('Content-Type', 'text/html');
    response.end(`<h1>${isAda ? 'Inbox of Ada' : 'Please sign in'}</h1>`);
  });
  const tools = Object.fromEntries(TOOLS.map((name) => [name, { permission: 'write', risks: [] }]));
  const chosen = await playwrightCommand('--user-data-dir', './data', '--output-dir=./output');
  toolgate = await startToolgate({
    env: { ...withHome(home), TOOLGATE_MASTER_KEY: '' },
    config: configWith([
      roomyConnection('usual', await playwrightCommand('--allow-unrestricted-file-access'), {
        tools,
      }),
      roomyConnection('chosen', { ...chosen, sandbox: false }, { tools }),
      roomyConnection('saving', await playwrightCommand('--output-dir', './saved'), { tools }),
    ]),
  });
}, 300_000);

afterAll(async () => {
  await toolgate?.stop();
  site.stop();
});

async function browse(person, tool, args = {}) {
  const agent = toolgate.as(secretOf(`${person}-aide`));
  const call = await agent.call(tool.replace(' ', '__browser_'), args);
  const { result } = await waitFor(async () => {
    const now = await agent.run(getCall, { id: call.id, wait: 5 });
    return hasEnded(now.status) && now;
  });
  return JSON.stringify(result);
}

async function cookieOf(person, connection) {
  const path = `/inbox/${site.heard.length}`;
  await browse(person, `${connection} navigate`, { url: site.url + path });
  return site.heard.find((request) => request.path === path).headers.cookie;
}

test.each(['usual', 'chosen'])(
  'with the %s folders, one person’s agent gets neither the page nor the cookie of another’s',
  async (connection) => {
    await browse('ada', `${connection} navigate`, { url: `${site.url}/sign-in` });
    expect(await browse('ada', `${connection} snapshot`)).toContain('Inbox of Ada');

    expect(await browse('ben', `${connection} snapshot`)).toContain('about:blank');
    expect(await cookieOf('ben', connection)).toBeUndefined();
    expect(await cookieOf('ada', connection)).toBe(COOKIE);
  },
);

test('saved snapshots are each caller’s own', async () => {
  await cookieOf('ada', 'saving');
  const saved = readdirSync(join(toolgate.directory, 'saved'), { recursive: true });
  expect(saved.join()).toMatch(/callers\/\w+\/page-/);
  expect(readdirSync(toolgate.directory)).not.toContain('.playwright-mcp');
  expect(readdirSync(join(toolgate.directory, 'output/callers')).length).toBeGreaterThan(1);
});

test('the browser can neither show the master key nor overwrite Toolgate’s files', async () => {
  const own = ['.toolgate/master.key', 'toolgate.json', 'toolgate.env'];
  const read = (name) => readFileSync(join(toolgate.directory, name), 'utf8');
  writeFileSync(join(toolgate.directory, 'toolgate.env'), 'KEY=value');
  const before = own.map(read);

  const url = `file://${toolgate.directory}/.toolgate/master.key`;
  expect(await browse('ben', 'usual navigate', { url })).toContain('ERR_FILE_NOT_FOUND');
  for (const filename of own) {
    expect(await browse('ben', 'usual snapshot', { filename })).toMatch(/EACCES|EROFS/);
  }
  expect(own.map(read)).toEqual(before);
});

test('after kill -9 no browser is left, and each caller has its own sign-in again', async () => {
  // Chromium writes its cookies when it closes, and otherwise only every half minute.
  for (const connection of ['usual', 'chosen']) await browse('ada', `${connection} close`);
  await cookieOf('ada', 'usual');
  const browsers = () => processesWith(`--user-data-dir=${toolgate.directory}`);
  expect(browsers()).not.toEqual([]);

  await toolgate.restart({ signal: 'SIGKILL' });
  await waitFor(() => browsers().length === 0);
  for (const connection of ['usual', 'chosen']) {
    expect(await cookieOf('ben', connection)).toBeUndefined();
    expect(await cookieOf('ada', connection)).toBe(COOKIE);
  }
}, 120_000);
