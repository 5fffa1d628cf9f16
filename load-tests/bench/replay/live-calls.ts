import { setTimeout as sleep } from 'node:timers/promises';
import { ToolgateClient } from '@toolgate/client';
import { SECOND_MS } from '@toolgate/contracts/common';
import { AGENT_KEY, type Toolgate } from '../../shared/targets/toolgate';

const CALL_EVERY_MS = 10;
const WARM_UP_CALLS = 1500;

export interface Live {
  seconds: number;
  calls: number;
  p50Ms: number;
  p99Ms: number;
  peakMegabytes: number;
}

function timerOfCalls({ url }: Toolgate): () => Promise<number> {
  const agent = new ToolgateClient({ url, token: AGENT_KEY });
  return async () => {
    const start = performance.now();
    const { status } = await agent.call('bench__echo', { text: 'Live' });
    if (status !== 'succeeded') throw new Error(`A live call ended as ${status}.`);
    return performance.now() - start;
  };
}

export async function warmUp(toolgate: Toolgate): Promise<void> {
  const timeCall = timerOfCalls(toolgate);
  for (let count = 0; count < WARM_UP_CALLS; count += 1) await timeCall();
}

/** Starts calls at a steady rate until `work` ends, so that a slow one hides none of the others. */
export async function liveCallsDuring(
  toolgate: Toolgate,
  work: Promise<unknown>,
  eachSecond?: () => Promise<void>,
): Promise<Live> {
  const timeCall = timerOfCalls(toolgate);
  const start = performance.now();
  const calls: Promise<number>[] = [];
  let peakMegabytes = toolgate.residentMegabytes();
  let isOver = false;
  const end = (): boolean => (isOver = true);

  async function keepWatch(): Promise<void> {
    while (!isOver) {
      await sleep(SECOND_MS);
      peakMegabytes = Math.max(peakMegabytes, toolgate.residentMegabytes());
      await eachSecond?.();
    }
  }

  const calling = setInterval(() => calls.push(timeCall()), CALL_EVERY_MS);
  const watching = keepWatch();
  await work.then(end, end);
  clearInterval(calling);
  const seconds = (performance.now() - start) / SECOND_MS;
  const times = (await Promise.all(calls)).sort((left, right) => left - right);
  await watching;
  const at = (share: number): number => times[Math.floor(share * times.length)] ?? NaN;
  return { seconds, calls: times.length, p50Ms: at(0.5), p99Ms: at(0.99), peakMegabytes };
}
