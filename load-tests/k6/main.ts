// Runs under Node: prepares a workspace, and has k6 run the scenarios against it.
import { join } from 'node:path';
import { isLoopbackHost } from '@toolgate/http';
import { Command, InvalidArgumentError, Option } from 'commander';
import { whole } from '../shared/figures';
import { listOf, positiveInteger } from '../shared/options';
import { cleanUp, onCleanUp, runAndCleanUp } from '../shared/run-and-clean-up';
import { built } from '../shared/targets/node-process';
import { startServers, startEmptyToolgate } from '../shared/targets/system';
import { confirmAuditLog, type Deployment } from '../shared/targets/toolgate';
import { toolCount, Workspace, type Size } from '../shared/targets/workspace';
import { holds, runScenario, type Method, type Outcome } from './run-scenario';
import { K6Runner } from './k6-runner';
import { writeReport } from './report';
import { SCENARIO_NAMES, SCENARIOS, warmUp, type ScenarioName } from './scenarios';

interface Options extends Method, Size {
  scenarios: ScenarioName[];
  url?: string;
  operatorKey?: string;
  metricsUrl?: string;
  out: string;
}

const WARM_UP_RATE = 600;

function loopbackUrl(text: string): string {
  if (URL.canParse(text) && isLoopbackHost(new URL(text).hostname)) return text.replace(/\/+$/, '');
  throw new InvalidArgumentError(
    'Give an address on this machine, such as http://127.0.0.1:8080: Toolgate must reach the test’s servers on loopback.',
  );
}

const command = new Command('npm run load --')
  .description('Plays load scenarios with k6, checks every answer, and writes a report.')
  .option('--scenarios <list>', 'what to play', listOf(SCENARIO_NAMES), SCENARIO_NAMES)
  .option('--seconds <n>', 'length of each stage', positiveInteger, 15)
  .option(
    '--step-seconds <n>',
    'length of a run at another rate, for the plots',
    positiveInteger,
    4,
  )
  .option('--soak-seconds <n>', 'length of the soak', positiveInteger, 600)
  .option('--rate-percent <n>', 'of each target rate', positiveInteger, 100)
  .option('--admission-limit <n>', 'calls a second, for flood and spike', positiveInteger, 400)
  .option('--agents <n>', 'agents that call in turn', positiveInteger, 1000)
  .option('--tools <n>', 'tools that are called in turn', toolCount, 10_000)
  .option('--find-max', 'also find the highest rate at which a steady scenario holds its p99')
  .option('--correctness-only', 'judge answers and counts, and not speed')
  .option('--url <url>', 'use a running Toolgate, in a workspace made for the run', loopbackUrl)
  .addOption(new Option('--operator-key <key>', 'for --url').env('TOOLGATE_OPERATOR_KEY'))
  .option('--metrics-url <url>', 'for --url: its /metrics, to watch memory and lag', loopbackUrl)
  .option('--out <folder>', 'for the report', built('load-report'))
  .parse();
const options = command.opts<Options>();
if (options.url && !options.operatorKey) command.error('--url needs --operator-key.');
if (options.agents < 2) command.error('--agents must be 2 or more.');

const needsLimit = (name: ScenarioName): boolean => 'needsLimit' in SCENARIOS[name];

async function runAll(
  names: ScenarioName[],
  deployment: Deployment & { metricsUrl?: string },
): Promise<Outcome[]> {
  const { agents, tools } = options;
  console.error(`Making a workspace with ${whole(agents)} agents and ${whole(tools)} tools…`);
  const workspace = new Workspace(deployment, { agents, tools });
  if (options.url) onCleanUp(() => workspace.remove());
  const runner = await K6Runner.open(await workspace.create(), deployment.metricsUrl);
  if (!options.correctnessOnly) {
    const rate = names.some(needsLimit) ? options.admissionLimit : WARM_UP_RATE;
    const { faults } = await runner.run(warmUp(tools, Math.min(rate, WARM_UP_RATE)));
    if (faults.length > 0) throw new Error(`Warming up failed: ${faults.join('; ')}`);
  }
  const outcomes: Outcome[] = [];
  for (const name of names) outcomes.push(await runScenario(name, runner, options));
  console.error(`Audit log: valid, ${whole(await confirmAuditLog(workspace.owner))} entries`);
  return outcomes;
}

async function runOnOwnToolgate(
  names: ScenarioName[],
  folder: string,
  settings = {},
): Promise<Outcome[]> {
  if (names.length === 0) return [];
  const system = await startEmptyToolgate(folder, { ...(await startServers(folder)), ...settings });
  const outcomes = await runAll(names, system);
  await cleanUp();
  return outcomes;
}

await runAndCleanUp(async (folder) => {
  const { scenarios, url, operatorKey = '', metricsUrl } = options;
  const limit = { TOOLGATE_MAX_CALLS_PER_SECOND: String(options.admissionLimit) };
  const outcomes = url
    ? await runAll(scenarios, { url, operatorKey, metricsUrl })
    : [
        ...(await runOnOwnToolgate(
          scenarios.filter((name) => !needsLimit(name)),
          join(folder, 'open'),
        )),
        ...(await runOnOwnToolgate(scenarios.filter(needsLimit), join(folder, 'limited'), limit)),
      ];
  console.log(`\n${await writeReport(options.out, outcomes)}\n\nThe report is in ${options.out}`);
  if (!outcomes.every(holds)) process.exitCode = 1;
});
