import { setImmediate as nextTurn } from 'node:timers/promises';
import { BOM, spreadsheetRows } from '../../base/csv/write.ts';
import type { Json } from '../../base/json/json.ts';
import { stepStarts, zonedIso } from '../../base/time/calendar.ts';
import type { Gap, SeriesFigures } from '../../core/history/schemas.ts';
import type { ReadNeeds } from './readable.ts';
import { figuresOf, type Plan } from './table.ts';

/** So many are worked out at a time, which bounds the memory of an export. */
const CELLS_PER_READ = 250_000;
const CELLS_PER_TURN = 2000;

function headings({ series, figures, origins, gaps }: Plan): string[] {
  const kinds = [...figures, ...(origins ? ['origins'] : []), ...(gaps ? ['gaps'] : [])];
  return series.flatMap(({ thingId, feature, property }) =>
    kinds.map((kind) => `${thingId} ${feature}/${property} ${kind}`),
  );
}

/** For each step, the causes of the gaps that reach into it. */
function causesByStep(gaps: readonly Gap[], edges: readonly number[]): string[] {
  const causes = edges.slice(1).map(() => new Set<string>());
  let first = 0;
  for (const { from, to, cause } of gaps) {
    while ((edges[first + 1] ?? Number.POSITIVE_INFINITY) <= from) first++;
    for (let step = first; step === first || (edges[step] ?? to) < to; step++) causes[step]?.add(cause);
  }
  return causes.map((some) => [...some].join(' '));
}

function columnsOf(series: SeriesFigures, { figures }: Plan, edges: readonly number[]): Json[][] {
  return [
    ...figures.map((name) => series[name] ?? []),
    ...(series.origins ? [series.origins.map((marks) => marks.join(' '))] : []),
    ...(series.gaps ? [causesByStep(series.gaps, edges)] : []),
  ];
}

/** A row for each step, and a column for each figure of each series. */
export async function* tableAsCsv(needs: ReadNeeds, plan: Plan): AsyncGenerator<string> {
  const heading = ['time', ...headings(plan)];
  yield BOM + spreadsheetRows([heading]);
  const stepsPerRead = Math.min(10_000, Math.ceil(CELLS_PER_READ / heading.length));
  const rowsPerTurn = Math.ceil(CELLS_PER_TURN / (heading.length + 10));
  const starts = stepStarts(plan.from, plan.step, plan.timeZone);
  for (let end = starts.next().value; end <= plan.to; ) {
    const edges = [end];
    while (end <= plan.to && edges.length <= stepsPerRead) {
      end = starts.next().value;
      edges.push(end);
    }
    const columns = (await figuresOf(needs, plan, edges)).flatMap((series) => columnsOf(series, plan, edges));
    for (let first = 0; first < edges.length - 1; first += rowsPerTurn) {
      const times = edges.slice(first, Math.min(first + rowsPerTurn, edges.length - 1));
      yield spreadsheetRows(
        times.map((time, row) => [
          zonedIso(time, plan.timeZone),
          ...columns.map((column) => column[first + row] ?? null),
        ]),
      );
      await nextTurn();
    }
  }
}
