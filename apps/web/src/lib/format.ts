import { stringifyJson } from './exact-json.ts';

const whole = new Intl.NumberFormat(undefined, { maximumFractionDigits: 0 });
const precise = new Intl.NumberFormat(undefined, { maximumSignificantDigits: 3 });
const exact = new Intl.NumberFormat(undefined, { maximumSignificantDigits: 15 });
const dateTime = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'medium' });

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

const COORDINATE = /(?:^|\/)(?:latitude|longitude|lat|lon|lng)$/i;
const MAX_DECIMALS = 12;
const byDecimals: Intl.NumberFormat[] = [];

function withDecimals(value: number, decimals: number): string {
  const most = Math.min(MAX_DECIMALS, decimals);
  byDecimals[most] ??= new Intl.NumberFormat(undefined, {
    maximumFractionDigits: most,
    signDisplay: 'negative',
  });
  return byDecimals[most].format(value);
}

/**
 * Two decimals, three below 10, and three digits below 1. Among values that lie within `spread` of each
 * other, it adds the decimals that tell them apart.
 */
export function formatNumber(value: number, spread = 0): string {
  const size = Math.abs(value);
  if (size > 0 && size < 1e-9) return value.toExponential(2);
  const usual = size >= 10 || size === 0 ? 2 : Math.max(3, 2 - Math.floor(Math.log10(size)));
  return withDecimals(value, Math.max(usual, spread > 0 ? 1 - Math.floor(Math.log10(spread)) : 0));
}

/** A number that someone chose, such as a limit, with every digit. */
export function formatExact(value: number): string {
  return exact.format(value);
}

export function isCoordinate(property: string): boolean {
  return COORDINATE.test(property);
}

/** Five decimals of a degree are about a metre. */
export function formatCoordinate(degrees: number): string {
  return `${degrees.toFixed(5)}°`;
}

/** A measurement, to three digits or else whole. */
export function formatMeasure(value: number | undefined): string | undefined {
  return value === undefined ? undefined : (value < 100 ? precise : whole).format(value);
}

/** A reported value as text. Null is a sensor fault and undefined is no data: neither is a zero. */
export function formatValue(value: unknown, unit?: string, property = ''): string {
  if (value === undefined) return '—';
  if (value === null) return 'Unavailable';
  if (typeof value === 'boolean') return value ? 'On' : 'Off';
  if (typeof value === 'number' && isCoordinate(property)) return formatCoordinate(value);
  if (typeof value === 'number') return unit ? `${formatNumber(value)} ${unit}` : formatNumber(value);
  if (typeof value === 'bigint') return unit ? `${whole.format(value)} ${unit}` : whole.format(value);
  return typeof value === 'string' ? value : stringifyJson(value);
}

/** How a property's type wants its values shown. */
export interface Display {
  property: string;
  unit?: string | null;
  precision?: number;
  words?: Record<string, string>;
}

export function formatFigure(value: number, precision: number | undefined): string {
  if (precision === undefined) return formatNumber(value);
  return value.toLocaleString(undefined, {
    minimumFractionDigits: precision,
    maximumFractionDigits: precision,
  });
}

/** `formatValue`, in the words and to the decimals of the property's type. */
export function formatAs(value: unknown, { property, unit, precision, words }: Display): string {
  if (words && Object.hasOwn(words, String(value))) return words[String(value)] ?? '';
  if (typeof value !== 'number' || precision === undefined)
    return formatValue(value, unit ?? undefined, property);
  return [formatFigure(value, precision), unit].filter(Boolean).join(' ');
}

/** A duration that someone chose, in full: 90 s is "1 min 30 s". */
export function formatDuration(milliseconds: number): string {
  const total = Math.round(milliseconds);
  const days = total < 2 * DAY ? 0 : Math.floor(total / DAY);
  const parts: [amount: number, unit: string][] = [
    [days, 'days'],
    [Math.floor((total - days * DAY) / HOUR), 'h'],
    [Math.floor((total % HOUR) / MINUTE), 'min'],
    [(total % MINUTE) / SECOND, 's'],
  ];
  const words = parts
    .filter(([amount]) => amount > 0)
    .map(([amount, unit]) => `${formatExact(amount)} ${unit}`);
  return words.join(' ') || '0 s';
}

/** A time that has passed, in its largest unit. */
export function formatElapsed(milliseconds: number): string {
  if (milliseconds < MINUTE) return `${Math.round(milliseconds / SECOND)} s`;
  if (milliseconds < HOUR) return `${Math.floor(milliseconds / MINUTE)} min`;
  if (milliseconds < 2 * DAY) return `${Math.floor(milliseconds / HOUR)} h`;
  return `${Math.round(milliseconds / DAY)} days`;
}

export function formatRelative(time: number, now: number): string {
  if (Math.abs(now - time) < 5 * SECOND) return 'just now';
  return time < now ? `${formatElapsed(now - time)} ago` : `in ${formatElapsed(time - now)}`;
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

/** Empty for a property with no bounds. */
export function formatRange({ min, max, unit }: { min?: number; max?: number; unit?: string }): string {
  if (min === undefined && max === undefined) return '';
  const [low, high] = [min, max].map((bound) => (bound === undefined ? undefined : formatExact(bound)));
  const bounds = low && high ? `${low} to ${high}` : low ? `At least ${low}` : `At most ${high}`;
  return unit ? `${bounds} ${unit}` : bounds;
}
