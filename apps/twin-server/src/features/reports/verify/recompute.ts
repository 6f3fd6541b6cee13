import { parse } from 'csv-parse';
import { messageOf } from '../../../base/errors.ts';
import type { Columns } from '../../../core/history/figures.ts';
import type { Range } from '../../../core/history/schemas.ts';
import { type Summary, summaryOfPoint } from '../../../core/history/summary.ts';
import {
  COLUMNS,
  cellValue,
  DAILY_FIGURES,
  dailyFigures,
  FILES,
  HOUR_FIELDS,
  MAX_DAYS,
  type Manifest,
} from '../format.ts';
import type { Zip } from './zip.ts';

const MAX_ROW_BYTES = 64 * 1024;
/** These two are held in memory. */
const MAX_GAPS = 5_000_000;
const MAX_HOURS = 40 * 24 * (MAX_DAYS + 1);

async function forEachRow(
  zip: Zip,
  name: string,
  columns: readonly string[],
  visit: (row: string[]) => void,
): Promise<void> {
  let line = 0;
  try {
    const parser = parse({ bom: true, max_record_size: MAX_ROW_BYTES });
    (await zip.stream(name)).on('error', (error) => parser.destroy(error)).pipe(parser);
    for await (const row of parser) {
      if (++line > 1) visit(row);
      else if (row.join() !== columns.join()) throw new Error('its headings are not those of a report');
    }
  } catch (error) {
    throw new Error(`${name}, row ${Math.max(line, 1)}: ${messageOf(error).slice(0, 200)}.`);
  }
}

function timeOf(text = ''): number {
  const time = Date.parse(text);
  if (Number.isNaN(time)) throw new Error(`"${text.slice(0, 40)}" is not a time`);
  return time;
}

const numberOf = (text = ''): number => (text === '' ? Number.NaN : Number(text));

async function readGaps(zip: Zip): Promise<Map<string, Range[]>> {
  const bySeries = new Map<string, Range[]>();
  let count = 0;
  await forEachRow(zip, FILES.gaps, COLUMNS.gaps, ([series = '', , , from, to]) => {
    if (++count > MAX_GAPS) throw new Error('there are too many gaps');
    const gap = { from: timeOf(from), to: timeOf(to) };
    if (!bySeries.get(series)?.push(gap)) bySeries.set(series, [gap]);
  });
  return bySeries;
}

async function readHours(zip: Zip, name: string): Promise<Summary[]> {
  const hours: Summary[] = [];
  await forEachRow(zip, name, COLUMNS.hours, ([from, to, ...cells]) => {
    const summary = {
      ...summaryOfPoint(timeOf(from), null, 0),
      to: timeOf(to),
      holds: cells[HOUR_FIELDS.length] === 'true',
    };
    for (const [index, field] of HOUR_FIELDS.entries()) summary[field] = numberOf(cells[index]);
    if (hours.push(summary) > MAX_HOURS) throw new Error('there are too many hours');
  });
  return hours;
}

async function recomputeSeries(
  zip: Zip,
  series: Manifest['series'][number],
  edges: number[],
  gaps: Range[],
): Promise<Columns> {
  const figures = dailyFigures(edges);
  const waiting = series.hours === undefined ? [] : (await readHours(zip, series.hours)).reverse();
  let latest = Number.NEGATIVE_INFINITY;
  const add = (summary: Summary): void => {
    if (summary.from < latest || summary.to < summary.from) throw new Error('its times are out of order');
    latest = summary.to;
    figures.add(summary);
  };
  await forEachRow(zip, series.readings, COLUMNS.readings, ([text, value = '']) => {
    const time = timeOf(text);
    for (let hour = waiting.at(-1); hour && hour.from < time; waiting.pop(), hour = waiting.at(-1)) add(hour);
    add(summaryOfPoint(time, cellValue(value), 0));
  });
  waiting.reverse().forEach(add);
  return figures.columns(gaps, edges.at(-1) ?? 0);
}

function agrees(stated: number, worked: number | null | undefined): boolean {
  if (typeof worked !== 'number' || !Number.isFinite(worked)) return Number.isNaN(stated);
  return Math.abs(stated - worked) <= 1e-9 * Math.abs(worked);
}

/** Works out the daily figures from the data files, and compares. It throws for a file that it cannot read. */
export async function recompute(
  zip: Zip,
  manifest: Manifest,
): Promise<{ problems: string[]; readings: number }> {
  const edges = manifest.days.map((day) => timeOf(day));
  const days = edges.length - 1;
  const gaps = await readGaps(zip);
  const worked: Columns[] = [];
  for (const [index, series] of manifest.series.entries())
    worked.push(await recomputeSeries(zip, series, edges, gaps.get(String(index + 1)) ?? []));

  const problems = new Map<number, string>();
  let row = 0;
  await forEachRow(zip, FILES.daily, COLUMNS.daily, ([number, , , date = '', ...cells]) => {
    const [index, day] = [Math.floor(row / days), row++ % days];
    const [columns, series] = [worked[index], manifest.series[index]];
    if (!columns || number !== String(index + 1) || date !== manifest.days[day]?.slice(0, 10))
      throw new Error('it is not the series and day that comes next');
    const wrong = DAILY_FIGURES.findIndex((name, cell) => !agrees(numberOf(cells[cell]), columns[name][day]));
    const name = DAILY_FIGURES[wrong];
    if (!name || problems.has(index)) return;
    const stated = `${FILES.daily} gives "${cells[wrong]?.slice(0, 40)}" as the ${name} of ${date}`;
    problems.set(index, `${stated}, but ${series?.readings} gives ${columns[name][day] ?? 'none'}.`);
  });
  if (row < worked.length * days) throw new Error(`${FILES.daily} lacks some days.`);
  const readings = worked.reduce((sum, { points }) => points.reduce((all, count) => all + count, sum), 0);
  return { problems: [...problems.values()], readings };
}
