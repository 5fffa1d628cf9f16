import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import type { Worker } from '../open-connections/worker';

const RETRY_MS = 500;

export type Persist = <Result>(step: () => Promise<Result>) => Promise<Result>;

/** Waits out an outage in place, since handing the message back would repeat its other calls. */
export function persistWhileOpen(worker: Worker, log: Logger): Persist {
  return async (step) => {
    for (;;) {
      try {
        return await step();
      } catch (err) {
        if (worker.isClosed) throw err;
        log.debug({ err }, 'A step of a call will be tried again');
        await sleep(RETRY_MS);
      }
    }
  };
}
