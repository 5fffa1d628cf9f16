import { join } from 'node:path';
import { median, table, whole } from '../../shared/figures';
import { cleanUp } from '../../shared/run-and-clean-up';
import { openDatabase } from '../../shared/targets/database';
import { startEmptyToolgate, startServers } from '../../shared/targets/system';
import { WORKSPACE } from '../../shared/targets/toolgate';
import { Workspace } from '../../shared/targets/workspace';
import { elapsedMs } from '../../shared/timing';
import { asAudit, seedActivity } from '../record/seed';
import { requestsIn, type TimedRequest } from './requests';
import { scansIn, watchForScans } from './scans';
import { seedWorkspace } from './seed';

const FACTORS = { usual: 1, tenfold: 10 };
type SizeName = keyof typeof FACTORS;

const USUAL = { agents: 100, tools: 1000 };
const REPEAT_FOR_MS = 1000;

interface Options {
  sizes: SizeName[];
  calls: number;
  repeats: number;
  only?: RegExp;
  skip?: RegExp;
  rows: number;
}

async function timesOf({ prepare }: TimedRequest, { repeats }: Options): Promise<number[]> {
  const times: number[] = [];
  const until = performance.now() + REPEAT_FOR_MS;
  while (times.length < repeats && performance.now() < until) {
    times.push(await elapsedMs(await prepare(times.length)));
  }
  return times;
}

async function measure(
  size: SizeName,
  folder: string,
  options: Options,
): Promise<Map<string, number[]>> {
  const isChosen = ({ name }: TimedRequest): boolean =>
    (options.only?.test(name) ?? true) && !options.skip?.test(name);
  const factor = FACTORS[size];
  const env = await startServers(folder);
  console.error(`Seeding ${whole(options.calls * factor)} calls…`);
  await asAudit(env, (context) => seedActivity(context, options.calls * factor));

  const database = openDatabase(env);
  await watchForScans(database);
  let system = await startEmptyToolgate(folder, env);
  const [agents, tools] = [USUAL.agents * factor, USUAL.tools * factor];
  console.error(`Making a workspace with ${whole(agents)} agents and ${whole(tools)} tools…`);
  const workspace = await new Workspace(system, { agents, tools }, WORKSPACE).create();
  const requests = await requestsIn(workspace, await seedWorkspace(workspace));
  requests.push({
    name: 'Start-up',
    async prepare() {
      await system.stop();
      return async () => (system = await startEmptyToolgate(folder, env));
    },
  });

  console.error('Timing…');
  const times = new Map<string, number[]>();
  for (const request of requests.filter(isChosen)) {
    try {
      times.set(request.name, await timesOf(request, options));
    } catch (error) {
      console.log(`FAILED: ${request.name}: ${String(error).slice(0, 300)}`);
      process.exitCode = 1;
    }
  }
  console.log(`\nScans at the ${size} size:\n\n${await scansIn(database)}\n`);
  await cleanUp();
  return times;
}

export async function run(folder: string, options: Options): Promise<void> {
  const columns: Map<string, number[]>[] = [];
  for (const size of options.sizes) columns.push(await measure(size, join(folder, size), options));

  const slowestFirst = [...(columns.at(-1) ?? [])].sort(
    ([, left], [, right]) => median(right) - median(left),
  );
  const rows = slowestFirst
    .slice(0, options.rows)
    .map(([name]) => [
      `\`${name}\``,
      ...columns.flatMap((column) =>
        [median(column.get(name) ?? []), column.get(name)?.[0] ?? NaN].map(whole),
      ),
    ]);
  const heading = options.sizes.flatMap((size) => [`Median, ${size}`, 'First']);
  console.log(
    table([[`Slowest ${rows.length} of ${slowestFirst.length}, in ms`, ...heading], ...rows]),
  );
}
