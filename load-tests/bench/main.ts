// A subcommand's code is loaded only when it is run, so that no benchmark carries another's.
import { Argument, Command } from 'commander';
import { listOf, pattern, positiveInteger } from '../shared/options';
import { runAndCleanUp } from '../shared/run-and-clean-up';
import { toolCount } from '../shared/targets/workspace';
import { defineSideBySide, sideBySide } from './side-by-side/main';

type Benchmark = (folder: string, ...inputs: never[]) => Promise<void> | void;

const CLUSTER_PARTS = ['cost', 'promises'];
const IDLE_PARTS = ['command', 'rest'];
const ROUTE_SIZES = ['usual', 'tenfold'];

const program = defineSideBySide(new Command('npm run bench --'))
  .enablePositionalOptions()
  .action((options) => runAndCleanUp((folder) => sideBySide(folder, options)));

/** The benchmark is given a scratch folder, then the command's arguments, then its options. */
function add(name: string, summary: string, load: () => Promise<{ run: Benchmark }>): Command {
  return program
    .command(name)
    .description(summary)
    .action((...inputs) =>
      runAndCleanUp(async (folder) => (await load()).run(folder, ...(inputs as never[]))),
    );
}

add('billing', 'Times paid calls, the directory and spend.', () => import('./billing/main'))
  .addArgument(
    new Argument('[parts...]', 'all, unless named').choices(['search', 'calls', 'spend']),
  )
  .option('--entries <n>', 'in the ledger, for spend', positiveInteger, 1_000_000);

add('checks', 'Times the decision, schemas, rules and the scan.', () => import('./checks/main'));

add('cluster', 'Runs each service twice on three NATS nodes.', () => import('./cluster/main'))
  .option('--parts <list>', 'what to run; cost needs Linux', listOf(CLUSTER_PARTS), CLUSTER_PARTS)
  .option('--seconds <n>', 'of reads, and again of changes', positiveInteger, 10)
  .option('--connections <n>', 'over both gateways', positiveInteger, 256)
  .option('--warm-up-calls <n>', 'unmeasured calls of each kind', positiveInteger, 20_000)
  .option('--changes <n>', 'for each test of the promises', positiveInteger, 300)
  .option('--agents <n>', 'agents that call in turn', positiveInteger, 1000)
  .option('--tools <n>', 'tools that are called in turn', toolCount, 1000);

add(
  'guide',
  'Times an agent’s tool list, search and self-check.',
  () => import('./guide/main'),
).argument('[tools]', 'how many the agent has', positiveInteger, 5000);

// NATS writes its index up to 150 s after a message, and tools are listed every five minutes.
add('idle', 'Measures Toolgate at rest, and times a command.', () => import('./idle/main'))
  .option('--parts <list>', 'what to run; rest needs Linux', listOf(IDLE_PARTS), IDLE_PARTS)
  .option('--settle <n>', 'seconds between the last request and measuring', positiveInteger, 180)
  .option('--seconds <n>', 'of measuring', positiveInteger, 360);

add('kinds', 'Times an OpenAPI import, a Knowledge Base or sessions.', () => import('./kinds/main'))
  .addArgument(new Argument('[part]').choices(['import', 'search', 'sessions']).default('import'))
  .option('--scale <n>', 'percent of the usual callers, for sessions', positiveInteger, 100);

add(
  'queue',
  'Times the first page of a long queue of proposals.',
  () => import('./queue'),
).argument('[proposals]', 'a tenth are stored first, then all', positiveInteger, 100_000);

add('record', 'Times queries of the activity log, and verifying.', () => import('./record/main'))
  .argument('[calls]', 'how many to store', positiveInteger, 1_000_000)
  .argument('[folder]', 'a new data directory to leave them in');

add('replay', 'Times a replay, and live calls during it.', () => import('./replay/main')).argument(
  '[calls]',
  'how many to replay',
  positiveInteger,
  1_000_000,
);

add('routes', 'Times what users wait for, and lists scans.', () => import('./routes/main'))
  .option('--sizes <list>', 'usual is 100 agents and 1,000 tools', listOf(ROUTE_SIZES), ROUTE_SIZES)
  .option('--calls <n>', 'stored at the usual size', positiveInteger, 100_000)
  .option('--repeats <n>', 'of each, unless a second has passed', positiveInteger, 7)
  .option('--only <pattern>', 'time only names that match', pattern)
  .option('--skip <pattern>', 'leave out names that match, such as "export|verify"', pattern)
  .option('--rows <n>', 'how many of the slowest to show', positiveInteger, 25);

add('simulate', 'Simulates agents that earn autonomy.', () => import('./simulate/main'));

add('webhooks', 'Sends signed events at a fixed rate.', () => import('./webhooks')).argument(
  '[rate]',
  'events a second',
  positiveInteger,
  1000,
);

await program.parseAsync();
