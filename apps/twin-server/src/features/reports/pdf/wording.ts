import { DateTime, Duration } from 'luxon';
import { type Counts, type DeviceContent, noCounts, type SeriesContent } from '../content.ts';
import { isolated } from './typesetter.ts';

export const whole = (count: number): string => count.toLocaleString('en');
export const counted = (count: number, noun: string): string =>
  `${whole(count)} ${noun}${count === 1 ? '' : 's'}`;

export const nameOf = ({ name, thingId }: DeviceContent): string => isolated(name?.slice(0, 200) || thingId);
export const labelOf = ({ label, feature, property }: SeriesContent): string =>
  isolated(label ?? `${feature}/${property}`);
export const titleOf = (series: SeriesContent): string =>
  labelOf(series) + (series.unit ? ` (${isolated(series.unit)})` : '');

export function localTime(time: number, timeZone: string, format = 'd MMM yyyy, HH:mm:ss'): string {
  return DateTime.fromMillis(time, { zone: timeZone, locale: 'en' }).toFormat(format);
}

/** In its two largest units, such as 3 h 20 min. */
export function lasting(ms: number): string {
  if (ms < 1000) return 'under 1 s';
  const { days, hours, minutes, seconds } = Duration.fromMillis(Math.round(ms / 1000) * 1000).shiftTo(
    'days',
    'hours',
    'minutes',
    'seconds',
  );
  const parts = [`${days} d`, `${hours} h`, `${minutes} min`, `${seconds} s`];
  const first = parts.findIndex((part) => !part.startsWith('0'));
  return parts
    .slice(first, first + 2)
    .filter((part) => !part.startsWith('0'))
    .join(' ');
}

/** Gives every figure of a series the places that its own extremes have, and at most as many as set them apart. */
export function formatterOf({
  daily,
  isSwitch,
}: SeriesContent): (value: number | null | undefined, kind?: 'mean') => string {
  const extremes = [...daily.min, ...daily.max].filter((value) => value !== null);
  const spread = Math.max(...extremes) - Math.min(...extremes) || Math.abs(extremes[0] ?? 0) || 1;
  const most = Math.min(8, Math.max(2, 2 - Math.floor(Math.log10(spread))));
  let places = 0;
  while (places < most && extremes.some((value) => Number(value.toFixed(places)) !== value)) places++;
  return (value, kind) => {
    if (typeof value !== 'number') return '–';
    if (isSwitch) return kind === 'mean' ? `${(100 * value).toFixed(1)}%` : value ? 'On' : 'Off';
    if (Math.abs(value) >= 1e9) return value.toPrecision(4);
    return value.toFixed(kind === 'mean' ? Math.max(places, 2) : places).replace(/^-(?=[0.]+$)/, '');
  };
}

export function totalOf(series: readonly SeriesContent[]): Counts {
  const total = noCounts();
  for (const { counts } of series)
    for (const name of Object.keys(total) as (keyof Counts)[]) total[name] += counts[name];
  return total;
}

const unsealedIn = ({ legacy, user, connection, unknown }: Counts): number =>
  legacy + user + connection + unknown;

export const valuesIn = (counts: Counts): number => counts.sealed + unsealedIn(counts) + counts.summarised;

export const describeUnsealed = (counts: Counts): string =>
  `${counts.doubtful > 0 ? 'up to ' : ''}${whole(unsealedIn(counts) + counts.doubtful)}`;

export function describeOrigins(counts: Counts): string {
  const { sealed, legacy, user, connection, unknown, estimated, summarised, doubtful } = counts;
  const parts: [number, string][] = [
    [sealed, `sealed by a device${estimated > 0 ? ` (${whole(estimated)} at an estimated time)` : ''}`],
    [legacy, 'from legacy frames'],
    [user, 'written by a user'],
    [connection, 'written by a connection'],
    [unknown, 'of unknown origin'],
    [
      summarised,
      `kept only as hourly summaries (${doubtful > 0 ? `up to ${whole(doubtful)} not` : 'all'} sealed)`,
    ],
  ];
  const present = parts.filter(([count]) => count > 0);
  if (present.length === 0) return 'No values in this period';
  const list = present.map(([count, words]) => `${present.length === 1 ? 'all' : whole(count)} ${words}`);
  return `${counted(valuesIn(counts), 'value')}: ${list.join(', ')}`;
}
