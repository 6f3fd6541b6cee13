import { setFlagsFromString } from 'node:v8';

/** Most of what a start makes lives on, for which V8 would grow the young heap, and an idle server would keep that. */
export async function withSmallYoungHeap<Result>(start: () => Promise<Result>): Promise<Result> {
  setFlagsFromString('--semi-space-growth-factor=1');
  const result = await start();
  setFlagsFromString('--semi-space-growth-factor=2');
  return result;
}

/** V8's defaults suit neither a large heap that lives long nor batches that wait for a disk. */
export function tuneHeap(): void {
  // A batch outlives a young collection or two, and V8 would conclude that all such objects live long.
  setFlagsFromString('--no-allocation-site-pretenuring');
  // Waking four threads for each young collection costs more CPU than they save.
  setFlagsFromString('--no-parallel-scavenge');
  // By default the heap grows to four times what is live before it is collected.
  setFlagsFromString('--heap-growing-percent=50');
}
