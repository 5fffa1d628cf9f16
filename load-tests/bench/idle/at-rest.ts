import { readdirSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { MINUTE_MS, SECOND_MS } from '@toolgate/contracts/primitives';
import { report, whole } from '../../shared/figures';
import { childrenOf, commandLineOf, usageOf, withDescendants } from './usage';

const TARGET_MEGABYTES = 350;
const TARGET_CPU_PERCENT = 2;

/** The server with the shells that supervise it. */
function serverUnder(toolgatePid: number, program: string): number[] {
  const isServer = (pid: number): boolean => basename(commandLineOf(pid)[0] ?? '') === program;
  const families = childrenOf(toolgatePid).map(withDescendants);
  const family = families.find((pids) => pids.some(isServer));
  if (family === undefined) throw new Error(`Toolgate has started no ${program}.`);
  return family;
}

function filesChangedSince(folder: string, instant: number): string[] {
  return readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((path) => {
    const file = statSync(join(folder, path), { throwIfNoEntry: false });
    return file?.isFile() && file.mtimeMs > instant;
  });
}

export async function measureRest(pid: number, dataDir: string, seconds: number): Promise<void> {
  const parts = Object.entries({
    Node: [pid],
    MongoDB: serverUnder(pid, 'mongod'),
    NATS: serverUnder(pid, 'nats-server'),
  });
  const all = parts.flatMap(([, pids]) => pids);
  const startedAt = Date.now();
  const before = usageOf(all);
  await sleep(seconds * SECOND_MS);
  const after = usageOf(all);
  const elapsedMs = Date.now() - startedAt;

  const megabytes = after.residentBytes / 1e6;
  const shares = parts.map(([name, pids]) => `${name} ${whole(usageOf(pids).residentBytes / 1e6)}`);
  report(
    `Resident memory; target ${TARGET_MEGABYTES} MB`,
    `${whole(megabytes)} MB (${shares.join(', ')})`,
    megabytes > TARGET_MEGABYTES,
  );

  const percent = (100 * (after.cpuMs - before.cpuMs)) / elapsedMs;
  report(
    `CPU; target ${TARGET_CPU_PERCENT}% of a core`,
    `${percent.toFixed(1)}%`,
    percent > TARGET_CPU_PERCENT,
  );

  // Linux counts no bytes for a file system in memory, so the files are looked at too.
  const bytes = ((after.writtenBytes - before.writtenBytes) * MINUTE_MS) / elapsedMs;
  const changed = filesChangedSince(dataDir, startedAt);
  report(
    'Written to disk; target nothing',
    `${whole(bytes)} bytes a minute, to ${changed.join(', ') || 'no file'}`,
    bytes > 0 || changed.length > 0,
  );
}
