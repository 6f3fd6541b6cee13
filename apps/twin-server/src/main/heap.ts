import { getHeapStatistics, setFlagsFromString } from 'node:v8';

const SMALL_HEAP_BYTES = 192 * 2 ** 20;
const CHECK_EVERY_MS = 250;

/** V8's defaults suit neither a large heap that lives long nor batches that wait for a disk. */
export function tuneHeap(): void {
  // A batch outlives a young collection or two, and V8 would conclude that all such objects live long.
  setFlagsFromString('--no-allocation-site-pretenuring');
  // Waking four threads for each young collection costs more CPU than they save.
  setFlagsFromString('--no-parallel-scavenge');

  // Left alone, the heap grows to four times what is live before it is collected. Only a small one may.
  let growth = 0;
  setInterval(() => {
    const wanted = getHeapStatistics().used_heap_size < SMALL_HEAP_BYTES ? 150 : 20;
    if (wanted !== growth) setFlagsFromString(`--heap-growing-percent=${wanted}`);
    growth = wanted;
  }, CHECK_EVERY_MS).unref();
}
