import { table } from '../../shared/figures';
import { Workspace, type Size } from '../../shared/targets/workspace';
import { costOf, type Effort } from './cost';
import { startFleet, type Fleet } from './fleet';
import { Trial } from './promises';
import { costTable, sizing, unevenParts } from './sizing';

type Options = Effort & Size & { parts: string[]; changes: number };

async function showCost(fleet: Fleet, workspace: Workspace, options: Options): Promise<void> {
  const reads = await costOf('read', fleet, workspace, options);
  const changes = await costOf('write', fleet, workspace, options);
  console.log(`${costTable(reads, changes)}\n\n${sizing(reads)}\n`);
  const uneven = unevenParts(reads);
  if (uneven.length === 0) return;
  console.log(`Work did not spread over the replicas of: ${uneven.join(', ')}\n`);
  process.exitCode = 1;
}

async function showPromises(fleet: Fleet, workspace: Workspace, options: Options): Promise<void> {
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

export async function run(folder: string, options: Options): Promise<void> {
  console.error('Starting the cluster…');
  const fleet = await startFleet(folder);
  console.error('Making a workspace…');
  const workspace = await new Workspace(fleet, options).create();
  if (options.parts.includes('cost')) await showCost(fleet, workspace, options);
  if (options.parts.includes('promises')) await showPromises(fleet, workspace, options);
}
