import { setFlagsFromString } from 'node:v8';

/**
 * Suits the garbage collector to many short-lived calls. The size of the young generation matters
 * more than any of these, but only Node's command line can set it: see `toolgate`'s first line.
 * That line also stops glibc from keeping freed memory apart for each thread, some 30 MB in all.
 */
export function tuneHeap(): void {
  // Calls in flight during a collection look long-lived, and later ones would then be born old.
  setFlagsFromString('--no-allocation-site-pretenuring');
  // Otherwise the young generation is collected when it is four fifths full.
  setFlagsFromString('--no-minor-gc-task');
  // More threads would take every core of a small machine from the calls.
  setFlagsFromString('--concurrent-marking-max-worker-num=1');
  // On a machine with much memory, the heap would grow fourfold between collections.
  setFlagsFromString('--heap-growing-percent=50');
  // Large bodies leave dead buffers, and 64 MB of those set off a full collection. With this, a young
  // one frees them first. The young generation is sized by now, and only Node 24 needs and has it.
  if (process.versions.node.startsWith('24.')) {
    setFlagsFromString('--scavenger-max-new-space-capacity-mb=4');
    // While another thread frees them they still count, and would set off the next collection.
    setFlagsFromString('--no-concurrent-array-buffer-sweeping');
  }
}
