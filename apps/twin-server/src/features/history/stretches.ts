import type { Summary } from '../../core/history/summary.ts';
import { emptyRun, joined, type Run, sliceOf } from './chunk.ts';
import { forEachSummary } from './sources.ts';

/** Points, or summaries that stand in for theirs. */
export type Stretch = Run | Summary[];

export function forEachOf(stretch: Stretch, visit: (summary: Summary) => void): void {
  if (Array.isArray(stretch)) for (const summary of stretch) visit(summary);
  else forEachSummary(stretch, visit);
}

/** The points of `runs`, with a summary in the place of its points wherever some of those are gone. */
export async function* withStandIns(
  runs: AsyncIterable<Run>,
  summaries: readonly Summary[],
): AsyncGenerator<Stretch> {
  let [held, next] = [emptyRun(), 0];
  const indexAfter = (time: number, start: number): number => {
    let index = start;
    while ((held.times[index] ?? Number.POSITIVE_INFINITY) <= time) index++;
    return index;
  };
  function* release(isLast: boolean): Generator<Stretch> {
    let [released, checked] = [0, 0];
    for (let summary = summaries[next]; summary; summary = summaries[++next]) {
      if (!isLast && summary.to >= (held.times.at(-1) ?? 0)) break;
      const start = indexAfter(summary.from - 1, checked);
      checked = indexAfter(summary.to, start);
      if (checked - start >= summary.points) continue;
      if (start > released) yield sliceOf(held, released, start);
      yield [summary];
      released = checked;
    }
    const end = next < summaries.length ? checked : held.times.length;
    if (end > released) yield sliceOf(held, released, end);
    held = sliceOf(held, end, held.times.length);
  }
  for await (const run of runs) {
    held = joined([held, run]);
    yield* release(false);
  }
  yield* release(true);
}
