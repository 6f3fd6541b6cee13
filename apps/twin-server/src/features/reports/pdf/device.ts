import type { Gap } from '../../../core/history/schemas.ts';
import type { Content, DeviceContent, SeriesContent } from '../content.ts';
import { CHART_HEIGHT, drawChart, drawLegend, type Tick } from './chart.ts';
import { type Cell, type Column, type Sheet, STYLES } from './sheet.ts';
import { isolated } from './typesetter.ts';
import { describeOrigins, formatterOf, labelOf, nameOf, titleOf } from './wording.ts';

const SERIES_PER_TABLE = 3;

/** What the pages of all devices have in common. */
export interface Axis {
  readonly ticks: readonly Tick[];
  readonly dates: readonly string[];
}

const hasFigures = ({ daily }: SeriesContent): boolean => daily.mean.some((value) => value !== null);

export function drawDevice(sheet: Sheet, content: Content, axis: Axis, device: DeviceContent): void {
  const charted = device.series.filter(hasFigures);
  sheet.subject = '';
  sheet.need(80 + Math.min(2, charted.length) * (CHART_HEIGHT + 30));
  sheet.heading(nameOf(device));
  sheet.document.outline.addItem(device.name?.slice(0, 200) || device.thingId);
  const facts = [device.name ? device.thingId : undefined, device.typeName, device.siteName];
  sheet.text(facts.flatMap((fact) => (fact ? isolated(fact) : [])).join(' · '), STYLES.note, 4);
  if (device.isSimulated)
    sheet.text('This device is simulated. Its values are not measurements.', STYLES.alarm);
  if (device.series.length === 0) sheet.text('It has no values that this report may show.');

  for (const series of charted) {
    sheet.need(CHART_HEIGHT + 48);
    sheet.text(titleOf(series), STYLES.label, 0);
    sheet.text(describeOrigins(series.counts), STYLES.note, 2);
    const excursions = device.excursions.filter(
      (each) => each.series === `${series.feature}/${series.property}`,
    );
    drawChart(sheet, content, axis.ticks, series, excursions);
  }
  if (charted.length > 0) drawLegend(sheet);
  for (const series of device.series.filter((each) => !hasFigures(each)))
    sheet.text(`${labelOf(series)} has no figures. ${describeOrigins(series.counts)}.`, STYLES.note, 3);

  const tables = Math.ceil(charted.length / SERIES_PER_TABLE);
  for (let left = charted, done = 0; done < tables; done++) {
    const size = Math.ceil(left.length / (tables - done));
    drawDaily(sheet, content, axis, device, left.slice(0, size));
    left = left.slice(size);
  }
  if (charted.some(({ isApproximate }) => isApproximate))
    sheet.text(
      'Some days begin within an hour of which only a summary is kept. That hour counts for one side.',
      STYLES.note,
    );
}

function drawDaily(
  sheet: Sheet,
  { days }: Content,
  { dates }: Axis,
  device: DeviceContent,
  all: readonly SeriesContent[],
): void {
  const between = (first: string, middle: Column[], last: string): Column[] => [
    { title: first, share: 2.1 },
    ...middle,
    { title: '', share: 0.3 },
    { title: last, share: 2 },
  ];
  const figures = all.flatMap(() =>
    ['Min', 'Mean', 'Max'].map((title): Column => ({ title, share: 1, align: 'right' })),
  );
  const groups = all.map((series): Column => ({ title: titleOf(series), share: 3, align: 'right' }));
  const formatters = all.map(formatterOf);
  const gapDays = daysTouched(
    days,
    all.flatMap(({ gaps }) => gaps),
  );
  const excursions = all.map((series) =>
    daysTouched(
      days,
      device.excursions
        .filter((each) => each.series === `${series.feature}/${series.property}`)
        .map(({ startedAt, resolvedAt }) => ({
          from: startedAt,
          to: resolvedAt ?? Number.POSITIVE_INFINITY,
        })),
    ),
  );
  const rows = dates.map((date, day): Cell[] => {
    const cells = all.flatMap(({ daily }, index) => {
      const format = formatters[index] ?? String;
      const style = excursions[index]?.has(day) ? STYLES.alarm : STYLES.cell;
      return [format(daily.min[day]), format(daily.mean[day], 'mean'), format(daily.max[day])].map(
        (text) => ({
          text,
          style,
        }),
      );
    });
    const notes = [excursions.some((some) => some.has(day)) && 'Excursion', gapDays.has(day) && 'Gap'];
    return [date, ...cells, '', notes.filter(Boolean).join(', ')];
  });
  sheet.table(between('Day', figures, 'Notes'), rows, between('', groups, ''));
}

function daysTouched(edges: readonly number[], ranges: readonly Pick<Gap, 'from' | 'to'>[]): Set<number> {
  const touched = new Set<number>();
  for (const { from, to } of ranges) {
    const first = Math.max(
      0,
      edges.findLastIndex((edge) => edge <= from),
    );
    for (let day = first; day === first || (edges[day] ?? to) < to; day++) touched.add(day);
  }
  return touched;
}
