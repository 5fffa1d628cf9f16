// Sends signed GitHub events at a fixed rate, whether or not the ones before have been answered.
import { createHmac } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ToolgateClient } from '@toolgate/client';
import { newSecret } from '@toolgate/servers';
import { Pool } from 'undici';
import { median, percentile, report } from '../shared/figures';
import { confirmRecorded, startEchoToolgate } from '../shared/targets/echo-toolgate';

const SECONDS = 5;
const CONNECTIONS = 128;
/** Past this, a queue is building up. */
const KEPT_UP_MS = 500;

const secret = newSecret();

/** About 8 KB, as GitHub's event for an issue is. */
const FIELDS = JSON.stringify(
  Object.fromEntries(Array.from({ length: 120 }, (_, at) => [`field_${at}`, 'x'.repeat(54)])),
);

async function switchOn(owner: ToolgateClient, id: string, filter: string): Promise<void> {
  const webhook = { scheme: 'github', secret } as const;
  const fields = { agent: 'caller', workflow: 'echo', max_runs_per_hour: 1_000_000 };
  await owner.run('triggers.set', { id, webhook, filter, ...fields });
  const { version } = await owner.run('triggers.review', { id });
  await owner.run('triggers.enable', { id, version });
}

/** Answers with each event's milliseconds from when it was due. */
async function send(pool: Pool, trigger: string, rate: number, count: number): Promise<number[]> {
  async function post(number: number, dueAt: number): Promise<number> {
    const body = `{"number":${number},"issue":${FIELDS}}`;
    const signature = `sha256=${createHmac('sha256', secret).update(body).digest('hex')}`;
    const headers = { 'x-hub-signature-256': signature };
    const reply = await pool.request({
      method: 'POST',
      path: `/v1/hooks/bench/${trigger}`,
      headers,
      body,
    });
    const text = await reply.body.text();
    if (!text.includes('"duplicate":false')) throw new Error(`An event was not taken: ${text}`);
    return performance.now() - dueAt;
  }

  const startedAt = performance.now();
  const posts: Promise<number>[] = [];
  for (let number = 0; number < count; number += 1) {
    const dueAt = startedAt + (number * 1000) / rate;
    if (dueAt > performance.now()) await sleep(dueAt - performance.now());
    posts.push(post(number, dueAt));
  }
  return Promise.all(posts);
}

async function countEvents(owner: ToolgateClient, id: string, cursor?: string): Promise<number> {
  const { items, next_cursor } = await owner.run('triggers.events', { id, limit: 1000, cursor });
  return items.length + (next_cursor ? await countEvents(owner, id, next_cursor) : 0);
}

export async function run(folder: string, rate: number): Promise<void> {
  const toolgate = await startEchoToolgate(folder);
  const { owner } = toolgate;
  const pool = new Pool(toolgate.url, { connections: CONNECTIONS });
  const steps = [
    { id: 'echo', tool: 'bench__echo', arguments: { text: { $cel: 'string(input.number)' } } },
  ];
  await owner.run('workflows.set', { id: 'echo', agent: 'caller', steps });
  const { version } = await owner.run('workflows.review', { id: 'echo' });
  await owner.run('workflows.enable', { id: 'echo', version });
  await switchOn(owner, 'warm-up', 'false');
  await send(pool, 'warm-up', rate, rate);

  const count = rate * SECONDS;
  let runs = 0;
  for (const oneIn of [100, 1]) {
    const id = `one-in-${oneIn}`;
    await switchOn(owner, id, `input.number % ${oneIn} == 0`);
    const startedAt = performance.now();
    const times = await send(pool, id, rate, count);
    runs += Math.ceil(count / oneIn);
    await confirmRecorded(toolgate, runs);
    const seconds = (performance.now() - startedAt) / 1000;
    if ((await countEvents(owner, id)) !== count) throw new Error('An event was not stored.');
    const [p50, p99] = [median(times), percentile(times, 0.99)];
    report(
      `${rate} a second, 1 in ${oneIn} starts a run`,
      `p50 ${p50.toFixed(1)} ms, p99 ${p99.toFixed(1)} ms; all recorded in ${seconds.toFixed(1)} s`,
      p99 > KEPT_UP_MS,
    );
  }
  await pool.close();
}
