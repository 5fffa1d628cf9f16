import type { Logger } from 'pino';
import type { Cleanup } from '../service';

export interface OnDemand {
  /** Has the work run after its delay, unless a run is already planned. */
  wake(): void;
  stop: Cleanup;
}

/** Runs `work` a while after it is woken, one run at a time, and again for as long as it fails. */
export function onDemand(delayMs: number, work: () => Promise<void>, log: Logger): OnDemand {
  let isStopped = false;
  let isPlanned = false;
  let running = Promise.resolve();
  let timer: NodeJS.Timeout | undefined;

  async function run(): Promise<void> {
    isPlanned = false;
    try {
      if (!isStopped) await work();
    } catch (err) {
      log.warn({ err }, 'A background job failed');
      wake();
    }
  }

  function wake(): void {
    if (isPlanned || isStopped) return;
    isPlanned = true;
    timer = setTimeout(() => (running = running.then(run)), delayMs);
  }

  function stop(): Promise<void> {
    isStopped = true;
    clearTimeout(timer);
    return running;
  }

  return { wake, stop };
}
