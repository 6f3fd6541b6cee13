import { STEP_MS, type Step, stepEdges } from '../../../base/time/calendar.ts';
import type { Excursion } from '../../../core/fleet/fleet.ts';
import type { Range } from '../../../core/history/schemas.ts';
import { originMarks } from '../../../core/history/summary.ts';
import { GAP_WORDS } from '../../../core/history/words.ts';
import type { Content, SeriesContent } from '../content.ts';
import { COLORS, PAGE, type Sheet, STYLES } from './sheet.ts';
import { localTime } from './wording.ts';

export const CHART_HEIGHT = 122;
const PLOT = { left: PAGE.left + 40, right: PAGE.right, height: 98 };
const MOST_TICKS = 8;
const SMALL = { ...STYLES.note, size: 7 };

/** Round values that enclose `min` and `max`. */
function valueTicks(min: number, max: number): number[] {
  const spread = max - min || Math.abs(max) / 10 || 1;
  const power = 10 ** Math.floor(Math.log10(spread / 4));
  const step = ([1, 2, 5].find((factor) => factor * power >= spread / 4) ?? 10) * power;
  const [first, last] =
    min === max
      ? [Math.round(min / step) - 1, Math.round(min / step) + 1]
      : [Math.floor(min / step), Math.ceil(max / step)];
  return Array.from({ length: Math.min(last - first + 1, 8) }, (_, index) =>
    Number(((first + index) * step).toPrecision(12)),
  );
}

export type Tick = readonly [time: number, label: string];

export function timeTicks({ from, to, site: { timeZone } }: Content): Tick[] {
  const step = (Object.keys(STEP_MS) as Step[]).findLast((each) => (to - from) / STEP_MS[each] >= 3);
  if (!step) return [from, (from + to) / 2].map((time) => [time, localTime(time, timeZone, 'HH:mm:ss')]);
  const all = stepEdges(from, to - 1, step, timeZone).filter((time) => time >= from && time < to);
  const format =
    step === 'month'
      ? 'MMM yyyy'
      : step === 'day'
        ? 'd MMM'
        : to - from > STEP_MS.day
          ? 'd MMM HH:mm'
          : 'HH:mm';
  const every = Math.ceil(all.length / MOST_TICKS);
  return all
    .filter((_, index) => index % every === 0)
    .map((time) => [time, localTime(time, timeZone, format)]);
}

/** The mean as a line within the band of the extremes, over the gaps and excursions of the series. */
export function drawChart(
  sheet: Sheet,
  period: Range,
  ticks: readonly Tick[],
  series: SeriesContent,
  excursions: readonly Excursion[],
): void {
  const { document, type } = sheet;
  const { min, mean, max, origins } = series.chart;
  const limits = [...new Set(excursions.flatMap(({ limit }) => limit ?? []))];
  const known = [...min, ...max, ...limits].filter((value) => value !== null);
  const values = series.isSwitch ? [0, 1] : valueTicks(Math.min(...known), Math.max(...known));
  const [low = 0, high = low] = [values[0], values.at(-1)];
  const [top, bottom] = [sheet.y + 4, sheet.y + 4 + PLOT.height];
  const width = PLOT.right - PLOT.left;
  const xOf = (time: number): number =>
    PLOT.left + width * Math.min(1, Math.max(0, (time - period.from) / (period.to - period.from)));
  const yOf = (value: number): number => bottom - PLOT.height * ((value - low) / (high - low) || 0);
  const xOfStep = (step: number): number => PLOT.left + (width * (step + 0.5)) / mean.length;
  const shade = (from: number, to: number, color: string): void => {
    document.rect(xOf(from), top, Math.max(0.7, xOf(to) - xOf(from)), PLOT.height).fill(color);
  };
  const across = (y: number): PDFKit.PDFDocument => document.moveTo(PLOT.left, y).lineTo(PLOT.right, y);

  for (const { startedAt, resolvedAt } of excursions)
    shade(startedAt, resolvedAt ?? period.to, COLORS.alarmFill);
  let shadedTo = 0;
  for (const { from, to } of series.gaps) {
    if (xOf(to) < shadedTo) continue;
    shade(from, to, COLORS.gap);
    shadedTo = Math.max(xOf(to), xOf(from) + 0.7);
  }
  document.lineWidth(0.4);
  const labelOf = (value: number): string =>
    series.isSwitch
      ? value
        ? 'On'
        : 'Off'
      : Math.abs(value) >= 1e8
        ? value.toExponential(1)
        : String(value);
  for (const value of values) {
    across(yOf(value)).stroke(COLORS.rule);
    type.draw(labelOf(value), PLOT.left - 4, yOf(value) + 2.5, SMALL, 'right');
  }
  for (const [time, label] of ticks) {
    document
      .moveTo(xOf(time), bottom)
      .lineTo(xOf(time), bottom + 3)
      .stroke(COLORS.dim);
    type.draw(label, xOf(time), bottom + 12, SMALL, 'center');
  }
  for (const { from, to, cause } of series.gaps) {
    const { name } = GAP_WORDS[cause];
    if (xOf(to) - xOf(from) > 4 * name.length)
      type.draw(name, (xOf(from) + xOf(to)) / 2, top + 9, SMALL, 'center');
  }

  for (const steps of stretchesOf(mean)) {
    const line = (column: (number | null)[]): [number, number][] =>
      steps.map((step) => [xOfStep(step), yOf(column[step] ?? low)]);
    document
      .polygon(...line(max), ...line(min).reverse())
      .lineWidth(0.6)
      .lineJoin('round')
      .fillAndStroke(COLORS.band, COLORS.band);
    const points = line(mean);
    document.moveTo(...(points[0] ?? [0, 0]));
    for (const point of points) document.lineTo(...point);
    document
      .lineWidth(points.length === 1 ? 2 : 0.9)
      .lineCap('round')
      .lineJoin('round')
      .stroke(COLORS.accent);
  }
  document.lineCap('butt');
  for (const limit of limits)
    across(yOf(limit)).dash(3, { space: 2 }).lineWidth(0.7).stroke(COLORS.alarm).undash();
  for (const [step, bits] of origins.entries()) {
    if (originMarks(bits).some((mark) => mark !== 'sealed'))
      document.rect(xOfStep(step - 0.5), bottom - 2.5, width / mean.length, 2.5).fill(COLORS.mark);
  }
  sheet.y += CHART_HEIGHT;
}

/** The steps that have a value, in runs that follow each other. */
function stretchesOf(column: readonly (number | null)[]): number[][] {
  const stretches: number[][] = [];
  for (const [step, value] of column.entries()) {
    if (value === null) continue;
    if (stretches.at(-1)?.at(-1) === step - 1) stretches.at(-1)?.push(step);
    else stretches.push([step]);
  }
  return stretches;
}

export function drawLegend(sheet: Sheet): void {
  const entries = [
    [COLORS.accent, 'Mean'],
    [COLORS.band, 'Minimum to maximum'],
    [COLORS.alarmFill, 'Excursion, with its limit dashed'],
    [COLORS.gap, 'Gap'],
    [COLORS.mark, 'Not sealed, or at an estimated time'],
  ] as const;
  let x = PLOT.left;
  for (const [color, words] of entries) {
    const height = color === COLORS.accent || color === COLORS.mark ? 2 : 7;
    sheet.document.rect(x, sheet.y + 4 - height / 2, 10, height).fill(color);
    sheet.type.draw(words, x + 13, sheet.y + 6.5, SMALL);
    x += 23 + sheet.type.width(words, SMALL);
  }
  sheet.y += 18;
}
