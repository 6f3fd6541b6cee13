import { setImmediate as nextTurn } from 'node:timers/promises';

const SLICE = 500;

/** Maps a long list a slice at a time, and lets other work in between. */
export async function inSlices<Item, Result>(
  items: readonly Item[],
  map: (slice: Item[]) => Result[] | Promise<Result[]>,
): Promise<Result[]> {
  const results: Result[] = [];
  for (let start = 0; start < items.length; start += SLICE) {
    if (start > 0) await nextTurn();
    results.push(...(await map(items.slice(start, start + SLICE))));
  }
  return results;
}

/** Runs a slice of jobs at once, so that their transactions share a commit without flooding the store. */
export function inGroups<Item, Result>(
  items: readonly Item[],
  job: (item: Item) => Result | Promise<Result>,
): Promise<Result[]> {
  return inSlices(items, (slice) => Promise.all(slice.map(job)));
}
