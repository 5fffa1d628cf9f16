import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { Checkpoints, openStore, SignedLog } from '@toolgate/audit/internals';
import type { ActivityFilter } from '@toolgate/contracts/audit';
import type { ServiceContext } from '@toolgate/service';
import { report, whole } from '../../shared/figures';
import { startServers } from '../../shared/targets/system';
import { WORKSPACE } from '../../shared/targets/toolgate';
import { elapsedMs } from '../../shared/timing';
import { asAudit, seedActivity } from './seed';

const VERIFY_TARGET_MS = 30_000;
const limit = 101;

const FILTERS: ActivityFilter[] = [
  {},
  { agent: 'rare' },
  { agent: 'agent-1' },
  { person: 'cleo' },
  { tool: 'common__tool_1' },
  { tool: 'rare__tool_7' },
  { tool: 'never__used' },
  { connection: 'rare' },
  { status: 'succeeded' },
  { status: 'failed' },
  { until: '2020-01-01' },
  { agent: 'agent-1', tool: 'common__tool_2' },
];

async function time(
  what: string,
  work: () => Promise<unknown>,
  targetMs = Infinity,
): Promise<void> {
  let result: unknown;
  const ms = await elapsedMs(async () => (result = await work()));
  const found = Array.isArray(result) ? `${result.length} found` : JSON.stringify(result);
  report(what, `${whole(ms).padStart(7)} ms  ${found ?? ''}`, ms > targetMs);
}

async function measure(context: ServiceContext, calls: number): Promise<void> {
  const store = await openStore(context.database);
  const log = new SignedLog(store.log, await Checkpoints.open(context));
  await time(`Seeding ${calls} calls`, () => seedActivity(context, calls));
  await log.sign(WORKSPACE);
  for (const filter of FILTERS) {
    await time(JSON.stringify(filter), () => store.calls.list(WORKSPACE, { ...filter, limit }));
  }
  await time('Summary', () => store.calls.countByStatus(WORKSPACE));
  await time('A connection’s calls', () => store.daily.recentIds(WORKSPACE, 'rare', Date.now()));
  for (const action of [undefined, 'call.failed', 'tool']) {
    const list = async (): Promise<unknown> =>
      (await store.log.list(WORKSPACE, { action, limit })).items;
    await time(`Audit log, ${action ?? 'any action'}`, list);
  }

  const delay = monitorEventLoopDelay({ resolution: 1 });
  const megabytes = (): number => Math.round(process.memoryUsage.rss() / 2 ** 20);
  const before = megabytes();
  delay.enable();
  await time('Verifying', () => log.verify(WORKSPACE), VERIFY_TARGET_MS);
  const heldUpMs = (delay.percentile(99) / 1e6).toFixed(1);
  console.log(
    `Meanwhile: event loop delay ${heldUpMs} ms at p99; ${before} MiB, then ${megabytes()}`,
  );
}

/** `keptDir` stays as a data directory, for timing the commands that read every call. */
export async function run(folder: string, calls: number, keptDir?: string): Promise<void> {
  if (keptDir) await mkdir(keptDir);
  const dataDir = keptDir ?? folder;
  const settings = await startServers(dataDir);
  await writeFile(join(dataDir, 'master.key'), settings.TOOLGATE_MASTER_KEY, { mode: 0o600 });
  await asAudit(settings, (context) => measure(context, calls));
}
