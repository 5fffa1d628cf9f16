import { tell } from '@toolgate/cli';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];

/** npm passes on the Ctrl-C that the terminal has already sent, so one press can come twice. */
const SAME_PRESS_MS = 500;

const INTERRUPTED_EXIT_CODE = 130;

/** Aborts on the first Ctrl-C or SIGTERM. A second one ends the process at once. */
export function watchForInterruption(): AbortSignal {
  const interruption = new AbortController();
  let firstAt: number | undefined;

  function onSignal(): void {
    if (firstAt === undefined) {
      firstAt = performance.now();
      tell('Stopping… Press Ctrl-C again to end at once.');
      interruption.abort();
    } else if (performance.now() - firstAt > SAME_PRESS_MS) {
      process.exit(INTERRUPTED_EXIT_CODE);
    }
  }

  for (const signal of SIGNALS) process.on(signal, onSignal);
  return interruption.signal;
}

/** Stops waiting for `work`, and throws the signal's reason, as soon as the signal aborts. */
export function unlessAborted<Value>(signal: AbortSignal, work: Promise<Value>): Promise<Value> {
  return new Promise((resolve, reject) => {
    work.then(resolve, reject);
    signal.throwIfAborted();
    signal.addEventListener('abort', () => reject(signal.reason), { once: true });
  });
}
