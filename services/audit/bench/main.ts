import { randomBytes } from 'node:crypto';
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import type { ActivityFilter } from '@toolgate/contracts/audit';
import { startMongo, startNats } from '@toolgate/servers';
import { readSettings, type ServiceContext } from '@toolgate/service';
import { countCallsIn, findCalls } from '../src/calls/find-calls';
import { Checkpoints } from '../src/chain/checkpoints';
import { SignedLog } from '../src/chain/signed-log';
import { openStore } from '../src/store';
import { asAudit } from './as-audit';
import { seed, WORKSPACE } from './seed';

const CALLS = Number(process.argv[2] ?? 1_000_000);
/** A data directory in which to leave the calls, for timing the commands that read them all. */
const KEPT_DIR = process.argv[3];
const VERIFY_TARGET_MS = 30_000;
const limit = 101;

const FILTERS: ActivityFilter[] = [
  {},
  { agent: 'rare' },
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

async function time(what: string, work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  const result = await work();
  const ms = performance.now() - start;
  const found = Array.isArray(result) ? `${result.length} found` : JSON.stringify(result);
  console.log(`${what.padEnd(48)}${ms.toFixed(0).padStart(7)} ms  ${found ?? ''}`);
  return ms;
}

async function measure(context: ServiceContext): Promise<void> {
  const store = await openStore(context.database);
  const log = new SignedLog(store.log, await Checkpoints.open(context));
  await time(`Seeding ${CALLS} calls`, () => seed(context.database, store, CALLS));
  await log.sign(WORKSPACE);
  for (const filter of FILTERS) {
    await time(JSON.stringify(filter), () => findCalls(store, WORKSPACE, { ...filter, limit }));
  }
  await time('Summary', async () => [
    ...(await store.index.endedIn(WORKSPACE)),
    await countCallsIn(store, WORKSPACE, 'running'),
  ]);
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
  if ((await time('Verifying', () => log.verify(WORKSPACE))) > VERIFY_TARGET_MS) {
    process.exitCode = 1;
  }
  const heldUpMs = (delay.percentile(99) / 1e6).toFixed(1);
  console.log(
    `Meanwhile: event loop delay ${heldUpMs} ms at p99; ${before} MiB, then ${megabytes()}`,
  );
}

const dataDir = KEPT_DIR ?? (await mkdtemp(join(tmpdir(), 'toolgate-record-')));
if (KEPT_DIR) await mkdir(KEPT_DIR);
const options = { dataDir, onProgress: console.error };
const [nats, mongo] = await Promise.all([startNats(options), startMongo(options)]);
try {
  const TOOLGATE_MASTER_KEY = randomBytes(32).toString('hex');
  await writeFile(join(dataDir, 'master.key'), TOOLGATE_MASTER_KEY, { mode: 0o600 });
  const settings = readSettings({
    NATS_URL: nats.url,
    MONGODB_URL: mongo.url,
    TOOLGATE_MASTER_KEY,
  });
  await asAudit({ ...settings, natsCreds: nats.creds }, measure);
} finally {
  await Promise.all([nats.stop(), mongo.stop()]);
  if (!KEPT_DIR) await rm(dataDir, { recursive: true });
}
