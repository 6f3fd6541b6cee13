import type { Json } from '../../base/json/json.ts';
import { isoTime } from '../../base/time/iso-time.ts';
import type { HistorySource, PastPoint, SeriesName } from '../../core/fleet/history.ts';
import { Figures } from '../../core/history/figures.ts';
import { originCells } from '../../core/history/origin-cells.ts';
import { originBits, originMarks, type Summary, summaryOfPoint } from '../../core/history/summary.ts';
import type { Principal } from '../../core/identity/principal.ts';
import type { Archive } from './archive.ts';
import { type Counts, noCounts, type Outline, type SeriesContent } from './content.ts';
import { COLUMNS, cellOf, dailyFigures, HOUR_FIELDS, type Manifest } from './format.ts';

const CHART_STEPS = 336;

function hourRow(summary: Summary): Json[] {
  const fields = HOUR_FIELDS.map((name) => (Number.isFinite(summary[name]) ? summary[name] : null));
  return [
    isoTime(summary.from),
    isoTime(summary.to),
    ...fields,
    summary.holds,
    originMarks(summary.origins).join(' '),
  ];
}

/** Works the figures out from exactly what goes into the files, so that anyone can do the same. */
class Collector {
  readonly hours: Summary[] = [];
  readonly counts: Counts = noCounts();
  readonly types = new Set<string>();
  readonly daily: Figures;
  readonly chart: Figures;
  readonly #from: number;
  readonly #to: number;
  /** The last from before the period. It tells what held at the start, and so goes into the files too. */
  #before: PastPoint | Summary | undefined;
  #rows: Json[][] = [];

  constructor({ from, to, days }: Outline) {
    const step = (to - from) / CHART_STEPS;
    this.daily = dailyFigures(days);
    this.chart = new Figures(
      [...Array.from({ length: CHART_STEPS }, (_, index) => from + index * step), to],
      step,
    );
    this.#from = from;
    this.#to = to;
  }

  add(item: PastPoint | Summary): void {
    const [first, last] = 'time' in item ? [item.time, item.time] : [item.from, item.to];
    if (last < this.#from) this.#before = item;
    else if (first < this.#to) {
      this.finish();
      this.#keep(item);
      this.#count(item);
    }
  }

  finish(): void {
    if (this.#before) this.#keep(this.#before);
    this.#before = undefined;
  }

  takeRows(): Json[][] {
    return this.#rows.splice(0);
  }

  #count(item: PastPoint | Summary): void {
    if ('time' in item) {
      for (const mark of originMarks(originBits(item.origin))) this.counts[mark]++;
      return;
    }
    this.counts.summarised += item.points;
    if (originMarks(item.origins).some((mark) => mark !== 'sealed' && mark !== 'estimated'))
      this.counts.doubtful += item.points;
  }

  #keep(item: PastPoint | Summary): void {
    if ('time' in item)
      this.#rows.push([isoTime(item.time), cellOf(item.value), ...originCells(item.origin)]);
    else this.hours.push(item);
    if ('time' in item && item.value !== null) this.types.add(typeof item.value);
    const summary = 'time' in item ? summaryOfPoint(item.time, item.value, originBits(item.origin)) : item;
    this.daily.add(summary);
    this.chart.add(summary);
  }
}

export interface Job {
  readonly history: HistorySource;
  readonly principal: Principal;
  readonly outline: Outline;
  readonly archive: Archive;
}

/** Writes the readings of one series, and the hourly summaries of those that are no longer kept. */
export async function writeSeries(
  { history, principal, outline, archive }: Job,
  series: SeriesName,
  number: number,
): Promise<{ content: SeriesContent; entry: Manifest['series'][number] }> {
  const { thingId } = series;
  const property = `${series.feature}/${series.property}`;
  // Plain names, which every system and every zip program keeps as they are.
  const base = `data/${String(number).padStart(4, '0')}-${`${thingId}-${property}`.replace(/[^\w-]+/g, '_').slice(0, 80)}`;
  const collector = new Collector(outline);
  const gaps = await archive.addTable(`${base}.csv`, COLUMNS.readings, async (write) => {
    const take = (items: readonly (PastPoint | Summary)[]): Promise<void> => {
      for (const item of items) collector.add(item);
      return write(collector.takeRows());
    };
    const range = { from: outline.from, to: outline.to - 1 };
    const found = await history.read(principal, series, range, { points: take, summaries: take });
    collector.finish();
    await take([]);
    return found;
  });
  const hours = collector.hours.length > 0 ? `${base}-hours.csv` : undefined;
  if (hours) await archive.addTable(hours, COLUMNS.hours, (write) => write(collector.hours.map(hourRow)));
  const { daily, chart, counts, types } = collector;
  return {
    entry: { thingId, property, readings: `${base}.csv`, hours },
    content: {
      ...series,
      gaps,
      counts,
      isSwitch: types.size === 1 && types.has('boolean'),
      daily: daily.columns(gaps, outline.to),
      chart: chart.columns(gaps, outline.to),
      isApproximate: daily.isApproximate,
    },
  };
}
