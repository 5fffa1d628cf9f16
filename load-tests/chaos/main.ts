import { rm, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { temporaryDirectory } from '@toolgate/testing';
import { Command } from 'commander';
import { pattern, positiveInteger } from '../shared/options';
import { built } from '../shared/targets/node-process';
import { check } from './checker';
import { RECOVERY_TARGET_MS, report, seconds } from './report';
import { runChaos, type ChaosOptions } from './run';

const options = new Command('npm run chaos --')
  .description('Kill and freeze a replicated Toolgate under load, and check its promises.')
  .option('--faults <count>', 'how many faults', positiveInteger, 50)
  .option('--seed <number>', 'decides the faults and the workload', positiveInteger, 1)
  .option('--at-once <count>', 'faults in each wave', positiveInteger, 1)
  .option('--replicas <count>', 'processes of each service', positiveInteger, 2)
  .option('--rate <count>', 'intents a second', positiveInteger, 8)
  .option('--minutes <count>', 'start no wave after this long', positiveInteger, 120)
  .option('--only <pattern>', 'only the faults whose names match', pattern)
  .option('--small-disk <folder>', 'keep the data there, and fill that disk as the only fault')
  .option('--build <folder>', 'the built services', (path) => resolve(path), built('.'))
  .parse()
  .opts<Omit<ChaosOptions, 'folder'>>();

const interruption = new AbortController();
for (const signal of ['SIGINT', 'SIGTERM']) {
  process.on(signal, () => {
    console.error('Ending after this wave, to check what has happened so far.');
    interruption.abort();
  });
}

const folder = temporaryDirectory();
console.log(`Data and logs are in ${folder}, and stay there unless the run passes.`);
const run = await runChaos({
  ...options,
  folder,
  signal: interruption.signal,
  onWave: ({ faults, recoveryMs }, total) =>
    console.log(`${total}\t${seconds(recoveryMs)}\t${faults.join(', ')}`),
});
const violations = check(run.history);
console.log(report(run, violations));

const isLate = run.waves.some(({ recoveryMs }) => recoveryMs > RECOVERY_TARGET_MS);
const hasPassed = violations.length === 0 && run.failure === undefined && !isLate;
if (hasPassed) await rm(folder, { recursive: true, force: true });
else await writeFile(join(folder, 'run.json'), JSON.stringify({ ...run, violations }));
process.exit(hasPassed ? 0 : 1);
