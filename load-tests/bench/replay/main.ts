import { setTimeout as sleep } from 'node:timers/promises';
import { getReplayProgress, replayPolicy, type ProposedChange } from '@toolgate/contracts/policy';
import { DAY_MS } from '@toolgate/contracts/primitives';
import { seedCalls, type SeededCall } from '@toolgate/testing';
import { percentile, table, whole } from '../../shared/figures';
import { openDatabase, startDatabase, type Database } from '../../shared/targets/database';
import { startEchoToolgate } from '../../shared/targets/echo-toolgate';
import { WORKSPACE, type Toolgate } from '../../shared/targets/toolgate';
import { repeat } from '../../shared/timing';
import { liveCallsDuring, timeCall, type Live } from './live-calls';

const BATCH = 10_000;
const TARGET_SECONDS = 30;
const WARM_UP_CALLS = 1500;

const RULE = { when: 'args.text.startsWith("7")', mode: 'needs_approval' } as const;

const CHANGES: [string, ProposedChange][] = [
  ['A level, no arguments read', { agent: { id: 'caller', level: 4 } }],
  ['A rule, all arguments read', { tool: { id: 'bench', upstream_name: '*', rules: [RULE] } }],
];

function callNumber(index: number, count: number, now: number): SeededCall {
  return {
    agent: 'caller',
    tool: index % 3 === 0 ? 'bench__save' : 'bench__echo',
    received_at: now - Math.ceil(((count - index) / count) * 29 * DAY_MS),
    json: JSON.stringify({ text: `${index % 10} ${'Some words of a note. '.repeat(8)}` }),
  };
}

async function seed(database: Database, count: number): Promise<void> {
  const now = Date.now();
  for (let start = 0; start < count; start += BATCH) {
    const length = Math.min(BATCH, count - start);
    const calls = Array.from({ length }, (_, index) => callNumber(start + index, count, now));
    await seedCalls(database, WORKSPACE, calls);
  }
}

function rowOf(name: string, live: Live, progress: string = ''): string[] {
  const { seconds, timesMs, peakMegabytes } = live;
  const times = [0.5, 0.99].map((share) => `${percentile(timesMs, share).toFixed(2)} ms`);
  const memory = `${whole(peakMegabytes)} MB`;
  return [name, `${seconds.toFixed(1)} s`, whole(timesMs.length), ...times, memory, progress];
}

async function measureReplay(
  toolgate: Toolgate,
  count: number,
  [name, change]: (typeof CHANGES)[number],
): Promise<string[]> {
  const { owner } = toolgate;
  const replay = owner.run(replayPolicy, { change });
  const steps = new Set<number>();
  const live = await liveCallsDuring(toolgate, replay, async () => {
    const { running, done } = await owner.run(getReplayProgress, {});
    if (running && done > 0) steps.add(done);
  });
  const { calls, changed, unjudged } = await replay;
  if (live.seconds > TARGET_SECONDS || calls < count || changed === 0 || unjudged > 0) {
    console.error(`Missed: ${name} judged ${calls - unjudged} calls in ${live.seconds} s.`);
    process.exitCode = 1;
  }
  return rowOf(name, live, `${steps.size}`);
}

export async function run(folder: string, count: number): Promise<void> {
  const settings = await startDatabase(folder);
  const toolgate = await startEchoToolgate(folder, {}, settings);
  await seed(openDatabase(settings), count);
  console.log(`Seeded ${count} calls.`);
  await repeat(WARM_UP_CALLS, () => timeCall(toolgate));

  // Together, the two spells without a replay last about as long as one replay.
  const idle = (): Promise<Live> => liveCallsDuring(toolgate, sleep(Math.max(2000, count / 100)));
  const rows = [rowOf('None, before', await idle())];
  for (const change of CHANGES) rows.push(await measureReplay(toolgate, count, change));
  rows.push(rowOf('None, after', await idle()));
  const heading = ['Replay', 'Time', 'Live calls', 'p50', 'p99', 'Peak memory', 'Progress reports'];
  console.log(table([heading, ...rows]));
}
