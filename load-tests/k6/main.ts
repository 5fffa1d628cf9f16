// Runs under Node: prepares a workspace, and has k6 run the scenarios against it.
import { join } from 'node:path';
import { isLoopbackHost } from '@toolgate/http';
import { Command, InvalidArgumentError, Option } from 'commander';
import { whole } from '../shared/figures';
import { listOf, positiveInteger } from '../shared/options';
import { cleanUp, onCleanUp, runAndCleanUp } from '../shared/run-and-clean-up';
import { built } from '../shared/targets/node-process';
import { startEmptyToolgate, startSeparateToolgate, startServers } from '../shared/targets/system';
import { confirmAuditLog, type Deployment } from '../shared/targets/toolgate';
import { toolCount, Workspace, type Size } from '../shared/targets/workspace';
import { holds, runScenario, type Method, type Outcome } from './run-scenario';
import { K6Runner } from './k6-runner';
import { writeReport } from './report';
import { SCENARIO_NAMES, SCENARIOS, warmUp, type ScenarioName } from './scenarios';

interface Options extends Method, Size {
  scenarios: ScenarioName[];
  separateProcesses?: true;
  url?: string;
  operatorKey?: string;
  metricsUrl?: string;
  out: string;
}

interface Target extends Deployment {
  /** One for each process that is watched. */
  metricsUrls: string[];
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
  .option('--no-lower-rates', 'skip the runs at a quarter and half of a steady scenario’s rate')
  .option('--soak-seconds <n>', 'length of the soak', positiveInteger, 600)
  .option('--rate-percent <n>', 'of each target rate', positiveInteger, 100)
  .option('--admission-limit <n>', 'calls a second, for flood and spike', positiveInteger, 400)
  .option('--agents <n>', 'agents that call in turn', positiveInteger, 1000)
  .option('--tools <n>', 'tools that are called in turn', toolCount, 10_000)
  .option('--find-max', 'also find the highest rate at which a steady scenario holds its p99')
  .option('--correctness-only', 'judge answers and counts, and not speed')
  .addOption(
    new Option('--separate-processes', 'run each service in its own process').conflicts('url'),
  )
  .option('--url <url>', 'use a running Toolgate, in a workspace made for the run', loopbackUrl)
  .addOption(new Option('--operator-key <key>', 'for --url').env('TOOLGATE_OPERATOR_KEY'))
  .option('--metrics-url <url>', 'for --url: its /metrics, to watch memory and lag', loopbackUrl)
  .option('--out <folder>', 'for the report', built('load-report'))
  .parse();
const options = command.opts<Options>();
if (options.url && !options.operatorKey) command.error('--url needs --operator-key.');
if (options.agents < 2) command.error('--agents must be 2 or more.');

const needsLimit = (name: ScenarioName): boolean => 'needsLimit' in SCENARIOS[name];

async function runAll(names: ScenarioName[], target: Target): Promise<Outcome[]> {
  const { agents, tools } = options;
  console.error(`Making a workspace with ${whole(agents)} agents and ${whole(tools)} tools…`);
  const workspace = new Workspace(target, { agents, tools });
  if (options.url) onCleanUp(() => workspace.remove());
  const runner = await K6Runner.open(await workspace.create(), target.metricsUrls);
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

async function startTarget(folder: string, settings: Record<string, string>): Promise<Target> {
  const env = { ...(await startServers(folder)), ...settings };
  if (options.separateProcesses) {
    const { services, ...deployment } = await startSeparateToolgate(env);
    return { ...deployment, metricsUrls: services.map(({ metricsUrl }) => metricsUrl) };
  }
  const { metricsUrl, ...deployment } = await startEmptyToolgate(folder, env);
  return { ...deployment, metricsUrls: [metricsUrl] };
}

async function runOnOwnToolgate(
  names: ScenarioName[],
  folder: string,
  settings = {},
): Promise<Outcome[]> {
  if (names.length === 0) return [];
  const outcomes = await runAll(names, await startTarget(folder, settings));
  await cleanUp();
  return outcomes;
}

await runAndCleanUp(async (folder) => {
  const { scenarios, url, operatorKey = '', metricsUrl } = options;
  const limit = { TOOLGATE_MAX_CALLS_PER_SECOND: String(options.admissionLimit) };
  const outcomes = url
    ? await runAll(scenarios, { url, operatorKey, metricsUrls: metricsUrl ? [metricsUrl] : [] })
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
