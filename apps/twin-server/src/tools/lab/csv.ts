import { spreadsheetRows } from '../../base/csv/write.ts';
import type { Comparison, Figure, LabReport, LabResult, LabTarget } from './model/schemas.ts';

const COLUMNS = `target algorithm authenticates standard measure size second unit value samples standardError
  low95 high95 against ratio welchT welchDegreesOfFreedom welchP note`.split(/\s+/);

type Row = Record<string, string | number | boolean | undefined>;

function figureRow({ mean, samples, standardError, interval95 }: Figure, comparison?: Comparison): Row {
  const { t, degreesOfFreedom, p } = comparison?.welch ?? {};
  const test = { ratio: comparison?.ratio, welchT: t, welchDegreesOfFreedom: degreesOfFreedom, welchP: p };
  return { value: mean, samples, standardError, low95: interval95?.[0], high95: interval95?.[1], ...test };
}

function resultRows(result: LabResult, { unit, emulated }: LabTarget): Row[] {
  const note = result.skipped ?? result.failed;
  if (note) return [{ note }];
  const rows: Row[] = [
    { measure: 'setUp', unit, ...(result.setUp && figureRow(result.setUp)) },
    ...(['flash', 'staticRam', 'stack', 'heap'] as const).map((measure) => ({
      measure,
      unit: 'bytes',
      value: result[measure],
    })),
    ...result.messages.flatMap(({ size, seal, open, comparison, ...derived }) => [
      { measure: 'seal', size, unit, ...figureRow(seal, comparison) },
      { measure: 'open', size, unit, ...(open && figureRow(open)) },
      { measure: 'perByte', size, unit, value: derived.perByte },
      {
        measure: emulated ? 'estimatedThroughput' : 'throughput',
        size,
        unit: 'bytes/s',
        value: derived.bytesPerSecond,
      },
      { measure: 'estimatedEnergy', size, unit: 'nWh', value: derived.estimatedNanowattHours },
      { measure: 'estimatedBatteryLife', size, unit: 'days', value: derived.estimatedBatteryDays },
    ]),
  ];
  return rows.filter(({ value }) => value !== undefined);
}

/** One figure a row, which suits a pivot table. */
export function reportAsCsv({
  algorithms,
  targets,
  results,
  roundTrips,
  longRuns,
  against,
}: LabReport): string {
  const rows: Row[] = [
    ...targets.flatMap((target): Row[] =>
      target.skipped
        ? [{ target: target.id, note: target.skipped }]
        : results
            .filter((result) => result.target === target.id)
            .flatMap((result) =>
              resultRows(result, target).map((row) => ({
                ...row,
                target: target.id,
                algorithm: result.algorithm,
              })),
            ),
    ),
    ...roundTrips.map(({ algorithm, size, nanoseconds, comparison }) => ({
      ...{ target: 'host', algorithm, measure: 'roundTrip', size, unit: 'nanoseconds' },
      ...figureRow(nanoseconds, comparison),
    })),
    ...longRuns.flatMap(({ algorithm, size, seconds, ...series }) =>
      Object.entries(series).flatMap(([measure, values]) =>
        values.map((value, at) => ({ target: 'host', algorithm, measure, size, second: seconds[at], value })),
      ),
    ),
  ];
  const cells = rows.map((row) => {
    const { authenticates, standard } = algorithms.find(({ id }) => id === row.algorithm) ?? {};
    const whole: Row = {
      ...row,
      authenticates,
      standard,
      against: row.ratio === undefined ? undefined : against,
    };
    return COLUMNS.map((column) => whole[column] ?? null);
  });
  return spreadsheetRows([COLUMNS, ...cells]);
}
