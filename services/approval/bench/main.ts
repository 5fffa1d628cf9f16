import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { ToolgateClient } from '@toolgate/client';
import { listApprovals, type ApprovalStatus } from '@toolgate/contracts/approval';
import { freePort, startMongo } from '@toolgate/servers';
import { seed, WORKSPACE } from './seed';

const SIZES = [10_000, 100_000];
const TARGET_MS = 50;
const WARM_UP = 20;
const REQUESTS = 200;
const PAGE = 100;

const secret = (): string => randomBytes(24).toString('hex');
const TOKENS = { owner: secret(), member: secret() };

const VIEWS: { role: keyof typeof TOKENS; status?: ApprovalStatus }[] = [
  { role: 'owner', status: 'pending' },
  { role: 'owner' },
  { role: 'member', status: 'pending' },
];

async function withToolgate(
  folder: string,
  mongodbUrl: string,
  work: (url: string) => Promise<void>,
): Promise<void> {
  const people = Object.entries(TOKENS).map(([role, token]) => ({ id: role, role, token }));
  const config = JSON.stringify({ workspace: { id: WORKSPACE }, people });
  await writeFile(join(folder, 'toolgate.json'), config, { mode: 0o600 });
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const program = fileURLToPath(new URL('toolgate.js', import.meta.url));
  const flags = ['--config', 'toolgate.json', '--data-dir', 'data', '--port', String(port)];
  const toolgate = spawn(process.execPath, [program, 'start', ...flags], {
    cwd: folder,
    env: {
      ...process.env,
      NATS_URL: undefined,
      MONGODB_URL: mongodbUrl,
      TOOLGATE_MASTER_KEY: secret(),
    },
    stdio: ['ignore', 'ignore', 'inherit'],
  });
  const ended = once(toolgate, 'close');
  try {
    while (!(await fetch(`${url}/readyz`).catch(() => undefined))?.ok) {
      if (toolgate.exitCode !== null) throw new Error('Toolgate did not start.');
      await sleep(100);
    }
    await work(url);
  } finally {
    toolgate.kill();
    await ended;
  }
}

/** Milliseconds for each request, in rising order. */
async function timePages(client: ToolgateClient, status?: ApprovalStatus): Promise<number[]> {
  const times: number[] = [];
  for (let count = 0; count < WARM_UP + REQUESTS; count += 1) {
    const start = performance.now();
    const { items } = await client.run(listApprovals, { status });
    times.push(performance.now() - start);
    if (items.filter((item) => item.arguments).length !== PAGE) throw new Error('A page is short.');
  }
  return times.slice(WARM_UP).sort((left, right) => left - right);
}

async function measure(url: string, mongodbUrl: string): Promise<void> {
  console.log(`The first page of GET /v1/approvals (${PAGE} items); target ${TARGET_MS} ms at p95`);
  for (const [index, size] of SIZES.entries()) {
    await seed(mongodbUrl, SIZES[index - 1] ?? 0, size);
    for (const { role, status } of VIEWS) {
      const times = await timePages(new ToolgateClient({ url, token: TOKENS[role] }), status);
      const at = (share: number): number => times[Math.floor(share * REQUESTS)] as number;
      const what = `${size} stored, ${role}, ${status ?? 'any status'}`.padEnd(36);
      const note = at(0.95) < TARGET_MS ? '' : '  (misses its target)';
      console.log(`  ${what}p50 ${at(0.5).toFixed(1)} ms  p95 ${at(0.95).toFixed(1)} ms${note}`);
      if (note) process.exitCode = 1;
    }
  }
}

const folder = await mkdtemp(join(tmpdir(), 'toolgate-queue-'));
const mongo = await startMongo({ dataDir: folder, onProgress: console.error });
try {
  const database = new URL(mongo.url);
  database.pathname = 'queue';
  await withToolgate(folder, database.href, (url) => measure(url, database.href));
} finally {
  await mongo.stop();
  await rm(folder, { recursive: true });
}
