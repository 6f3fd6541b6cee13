import { stringifyJson } from './exact-json.ts';

const whole = new Intl.NumberFormat(undefined, { maximumFractionDigits: 0 });
const short = new Intl.NumberFormat(undefined, { maximumFractionDigits: 2 });
const precise = new Intl.NumberFormat(undefined, { maximumSignificantDigits: 3 });
const dateTime = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'medium' });

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

export function formatNumber(value: number): string {
  const size = Math.abs(value);
  if (size >= 1000) return whole.format(value);
  return (size < 1 ? precise : short).format(value);
}

/** A measurement, to three digits or else whole. */
export function formatMeasure(value: number | undefined): string | undefined {
  return value === undefined ? undefined : (value < 100 ? precise : whole).format(value);
}

/** A reported value as text. Null is a sensor fault and undefined is no data: neither is a zero. */
export function formatValue(value: unknown, unit?: string): string {
  if (value === undefined) return '—';
  if (value === null) return 'Unavailable';
  if (typeof value === 'boolean') return value ? 'On' : 'Off';
  if (typeof value === 'number') return unit ? `${formatNumber(value)} ${unit}` : formatNumber(value);
  if (typeof value === 'bigint') return unit ? `${whole.format(value)} ${unit}` : whole.format(value);
  return typeof value === 'string' ? value : stringifyJson(value);
}

export function formatDuration(milliseconds: number): string {
  if (milliseconds < MINUTE) return `${Math.round(milliseconds / SECOND)} s`;
  if (milliseconds < HOUR) return `${Math.floor(milliseconds / MINUTE)} min`;
  if (milliseconds < 2 * DAY) return `${Math.floor(milliseconds / HOUR)} h`;
  return `${Math.round(milliseconds / DAY)} days`;
}

export function formatRelative(time: number, now: number): string {
  if (Math.abs(now - time) < 5 * SECOND) return 'just now';
  return time < now ? `${formatDuration(now - time)} ago` : `in ${formatDuration(time - now)}`;
}

export function formatTime(time: number): string {
  return dateTime.format(time);
}

/** `count(2, 'device')` is "2 devices". */
export function count(amount: number, singular: string, plural = `${singular}s`): string {
  return `${whole.format(amount)} ${amount === 1 ? singular : plural}`;
}

/** `windSpeed` and `wind-speed` both become "Wind speed". */
export function humanize(name: string): string {
  const words = name
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .replace(/[-_.]/g, ' ')
    .toLowerCase();
  return words.charAt(0).toUpperCase() + words.slice(1);
}
