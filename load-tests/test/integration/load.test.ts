import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { listWorkspaces } from '@toolgate/contracts/workspace';
import { freePort, runProgram, startToolgate } from '@toolgate/testing';
import { SCENARIO_NAMES } from '../../k6/scenarios';

const LIMIT = '40';

test('every scenario gets right answers and counts that agree, in a workspace that is then removed', async () => {
  const healthPort = await freePort();
  const toolgate = await startToolgate({
    config: { workspace: { id: 'acme' }, people: [{ id: 'owner', role: 'owner' }] },
    env: { TOOLGATE_MAX_CALLS_PER_SECOND: LIMIT, TOOLGATE_HEALTH_PORT: String(healthPort) },
  });
  try {
    const load = runProgram('load', [
      ...['--url', toolgate.url, '--operator-key', toolgate.operatorKey],
      ...['--metrics-url', `http://127.0.0.1:${healthPort}/metrics`, '--out', toolgate.directory],
      ...['--agents', '5', '--tools', '100', '--admission-limit', LIMIT, '--rate-percent', '1'],
      ...['--seconds', '1', '--soak-seconds', '1', '--correctness-only'],
    ]);
    const ended = await load.ended;
    expect({ ended, output: load.stderr() + load.stdout() }).toMatchObject({
      ended: 0,
      output: expect.not.stringContaining('WRONG'),
    });

    const report = await readFile(join(toolgate.directory, 'report.md'), 'utf8');
    const passed = [...report.matchAll(/^\| (\w+) \|.*\| passed \|$/gm)].map(([, name]) => name);
    expect(passed).toEqual(SCENARIO_NAMES);
    const { items } = await toolgate.as(toolgate.operatorKey).run(listWorkspaces, {});
    expect(items.map(({ id }) => id)).toEqual(['acme']);
  } finally {
    await toolgate.stop();
  }
}, 300_000);
