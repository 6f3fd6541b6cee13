import { joined, type Run } from './chunk.ts';

/** Points as they were stored, in the order of their arrival. */
export interface Piece {
  readonly run: Run;
  /** Of points with one time, those of the piece with the higher number come last. */
  readonly arrival: number;
  /** The time at which the following pieces begin, in the direction of reading. */
  readonly next: number | undefined;
}

export function sortedByTime(run: Run): Run {
  const { times, values, sources } = run;
  if (times.every((time, index) => index === 0 || time >= (times[index - 1] ?? 0))) return run;
  const order = [...times.keys()].sort((one, other) => (times[one] ?? 0) - (times[other] ?? 0));
  return {
    times: order.map((index) => times[index] ?? 0),
    values: order.map((index) => values[index] ?? null),
    sources: order.map((index) => sources[index] ?? ''),
  };
}

/** Takes the points from `from` to `to` out of a sorted run. */
function take({ times, values, sources }: Run, from: number, to: number): Run {
  const start = times.findIndex((time) => time >= from);
  const count = start < 0 ? 0 : times.findLastIndex((time) => time <= to) + 1 - start;
  return {
    times: times.splice(start, count),
    values: values.splice(start, count),
    sources: sources.splice(start, count),
  };
}

function merged(runs: Run[]): Run | undefined {
  if (runs.length <= 1) return runs[0];
  return sortedByTime(joined(runs));
}

/** Holds back only the points that a following piece may overlap. Runs are oldest first within themselves. */
export async function* inTimeOrder(
  pieces: AsyncIterable<Piece>,
  { from, to }: { readonly from: number; readonly to: number },
  newestFirst: boolean,
): AsyncGenerator<Run> {
  let held: Pick<Piece, 'run' | 'arrival'>[] = [];
  for await (const { run, arrival, next } of pieces) {
    held.push({ run: take(sortedByTime(run), from, to), arrival });
    held.sort((one, other) => one.arrival - other.arrival);
    const earliest = newestFirst && next !== undefined ? next + 1 : from;
    const latest = !newestFirst && next !== undefined ? next - 1 : to;
    const isReady = ({ run: { times } }: Pick<Piece, 'run'>): boolean =>
      times.length > 0 && (times[0] ?? 0) <= latest && (times.at(-1) ?? 0) >= earliest;
    const ready = merged(held.filter(isReady).map((piece) => take(piece.run, earliest, latest)));
    held = held.filter((piece) => piece.run.times.length > 0);
    if (ready) yield ready;
  }
}
