import { spawn } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { listActivity } from '@toolgate/contracts/audit';
import { ConfigInput, applyConfig } from '@toolgate/contracts/config';
import {
  disableTrigger,
  enableTrigger,
  listWorkflowRuns,
  reviewTrigger,
  setTrigger,
} from '@toolgate/contracts/trigger';
import {
  secretOf,
  startScriptedToolgate,
  temporaryDirectory,
  waitFor,
  withSecrets,
  type ScriptedToolgate,
} from '@toolgate/testing';
import { build } from 'esbuild';
import { SECRET, SENDERS } from '../support/senders';

const FILE: Partial<ConfigInput> = {
  workflows: [
    {
      id: 'triage',
      agent: 'novice',
      steps: [
        { id: 'read', tool: 'notes__get_echo', arguments: { text: { $cel: 'input.issue.title' } } },
        {
          id: 'write',
          tool: 'notes__save_note',
          arguments: { text: { $cel: '"Saw " + steps.read.data.text' } },
        },
        {
          id: 'slow',
          tool: 'notes__get_slow',
          arguments: { ms: 2000, text: { $cel: '"After " + steps.read.data.text' } },
        },
      ],
    },
    {
      id: 'tick',
      agent: 'proven',
      steps: [
        {
          id: 'write',
          tool: 'notes__save_note',
          arguments: { text: { $cel: 'input.scheduled_at' } },
        },
      ],
    },
  ],
  triggers: [
    {
      id: 'issues',
      agent: 'novice',
      workflow: 'triage',
      webhook: { scheme: 'github', secret: SECRET },
    },
  ],
};

let world: ScriptedToolgate;
const ada = () => world.as('ada');
const runsOf = async (trigger: string) => (await ada().run(listWorkflowRuns, { trigger })).items;

/** The client's example, as `ada`. */
async function startApprovalUi() {
  const folder = temporaryDirectory();
  const outfile = join(folder, 'approval-ui.mjs');
  symlinkSync(resolve('node_modules'), join(folder, 'node_modules'));
  await build({
    entryPoints: ['libs/client/examples/approval-ui.mjs'],
    alias: { '@toolgate/client/nats': './libs/client/src/nats.ts' },
    tsconfig: 'tsconfig.base.json',
    bundle: true,
    packages: 'external',
    format: 'esm',
    outfile,
  });
  const env = { TOOLGATE_URL: world.toolgate.url, TOOLGATE_TOKEN: secretOf('ada') };
  const { stdin, stdout, stderr } = spawn(process.execPath, [outfile], { env });
  let output = '';
  for (const stream of [stdout, stderr]) stream.on('data', (text) => (output += text));
  return { stdin, shows: (text: string) => waitFor(() => (expect(output).toContain(text), true)) };
}

beforeAll(async () => {
  world = await startScriptedToolgate({ processes: { trigger: 2 } });
  const config = { ...withSecrets(world.config), ...FILE };
  await world.toolgate.as(world.toolgate.operatorKey).run(applyConfig, { config });
});
afterAll(() => world.stop());

test('a schedule fires each time once, with two replicas', async () => {
  const id = 'clock';
  await ada().run(setTrigger, {
    id,
    agent: 'proven',
    workflow: 'tick',
    schedule: { cron: '* * * * * *' },
  });
  const { version } = await ada().run(reviewTrigger, { id });
  await ada().run(enableTrigger, { id, version });
  await waitFor(
    async () => (await runsOf(id)).filter(({ status }) => status === 'succeeded').length >= 3,
  );
  await ada().run(disableTrigger, { id });
  const times = world.server.calls.map((call) => call.arguments.text);
  expect(times).toEqual([...new Set(times)]);
});

test('a GitHub event’s read runs, its write waits for approval, and the run ends once across kill -9', async () => {
  const { toolgate, timesSent } = world;
  const body = '{"action":"opened","issue":{"title":"a leak"}}';
  const deliver = () =>
    toolgate.fetch('/v1/hooks/acme/issues', { body, headers: SENDERS.github(body) });
  const ui = await startApprovalUi();
  expect((await deliver()).body).toMatchObject({ duplicate: false });

  await ui.shows('Saw a leak');
  expect([timesSent('a leak'), timesSent('Saw a leak')]).toEqual([1, 0]);
  ui.stdin.end('approve 1\n');

  // The last step's call is at the tool, and the service has not yet been told its id.
  await waitFor(() => timesSent('After a leak'));
  await toolgate.kill('trigger');
  await toolgate.startService('trigger');
  expect((await deliver()).body).toMatchObject({ duplicate: true });

  await waitFor(async () => (await runsOf('issues'))[0]?.status === 'succeeded', {
    timeoutMs: 45_000,
  });
  expect(await runsOf('issues')).toHaveLength(1);
  expect(['a leak', 'Saw a leak', 'After a leak'].map(timesSent)).toEqual([1, 1, 1]);
  expect((await ada().run(listActivity, { agent: 'novice' })).items).toHaveLength(3);
});
