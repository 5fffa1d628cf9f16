import { readdirSync, readFileSync } from 'node:fs';
import { constants, setPriority } from 'node:os';
import { setFlagsFromString } from 'node:v8';

const THREADS = '/proc/self/task';

/**
 * A full collection fills a core for a fifth of a second, and on a small machine calls would queue
 * behind it. At a lower priority it takes what they leave. Only Linux gives a thread its own.
 */
function letCallsGoFirst(): void {
  try {
    for (const thread of readdirSync(THREADS)) {
      const isHelper = readFileSync(`${THREADS}/${thread}/comm`, 'utf8').includes('V8Worker');
      if (isHelper) setPriority(Number(thread), constants.priority.PRIORITY_BELOW_NORMAL);
    }
  } catch {
    // Another system, or a process whose priority is lower already.
  }
}

/**
 * Suits the garbage collector to many short-lived calls. Only Node's command line can size the young
 * generation, let a small heap fill 192 MB between full collections and give V8 one helper thread,
 * which matter more: see `toolgate`'s first line.
 * That line also stops glibc from keeping freed memory apart for each thread, some 30 MB in all.
 */
export function tuneHeap(): void {
  // Calls in flight during a collection look long-lived, and later ones would then be born old.
  setFlagsFromString('--no-allocation-site-pretenuring');
  // Otherwise the young generation is collected when it is four fifths full.
  setFlagsFromString('--no-minor-gc-task');
  letCallsGoFirst();
  // Calls stand still during a young collection, so it must not wait for a helper of low priority.
  setFlagsFromString('--no-parallel-scavenge');
  // On a machine with much memory, the heap would grow fourfold between collections.
  setFlagsFromString('--heap-growing-percent=20');
  // Large bodies leave dead buffers, and 64 MB of those set off a full collection. With this, a young
  // one frees them first. The young generation is sized by now, and only Node 24 needs and has it.
  if (process.versions.node.startsWith('24.')) {
    setFlagsFromString('--scavenger-max-new-space-capacity-mb=8');
    // While another thread frees them they still count, and would set off the next collection.
    setFlagsFromString('--no-concurrent-array-buffer-sweeping');
    // Otherwise the heap's limit has no room for buffers, and they set off several collections a second.
    setFlagsFromString('--external-memory-accounted-in-global-limit');
  }
}
