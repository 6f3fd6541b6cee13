// What a report's zip holds. Making and checking one both go by this file.
import { createHash, type KeyObject } from 'node:crypto';
import { type Static, Type } from 'typebox';
import type { Json } from '../../base/json/json.ts';
import { stringifyJson } from '../../base/json/text.ts';
import { STEP_MS } from '../../base/time/calendar.ts';
import { Figures } from '../../core/history/figures.ts';
import { ORIGIN_COLUMNS } from '../../core/history/origin-cells.ts';

export const FILES = {
  manifest: 'manifest.json',
  signature: 'manifest.sig',
  signer: 'signer.pem',
  pdf: 'report.pdf',
  daily: 'daily.csv',
  gaps: 'gaps.csv',
  excursions: 'excursions.csv',
} as const;

export const MAX_DAYS = 367;
export const MAX_SERIES = 2000;
/** Each is three figures in the PDF. */
export const MAX_SERIES_DAYS = 100_000;

const Text = Type.String({ maxLength: 1024 });

export const Manifest = Type.Object({
  format: Type.Literal('twinseal-report'),
  version: Type.Literal(1),
  site: Type.Object({ id: Text, name: Text, timeZone: Text }),
  madeAt: Text,
  madeBy: Text,
  /** Set if alerts that ended by then are no longer kept, and the period begins before. */
  alertsRemovedUntil: Type.Optional(Text),
  /** The start of each day, and the end of the last. They are stated, since the rules of a time zone may change. */
  days: Type.Array(Text, { minItems: 2, maxItems: MAX_DAYS + 2 }),
  /** The tables number them from 1. */
  series: Type.Array(
    Type.Object({ thingId: Text, property: Text, readings: Text, hours: Type.Optional(Text) }),
    {
      maxItems: MAX_SERIES,
    },
  ),
  files: Type.Array(Type.Object({ name: Text, bytes: Type.Integer({ minimum: 0 }), sha256: Text }), {
    maxItems: 2 * MAX_SERIES + 10,
  }),
});
export type Manifest = Static<typeof Manifest>;

const NAMING = ['series', 'device', 'property'];
export const DAILY_FIGURES = ['min', 'mean', 'max', 'points'] as const;
/** The fields of a summary that the file of hours has, after its two times. */
export const HOUR_FIELDS = [
  'points',
  'numbers',
  'faults',
  'min',
  'max',
  'first',
  'last',
  'heldMs',
  'area',
] as const;

export const COLUMNS = {
  readings: ['time', 'value', ...ORIGIN_COLUMNS],
  hours: ['from', 'to', ...HOUR_FIELDS, 'holds', 'origins'],
  daily: [...NAMING, 'day', 'min', 'mean', 'max', 'readings'],
  gaps: [...NAMING, 'from', 'to', 'cause', 'readings'],
  excursions: [
    ...['device', 'rule', 'severity', 'message', 'from', 'to', 'peak', 'closed because', 'value written by'],
    ...['acknowledged by', 'acknowledged at', 'note'],
  ],
};

const FIGURE = /^(?:-?\d+(?:\.\d+)?(?:e[-+]?\d+)?|true|false|)$/;

/** Text that would read as a figure or as a fault is put in quotes. */
export function cellOf(value: Json): Json {
  return typeof value === 'string' && FIGURE.test(value) ? stringifyJson(value) : value;
}

export function cellValue(cell: string): Json {
  if (!FIGURE.test(cell)) return cell;
  if (cell === '') return null;
  return cell === 'true' || cell === 'false' ? cell === 'true' : Number(cell);
}

export function dailyFigures(edges: readonly number[]): Figures {
  return new Figures(edges, STEP_MS.day);
}

export function fingerprintOf(publicKey: KeyObject): string {
  return createHash('sha256')
    .update(publicKey.export({ type: 'spki', format: 'der' }))
    .digest('hex');
}
