import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ConfigInput } from '@toolgate/contracts/config';
import { updateTool } from '@toolgate/contracts/policy';
import { createAgent } from '@toolgate/contracts/workspace';
import {
  scriptedServerPath,
  secretOf,
  startHttpToolServer,
  startToolgate,
  type HttpToolServer,
  type TestToolgate,
} from '@toolgate/testing';
import { Ajv } from 'ajv';
import { parse } from 'yaml';
import { stopEverything, toolgate as run } from './command';

const SIGNING = `whsec_${'c2lnbmluZ3NlY3JldHNpZ25p'.repeat(2)}`;
const SECRETS = {
  OWNER_TOKEN: secretOf('owner'),
  AIDE_KEY: secretOf('aide'),
  NOTES_AUTHORIZATION: 'Bearer header-secret',
  LOCAL_ARGS_1: scriptedServerPath,
  LOCAL_ARGS_2: 'argument-secret',
  LOCAL_PLAIN: 'variable-secret',
  SECRET_CRM: 'vault-secret',
  CHANNEL_OPS_SECRET: SIGNING,
  TRIGGER_HOOK_SECRET: 'trigger-secret-of-some-length',
};

let server: HttpToolServer;
let toolgate: TestToolgate;
let exported: Awaited<ReturnType<typeof run>>;

const command = (args: string[], env = {}) =>
  run(args, { cwd: toolgate.directory, env: { TOOLGATE_URL: toolgate.url, ...env } });
const asOwner = (...args: string[]) => command([...args, '--token', secretOf('owner')]);
const save = (name: string, text: string) => writeFileSync(join(toolgate.directory, name), text);

beforeAll(async () => {
  server = await startHttpToolServer({ generation: 'modern' });
  const config: ConfigInput = {
    workspace: { id: 'acme' },
    people: [{ id: 'owner', role: 'owner' }],
    agents: [{ id: 'aide', level: 2 }],
    connections: [
      {
        id: 'notes',
        mcp: { url: server.url, headers: { Authorization: 'Bearer header-secret' } },
        tools: {
          save_note: {},
          get_echo: { rules: [{ when: 'has(args.n) && args.n > 5.0', mode: 'blocked' }] },
        },
      },
      {
        id: 'local',
        mcp: {
          command: process.execPath,
          args: [scriptedServerPath, 'argument-secret'],
          env: { PLAIN: 'variable-secret' },
        },
      },
    ],
    secrets: [{ name: 'crm', value: 'vault-secret', hosts: ['crm.example.com'] }],
    notifications: [
      { id: 'ops', kind: 'webhook', url: `${server.url}/channel-secret`, secret: SIGNING },
    ],
    workflows: [{ id: 'echo', agent: 'aide', steps: [{ id: 'one', tool: 'notes__get_echo' }] }],
    triggers: [
      {
        id: 'hook',
        agent: 'aide',
        workflow: 'echo',
        webhook: { scheme: 'github', secret: SECRETS.TRIGGER_HOOK_SECRET },
      },
    ],
  };
  toolgate = await startToolgate({ config });
  const owner = toolgate.as(secretOf('owner'));
  await owner.run(createAgent, { id: 'later', name: 'Costs ${MUCH}' });
  await owner.run(updateTool, { id: 'notes', upstream_name: 'delete_note', enabled: true });
  await toolgate.as(secretOf('aide')).call('notes__save_note', { text: 'a' });
  exported = await asOwner('export', '--tools', 'toolgate.tools.json');
  save('live.yaml', exported.stdout);
}, 120_000);

afterAll(async () => {
  await stopEverything();
  await toolgate.stop();
  await server.stop();
});

it('exports no secret, and applying the export changes nothing', async () => {
  expect(exported.code).toBe(0);
  const { LOCAL_ARGS_1, ...secrets } = SECRETS;
  for (const secret of [...Object.values(secrets), 'header-secret', 'channel-secret']) {
    expect(exported.stdout).not.toContain(secret);
  }
  expect(exported.stderr).toContain('NOTES_AUTHORIZATION');

  const applied = await command(
    ['apply', 'live.yaml', '--json', '--operator-key', toolgate.operatorKey],
    { ...SECRETS, CHANNEL_OPS_URL: `${server.url}/channel-secret` },
  );
  expect([applied.stderr, JSON.parse(applied.stdout)]).toEqual(['', { changes: 0, issued: [] }]);
  expect((await asOwner('export')).stdout).toBe(exported.stdout);
});

it('serves a schema that takes the export, and finds a wrong key', async () => {
  const { body } = await toolgate.fetch('/toolgate.schema.json');
  const fits = new Ajv({ strict: false, validateFormats: false }).compile(body as object);
  const config = parse(exported.stdout);
  expect([fits(config), fits.errors]).toEqual([true, null]);
  expect(fits({ ...config, agents: [{ id: 'aide', level: '${LEVEL}', limits: null }] })).toBe(true);
  expect(fits({ ...config, agents: [{ id: 'aide', levle: 2 }] })).toBe(false);
});

it('plans a change without any of the file’s secrets', async () => {
  save('next.yaml', exported.stdout.replace('level: 2', 'level: 4'));
  const { code, stdout } = await asOwner('plan', 'next.yaml');
  expect(stdout).toMatch(/^1 of 1 past calls[^]*aide +notes__save_note +wait +run +1 +call_/);
  expect(code).toBe(0);
});

it('keeps every digit of a file’s numbers, in expected verdicts and in workflows', async () => {
  save(
    'long.yaml',
    'tests: [{ agent: aide, tool: notes__get_echo, arguments: { n: +05.00000000000000000001 }, expect: refuse }]',
  );
  expect((await command(['test', 'long.yaml', '--config', 'live.yaml'])).stdout).toContain(
    '1 passed',
  );

  const step = /( +)tool: notes__get_echo\n/;
  const args =
    'arguments: { id: 9007199254740993, hex: 0x20000000000003, part: .10000000000000000001 }';
  save('digits.yaml', exported.stdout.replace(step, `$&$1${args}\n`));
  const applied = await command(['apply', 'digits.yaml', '--operator-key', toolgate.operatorKey], {
    ...SECRETS,
    CHANNEL_OPS_URL: `${server.url}/channel-secret`,
  });
  expect([applied.code, applied.stderr]).toEqual([0, '']);
  expect((await asOwner('export')).stdout).toMatch(
    /id: 9007199254740993\s+hex: 9007199254740995\s+part: 0.10000000000000000001/,
  );
});

it('tests expected verdicts without a Toolgate', async () => {
  const offline = (text: string) => {
    save('verdicts.yaml', text);
    return run(['test', 'verdicts.yaml', '--config', 'live.yaml'], { cwd: toolgate.directory });
  };
  const { code, stdout } = await offline(`\u{FEFF}tests:\r
  - { agent: aide, tool: notes__save_note, arguments: { text: a }, expect: Wait }\r
  - { agent: aide, tool: notes__get_echo, arguments: { n: 6 }, expect: refuse, code: blocked }\r
  - { name: too hopeful, agent: aide, tool: notes__delete_note, expect: run }\r
  - { agent: aide, tool: notes__misspelt, expect: refuse }\r
`);
  expect(stdout).toMatch(
    /too hopeful\n {2}Expected run, got wait[^]*unknown_tool[^]*2 passed, 2 failed/,
  );
  expect(code).toBe(1);
  expect((await offline('tests: [{ agent: aide, tool: notes__get_echo, expect: run }]')).code).toBe(
    0,
  );
  expect((await offline('tests:\n  - { agent: aide, tool: x, expcet: run }')).stderr).toContain(
    'line 2',
  );
});

it('keeps the proposals of a connection that an export moves into the file', async () => {
  const [owner, aide] = [toolgate.as(secretOf('owner')), toolgate.as(secretOf('aide'))];
  await owner.run('connections.create', { id: 'kb', app: 'knowledge_base' });
  await owner.run(updateTool, { id: 'kb', upstream_name: 'search', mode: 'needs_approval' });
  const call = await aide.call('kb__search', { query: 'refunds' });

  save('adopting.yaml', (await asOwner('export')).stdout);
  const applied = await command(
    ['apply', 'adopting.yaml', '--operator-key', toolgate.operatorKey],
    {
      ...SECRETS,
      CHANNEL_OPS_URL: `${server.url}/channel-secret`,
    },
  );
  expect(applied.code).toBe(0);
  await owner.run('approvals.approve', { id: call.approval?.id as string });
  expect(await aide.wait(call)).toMatchObject({ status: 'succeeded' });
});
