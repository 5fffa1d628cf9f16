import { once } from 'node:events';
import { createServer } from 'node:http';
import { resolve } from 'node:path';
import { MCP_REVISIONS, runConformance } from '@toolgate/testing';
import { BASELINE } from './baseline';
import { drive } from './driver';

const HAND_OVER = resolve(
  'services/connector/test/integration/kinds/mcp/conformance/hand-over.mjs',
);
const SCENARIOS = { '2025-11-25': 25, '2026-07-28': 39 };

const driver = createServer((request, response) => {
  const query = new URL(request.url, 'http://127.0.0.1').searchParams;
  const { url, name, context } = Object.fromEntries(query);
  drive({ url, name, context: JSON.parse(context) }).then(
    () => response.end(),
    () => response.writeHead(500).end(),
  );
});

beforeAll(() => once(driver.listen(0, '127.0.0.1'), 'listening'));
afterAll(() => void driver.close());

test.each(MCP_REVISIONS)(
  'the upstream client passes the official suite for %s, apart from its baseline',
  async (revision) => {
    const command = `"${process.execPath}" "${HAND_OVER}" http://127.0.0.1:${driver.address().port}`;
    const args = ['client', '--command', command, '--timeout', '120000'];
    expect(await runConformance(args, revision, BASELINE)).toMatchObject({
      scenarios: SCENARIOS[revision],
      unexpected: [],
      stale: [],
    });
  },
  300_000,
);
