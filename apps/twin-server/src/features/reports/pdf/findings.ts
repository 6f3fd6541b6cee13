import type { Excursion } from '../../../core/fleet/fleet.ts';
import { GAP_CAUSES, type Gap } from '../../../core/history/schemas.ts';
import { GAP_WORDS } from '../../../core/history/words.ts';
import type { Content, DeviceContent, SeriesContent } from '../content.ts';
import { FILES } from '../format.ts';
import { type Cell, type Sheet, STYLES } from './sheet.ts';
import { isolated } from './typesetter.ts';
import { counted, labelOf, lasting, localTime, nameOf, whole } from './wording.ts';

/** Of more than this, the longest are shown. The CSV has them all. */
const MOST_ROWS = 2000;
/** The hour that a change of the clocks repeats is told apart by the offset. */
const STAMP = "d MMM yyyy'\n'HH:mm:ss ZZ";

export interface DeviceGap extends Gap {
  readonly series: Set<SeriesContent>;
}

/** A device that is off has a gap in each series. Here that is one. */
export function gapsOf(device: DeviceContent): DeviceGap[] {
  const all = device.series.flatMap((series) =>
    series.gaps.map((gap) => ({ ...gap, series: new Set([series]) })),
  );
  const open = new Map<string, DeviceGap>();
  return all
    .sort((one, other) => one.from - other.from)
    .filter((gap) => {
      const same = open.get(gap.cause);
      if (!same || gap.from > same.to || [...gap.series].some((series) => same.series.has(series)))
        return open.set(gap.cause, gap);
      for (const series of gap.series) same.series.add(series);
      same.to = Math.max(same.to, gap.to);
      if (gap.readings) same.readings = Math.max(same.readings ?? 0, gap.readings);
      return false;
    });
}

function longestOf<Item>(
  sheet: Sheet,
  all: Item[],
  spanOf: (item: Item) => Pick<Gap, 'from' | 'to'>,
  file: string,
): Item[] {
  const lengthOf = (item: Item): number => spanOf(item).to - spanOf(item).from;
  if (all.length > MOST_ROWS)
    sheet.text(`These are the longest ${whole(MOST_ROWS)} of ${whole(all.length)}. ${file} has them all.`);
  return all
    .sort((one, other) => lengthOf(other) - lengthOf(one))
    .slice(0, MOST_ROWS)
    .sort((one, other) => spanOf(one).from - spanOf(other).from);
}

export function drawExcursions(
  sheet: Sheet,
  { devices, site: { timeZone }, madeAt, alertsRemovedUntil }: Content,
): void {
  sheet.heading('Excursions');
  if (alertsRemovedUntil)
    sheet.text(
      `The server no longer keeps the alerts that ended by ${localTime(alertsRemovedUntil, timeZone)}. Any excursions until then are missing here.`,
      { ...STYLES.alarm, size: STYLES.body.size },
    );
  const all = devices.flatMap((device) => device.excursions.map((excursion) => ({ device, ...excursion })));
  const scope =
    'An excursion is a time for which an alert rule fired. Values that no rule watched have none.';
  sheet.text(
    all.length === 0 ? `None is on record. ${scope}` : scope,
    all.length === 0 ? STYLES.body : STYLES.note,
  );
  if (all.length === 0) return;
  const shown = longestOf(
    sheet,
    all,
    ({ startedAt, resolvedAt }) => ({ from: startedAt, to: resolvedAt ?? madeAt }),
    FILES.excursions,
  );
  const rows = shown.map((excursion): Cell[] => {
    const { device, startedAt, resolvedAt, acknowledged } = excursion;
    const length =
      resolvedAt === null ? `${lasting(madeAt - startedAt)}, not ended` : lasting(resolvedAt - startedAt);
    const response = acknowledged
      ? `${isolated(acknowledged.by)}, ${localTime(acknowledged.at, timeZone, 'd MMM yyyy, HH:mm')}\n${isolated(acknowledged.note || 'No reason was given.')}`
      : { text: 'Not acknowledged', style: STYLES.alarm };
    return [nameOf(device), localTime(startedAt, timeZone, STAMP), length, whatHappened(excursion), response];
  });
  const titles = { Device: 2, Began: 1.65, Lasted: 1.2, 'What happened': 3, 'Acknowledged by, and why': 3 };
  sheet.table(
    Object.entries(titles).map(([title, share]) => ({ title, share })),
    rows,
  );
}

function whatHappened({ ruleName, severity, message, peak, closedBecause, typedBy }: Excursion): string {
  return [
    `${isolated(ruleName)} (${severity})`,
    isolated(message),
    peak !== null && `Peak: ${Number(peak.toPrecision(7))}`,
    typedBy && `${isolated(typedBy)} wrote the value in the device's place.`,
    closedBecause && `Closed without recovery: ${closedBecause}.`,
  ]
    .filter(Boolean)
    .join('\n');
}

export function drawGaps(
  sheet: Sheet,
  { site: { timeZone } }: Content,
  byDevice: ReadonlyMap<DeviceContent, DeviceGap[]>,
): void {
  sheet.heading('Gaps');
  const all = [...byDevice].flatMap(([device, gaps]) => gaps.map((gap) => ({ device, ...gap })));
  if (all.length === 0) {
    sheet.text('None was found. The time before the first value of a device does not count as one.');
    return;
  }
  const rows = longestOf(sheet, all, (gap) => gap, FILES.gaps).map(
    ({ device, from, to, cause, readings, series }) => [
      nameOf(device),
      localTime(from, timeZone, STAMP),
      lasting(to - from),
      GAP_WORDS[cause].name +
        (readings ? `\n${counted(readings, 'reading')}${cause === 'power-off' ? ' lost' : ''}` : ''),
      series.size === device.series.length && series.size > 1 ? 'All' : [...series].map(labelOf).join(', '),
    ],
  );
  const titles = { Device: 2, Began: 1.65, Lasted: 1.2, Cause: 3, Values: 3 };
  sheet.table(
    Object.entries(titles).map(([title, share]) => ({ title, share })),
    rows,
  );
  for (const cause of GAP_CAUSES.filter((each) => all.some((gap) => gap.cause === each)))
    sheet.text(`${GAP_WORDS[cause].name}: ${GAP_WORDS[cause].meaning}`, STYLES.note, 0);
}
