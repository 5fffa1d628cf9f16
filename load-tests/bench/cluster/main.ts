import { Command } from 'commander';
import { listOf } from '../../shared/list-of';
import { table } from '../../shared/markdown';
import { positiveInteger } from '../../shared/positive-integer';
import { runAndCleanUp } from '../../shared/run-and-clean-up';
import { toolCount, Workspace, type Size } from '../../shared/targets/workspace';
import { costOf, type Effort } from './cost';
import { startFleet, type Fleet } from './fleet';
import { Trial } from './promises';
import { costTable, sizing, unevenParts } from './sizing';

const PARTS = ['cost', 'promises'];

const options = new Command('npm run bench:cluster --')
  .description(
    'Runs each service twice on three NATS nodes, prices a call, and tests the promises.',
  )
  .option('--parts <list>', 'what to run; cost needs Linux', listOf(PARTS), PARTS)
  .option('--seconds <n>', 'of reads, and again of changes', positiveInteger, 10)
  .option('--connections <n>', 'over both gateways', positiveInteger, 256)
  .option('--warm-up-calls <n>', 'unmeasured calls of each kind', positiveInteger, 20_000)
  .option('--changes <n>', 'for each test of the promises', positiveInteger, 300)
  .option('--agents <n>', 'agents that call in turn', positiveInteger, 1000)
  .option('--tools <n>', 'tools that are called in turn', toolCount, 1000)
  .parse()
  .opts<Effort & Size & { parts: string[]; changes: number }>();

async function showCost(fleet: Fleet, workspace: Workspace): Promise<void> {
  const reads = await costOf('read', fleet, workspace, options);
  const changes = await costOf('write', fleet, workspace, options);
  console.log(`${costTable(reads, changes)}\n\n${sizing(reads)}\n`);
  const uneven = unevenParts(reads);
  if (uneven.length === 0) return;
  console.log(`Work did not spread over the replicas of: ${uneven.join(', ')}\n`);
  process.exitCode = 1;
}

async function showPromises(fleet: Fleet, workspace: Workspace): Promise<void> {
  const trial = new Trial(fleet, workspace, options.changes);
  const faults = {
    'With every node': undefined,
    'With the call stream’s leader killed': fleet.nats.killLeader,
  };
  for (const [title, fault] of Object.entries(faults)) {
    const findings = await trial.run(fault);
    const rows = findings.map(({ promise, seen, isKept }) => [
      promise,
      seen,
      isKept ? 'kept' : 'BROKEN',
    ]);
    console.log(`${table([[title, 'Seen', 'Verdict'], ...rows])}\n`);
    if (findings.some(({ isKept }) => !isKept)) process.exitCode = 1;
  }
}

await runAndCleanUp(async (folder) => {
  console.error('Starting the cluster…');
  const fleet = await startFleet(folder);
  console.error('Making a workspace…');
  const workspace = await new Workspace(fleet, options).create();
  if (options.parts.includes('cost')) await showCost(fleet, workspace);
  if (options.parts.includes('promises')) await showPromises(fleet, workspace);
});
