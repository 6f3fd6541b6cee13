import { type Static, Type } from 'typebox';

export const Time = Type.Integer({
  minimum: 0,
  maximum: 8.64e15,
  description: 'Unix time in ms, inclusive.',
});
/** Up to the end of the year 9999, for where a calendar is needed. */
export const CalendarTime = Type.Integer({ ...Time, maximum: 253_402_300_799_999 });

export interface Range {
  readonly from: number;
  readonly to: number;
}

export const PointOrigin = Type.Object({
  kind: Type.Enum(['sealed', 'legacy', 'user', 'connection', 'unknown']),
  subject: Type.Optional(Type.String({ description: 'The user who wrote it, or the id of the connection.' })),
  uncertaintyMs: Type.Optional(
    Type.Number({ description: 'Set if the time is an estimate: how far off it may be, either way.' }),
  ),
});
export type PointOrigin = Static<typeof PointOrigin>;

/** A stored format: each stands for a bit of a summary. */
export const ORIGIN_MARKS = ['sealed', 'legacy', 'user', 'unknown', 'estimated', 'connection'] as const;
export type OriginMark = (typeof ORIGIN_MARKS)[number];

export const GAP_CAUSES = ['lost', 'power-off', 'fault', 'refused', 'silent', 'undelivered'] as const;
export type GapCause = (typeof GAP_CAUSES)[number];

/** A time for which a series has no value, up to but not including `to`. It is cut to the range that was asked for. */
export const Gap = Type.Object({
  from: Type.Number(),
  to: Type.Number(),
  cause: Type.Enum([...GAP_CAUSES]),
  readings: Type.Optional(
    Type.Integer({ description: 'How many were lost, refused or faulty, or are still to come.' }),
  ),
});
export type Gap = Static<typeof Gap>;

export const FIGURES = ['min', 'mean', 'max', 'last', 'increase'] as const;
export type FigureName = (typeof FIGURES)[number];

export const Step = Type.Enum(['minute', '5-minutes', '15-minutes', 'hour', 'day', 'month']);

const Column = Type.Optional(Type.Array(Type.Union([Type.Number(), Type.Null()])));

export const SeriesFigures = Type.Object({
  thingId: Type.String(),
  name: Type.Union([Type.String(), Type.Null()]),
  feature: Type.String(),
  property: Type.String(),
  label: Type.Optional(Type.String()),
  unit: Type.Optional(Type.String()),
  min: Column,
  mean: Column,
  max: Column,
  last: Column,
  increase: Column,
  origins: Type.Optional(Type.Array(Type.Array(Type.Enum([...ORIGIN_MARKS])))),
  gaps: Type.Optional(Type.Array(Gap)),
  approximate: Type.Optional(
    Type.Boolean({ description: 'A step begins within an hour of which only the summary is left.' }),
  ),
});
export type SeriesFigures = Static<typeof SeriesFigures>;

export const SeriesTable = Type.Object({
  from: Type.Number(),
  to: Type.Number(),
  step: Step,
  timeZone: Type.String(),
  times: Type.Array(Type.Number(), { description: 'The start of each step.' }),
  series: Type.Array(SeriesFigures, { description: 'By thing. Each list has an entry for each step.' }),
  truncated: Type.Boolean({ description: 'More series than `limit` match.' }),
});
export type SeriesTable = Static<typeof SeriesTable>;
