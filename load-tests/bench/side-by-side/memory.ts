import { table, whole } from '../../shared/figures';
import { toolgateTargets, type DoorName } from './toolgate-targets';
import { WORKLOADS } from './workloads';

const SAMPLES = 10;

/** Shows the largest Node process's resident memory as calls go by, through each of the doors in turn. */
export async function watchMemory(
  folder: string,
  doors: DoorName[],
  calls: number,
  separate?: boolean,
): Promise<void> {
  const toolgate = await toolgateTargets(folder, { doors, separate });
  const load = { calls: Math.ceil(calls / SAMPLES / doors.length) };
  let made = 0;
  const sample = (): string[] => [whole(made), whole(toolgate.residentMegabytes())];

  const rows = [['calls', 'resident MB'], sample()];
  while (made < calls) {
    for (const target of toolgate.targets)
      made += (await target.measure(WORKLOADS.reads, load)).calls;
    rows.push(sample());
    console.error(`  ${whole(made)} calls`);
  }
  console.log(`\n${table(rows)}\n\n${await toolgate.findings()}`);
}
