import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { Command } from 'commander';
import { percentile } from '../../shared/generator/drive';
import { listOf } from '../../shared/list-of';
import { table, whole } from '../../shared/markdown';
import { positiveInteger } from '../../shared/positive-integer';
import { cleanUp, runAndCleanUp } from '../../shared/run-and-clean-up';
import { openDatabase } from '../../shared/targets/database';
import { built } from '../../shared/targets/node-process';
import { startServers, startSystem } from '../../shared/targets/system';
import { Workspace } from '../../shared/targets/workspace';
import { choresIn, type Chore } from './chores';
import { furnish } from './furnish';
import { scansIn, watchForScans } from './scans';

const FACTORS = { usual: 1, tenfold: 10 };
type SizeName = keyof typeof FACTORS;
const SIZE_NAMES = Object.keys(FACTORS) as SizeName[];

const USUAL = { agents: 100, tools: 1000 };
/** The workspace whose record `seed-record` fills. */
const SEEDED_WORKSPACE = 'bench';
const REPEAT_FOR_MS = 1000;

const pattern = (text: string): RegExp => new RegExp(text);

const options = new Command('npm run bench:routes --')
  .description('Times what users wait for, at two sizes, and lists queries that scan a collection.')
  .option('--sizes <list>', 'usual is 100 agents and 1,000 tools', listOf(SIZE_NAMES), SIZE_NAMES)
  .option('--calls <n>', 'on record at the usual size', positiveInteger, 100_000)
  .option('--repeats <n>', 'of each, unless a second has passed', positiveInteger, 7)
  .option('--only <pattern>', 'time only names that match', pattern)
  .option('--skip <pattern>', 'leave out names that match, such as "export|verify"', pattern)
  .option('--rows <n>', 'how many of the slowest to show', positiveInteger, 25)
  .parse()
  .opts<{
    sizes: SizeName[];
    calls: number;
    repeats: number;
    only?: RegExp;
    skip?: RegExp;
    rows: number;
  }>();

const isChosen = ({ name }: Chore): boolean =>
  (options.only?.test(name) ?? true) && !options.skip?.test(name);

async function timesOf({ prepare }: Chore): Promise<number[]> {
  const times: number[] = [];
  const until = performance.now() + REPEAT_FOR_MS;
  while (times.length < options.repeats && performance.now() < until) {
    const work = await prepare(times.length);
    const startedAt = performance.now();
    await work();
    times.push(performance.now() - startedAt);
  }
  return times;
}

async function measure(size: SizeName, folder: string): Promise<Map<string, number[]>> {
  const factor = FACTORS[size];
  const env = await startServers(folder);
  console.error(`Seeding ${whole(options.calls * factor)} calls…`);
  const seeder = [built('seed-record.js'), String(options.calls * factor)];
  await promisify(execFile)(process.execPath, seeder, { env });

  const database = openDatabase(env.MONGODB_URL);
  await watchForScans(database);
  let system = await startSystem(folder, env);
  const [agents, tools] = [USUAL.agents * factor, USUAL.tools * factor];
  console.error(`Making a workspace with ${whole(agents)} agents and ${whole(tools)} tools…`);
  const workspace = await new Workspace(system, { agents, tools }, SEEDED_WORKSPACE).create();
  const chores = await choresIn(workspace, await furnish(workspace));
  chores.push({
    name: 'Start-up',
    async prepare() {
      await system.stop();
      return async () => (system = await startSystem(folder, env));
    },
  });

  console.error('Timing…');
  const times = new Map<string, number[]>();
  for (const chore of chores.filter(isChosen)) {
    try {
      times.set(chore.name, await timesOf(chore));
    } catch (error) {
      console.log(`FAILED: ${chore.name}: ${String(error).slice(0, 300)}`);
      process.exitCode = 1;
    }
  }
  console.log(`\nScans at the ${size} size:\n\n${await scansIn(database)}\n`);
  await cleanUp();
  return times;
}

await runAndCleanUp(async (folder) => {
  const columns: Map<string, number[]>[] = [];
  for (const size of options.sizes) columns.push(await measure(size, join(folder, size)));

  const median = (times: number[] = []): number => percentile(times, 0.5);
  const slowestFirst = [...(columns.at(-1) ?? [])].sort(
    ([, left], [, right]) => median(right) - median(left),
  );
  const rows = slowestFirst
    .slice(0, options.rows)
    .map(([name]) => [
      `\`${name}\``,
      ...columns.flatMap((column) =>
        [median(column.get(name)), column.get(name)?.[0] ?? NaN].map(whole),
      ),
    ]);
  const heading = options.sizes.flatMap((size) => [`Median, ${size}`, 'First']);
  console.log(
    table([[`Slowest ${rows.length} of ${slowestFirst.length}, in ms`, ...heading], ...rows]),
  );
});
