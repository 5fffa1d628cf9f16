import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { ToolgateClient } from '@toolgate/client';
import { DAY_MS } from '@toolgate/contracts/common';
import { getReplayProgress, replayPolicy, type ProposedChange } from '@toolgate/contracts/policy';
import { startMongo } from '@toolgate/servers';
import { seedCalls, type SeededCall } from '@toolgate/testing';
import mongoose from 'mongoose';
import { table, whole } from '../../shared/markdown';
import { positiveInteger } from '../../shared/positive-integer';
import { runAndCleanUp } from '../../shared/run-and-clean-up';
import { OWNER_TOKEN, startToolgate, type Toolgate } from '../../shared/targets/toolgate';
import { liveCallsDuring, warmUp, type Live } from './live-calls';

const CALLS = positiveInteger(process.argv[2] ?? '1000000');
const BATCH = 10_000;
const TARGET_SECONDS = 30;
/** Half as long as a replay takes, since there is a quiet spell before and one after. */
const IDLE_MS = Math.max(2000, CALLS / 100);

const RULE = { when: 'args.text.startsWith("7")', mode: 'needs_approval' } as const;

const CHANGES: [string, ProposedChange][] = [
  ['A level, no arguments read', { agent: { id: 'caller', level: 4 } }],
  ['A rule, all arguments read', { tool: { id: 'bench', upstream_name: '*', rules: [RULE] } }],
];

function callNumber(index: number, now: number): SeededCall {
  return {
    agent: 'caller',
    tool: index % 3 === 0 ? 'bench__save' : 'bench__echo',
    received_at: now - Math.ceil(((CALLS - index) / CALLS) * 29 * DAY_MS),
    json: JSON.stringify({ text: `${index % 10} ${'Some words of a note. '.repeat(8)}` }),
  };
}

async function seed(mongodbUrl: string): Promise<void> {
  const client = new mongoose.mongo.MongoClient(mongodbUrl);
  const now = Date.now();
  for (let start = 0; start < CALLS; start += BATCH) {
    const length = Math.min(BATCH, CALLS - start);
    const calls = Array.from({ length }, (_, index) => callNumber(start + index, now));
    await seedCalls(client.db(), 'bench', calls);
  }
  await client.close();
}

function rowOf(name: string, live: Live, progress: string = ''): string[] {
  const { seconds, calls, p50Ms, p99Ms, peakMegabytes } = live;
  const times = [p50Ms, p99Ms].map((ms) => `${ms.toFixed(2)} ms`);
  const memory = `${whole(peakMegabytes)} MB`;
  return [name, `${seconds.toFixed(1)} s`, whole(calls), ...times, memory, progress];
}

async function measureReplay(
  toolgate: Toolgate,
  [name, change]: (typeof CHANGES)[number],
): Promise<string[]> {
  const owner = new ToolgateClient({ url: toolgate.url, token: OWNER_TOKEN });
  const replay = owner.run(replayPolicy, { change });
  const steps = new Set<number>();
  const live = await liveCallsDuring(toolgate, replay, async () => {
    const { running, done } = await owner.run(getReplayProgress, {});
    if (running && done > 0) steps.add(done);
  });
  const { calls, changed, unjudged } = await replay;
  if (live.seconds > TARGET_SECONDS || calls < CALLS || changed === 0 || unjudged > 0) {
    console.error(`Missed: ${name} judged ${calls - unjudged} calls in ${live.seconds} s.`);
    process.exitCode = 1;
  }
  return rowOf(name, live, `${steps.size}`);
}

async function measure(toolgate: Toolgate): Promise<void> {
  await warmUp(toolgate);
  const rows = [rowOf('None, before', await liveCallsDuring(toolgate, sleep(IDLE_MS)))];
  for (const change of CHANGES) rows.push(await measureReplay(toolgate, change));
  rows.push(rowOf('None, after', await liveCallsDuring(toolgate, sleep(IDLE_MS))));
  const heading = ['Replay', 'Time', 'Live calls', 'p50', 'p99', 'Peak memory', 'Progress reports'];
  console.log(table([heading, ...rows]));
}

await runAndCleanUp(async (folder) => {
  const mongo = await startMongo({ dataDir: folder, onProgress: console.error });
  try {
    const database = new URL(mongo.url);
    database.pathname = 'replay';
    const TOOLGATE_MASTER_KEY = randomBytes(32).toString('hex');
    const toolgate = await startToolgate(
      folder,
      {},
      { MONGODB_URL: database.href, TOOLGATE_MASTER_KEY },
    );
    await seed(database.href);
    console.log(`Seeded ${CALLS} calls.`);
    await measure(toolgate);
    await toolgate.stop();
  } finally {
    await mongo.stop();
  }
});
