import type { Logger } from 'pino';
import type { Cleanup } from '../service';

/** A timer can fire this much early, which must not count as a turn that is still to come. */
const TIMER_SLACK_MS = 2;

/** Turns fall on multiples of the interval, so that one waking of the process serves many jobs. */
function msUntilNextTurn(intervalMs: number): number {
  const now = performance.now();
  return Math.ceil(intervalMs - ((now + TIMER_SLACK_MS) % intervalMs) + TIMER_SLACK_MS);
}

/** Runs `work` once in each interval, one run at a time. The clean-up waits for a run under way. */
export function repeat(intervalMs: number, work: () => Promise<void>, log: Logger): Cleanup {
  let isStopped = false;
  let running: Promise<void> | undefined;
  let timer: NodeJS.Timeout;

  function schedule(): void {
    timer = setTimeout(() => (running = run()), msUntilNextTurn(intervalMs));
  }

  async function run(): Promise<void> {
    try {
      await work();
    } catch (err) {
      log.warn({ err }, 'A background job failed');
    }
    if (!isStopped) schedule();
  }

  schedule();
  return () => {
    isStopped = true;
    clearTimeout(timer);
    return running;
  };
}
