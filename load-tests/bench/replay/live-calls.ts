import { setTimeout as sleep } from 'node:timers/promises';
import { SECOND_MS } from '@toolgate/contracts/primitives';
import type { Toolgate } from '../../shared/targets/toolgate';
import { elapsedMs } from '../../shared/timing';

const CALL_EVERY_MS = 10;

export interface Live {
  seconds: number;
  timesMs: number[];
  peakMegabytes: number;
}

export function timeCall({ agent }: Toolgate): Promise<number> {
  return elapsedMs(async () => {
    const { status } = await agent.call('bench__echo', { text: 'Live' });
    if (status !== 'succeeded') throw new Error(`A live call ended as ${status}.`);
  });
}

/** Starts calls at a steady rate until `work` ends, so that a slow one hides none of the others. */
export async function liveCallsDuring(
  toolgate: Toolgate,
  work: Promise<unknown>,
  eachSecond?: () => Promise<void>,
): Promise<Live> {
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

  const calling = setInterval(() => calls.push(timeCall(toolgate)), CALL_EVERY_MS);
  const watching = keepWatch();
  await work.then(end, end);
  clearInterval(calling);
  const seconds = (performance.now() - start) / SECOND_MS;
  const [timesMs] = await Promise.all([Promise.all(calls), watching]);
  return { seconds, timesMs, peakMegabytes };
}
