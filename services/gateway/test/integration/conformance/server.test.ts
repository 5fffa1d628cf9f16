import {
  MCP_REVISIONS,
  roomyConnection,
  runConformance,
  secretOf,
  startToolgate,
} from '@toolgate/testing';
import { BASELINE } from './baseline';
import { SPARE_TOOLS, startFixture } from './fixture';
import { startRenamingProxy } from './renaming-proxy';

const SCENARIOS = { '2025-11-25': 33, '2026-07-28': 50 };
let toolgate, fixture, proxy;
const spareTools = [...SPARE_TOOLS];

/** Never undoes an earlier change: two that cancelled out might rightly go unannounced. */
function changeToolList() {
  return toolgate.as(secretOf('ada')).run('connections.tools.update', {
    id: 'suite',
    upstream_name: spareTools.pop(),
    enabled: false,
  });
}

beforeAll(async () => {
  fixture = await startFixture(changeToolList);
  const tools = Object.fromEntries(
    fixture.toolNames.map((name) => [name, { permission: 'read', risks: [] }]),
  );
  toolgate = await startToolgate({
    config: {
      workspace: { id: 'acme' },
      people: [{ id: 'ada', role: 'owner' }],
      agents: [{ id: 'proven', level: 4 }],
      connections: [roomyConnection('suite', { url: fixture.url }, { tools })],
    },
  });
  const { pages } = (await toolgate.fetch('/v1/guide', { token: secretOf('proven') })).body;
  proxy = await startRenamingProxy(`${toolgate.url}/mcp`, secretOf('proven'), {
    ...Object.fromEntries(fixture.toolNames.map((name) => [name, `suite__${name}`])),
    'test://static-text': `toolgate://guide/${pages.find(({ kind }) => kind !== 'job').id}`,
    test_simple_prompt: pages.find(({ kind }) => kind === 'job').id,
  });
});
afterAll(async () => {
  proxy.stop();
  fixture.stop();
  await toolgate.stop();
});

test.each(MCP_REVISIONS)(
  '/mcp passes the official suite for %s, apart from its baseline',
  async (revision) => {
    const args = ['server', '--url', `${proxy.url}/mcp`];
    expect(await runConformance(args, revision, BASELINE)).toMatchObject({
      scenarios: SCENARIOS[revision],
      unexpected: [],
      stale: [],
    });
  },
  300_000,
);
