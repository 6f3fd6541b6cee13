import { type Static, Type } from 'typebox';
import type { Json } from '../../base/json/json.ts';
import { Gap, PointOrigin, Time } from '../../core/history/schemas.ts';

export const MAX_POINTS = 100_000;
export const MAX_POINTS_BYTES = 4 * 1024 * 1024;

/** The property may be a path, such as `wind/speed`. */
export const SeriesParams = Type.Object({
  thingId: Type.String(),
  feature: Type.String(),
  '*': Type.String(),
});

/** `GET /api/fleet/history/{thingId}/{feature}/{property}` answers with `Points`, `Buckets` or CSV. */
export const HistoryQuery = Type.Object({
  from: Type.Optional(Time),
  to: Type.Optional(Time),
  limit: Type.Optional(Type.Integer({ minimum: 1, maximum: MAX_POINTS })),
  buckets: Type.Optional(
    Type.Integer({ minimum: 1, maximum: 5000, description: 'Summarise the range in this many steps.' }),
  ),
  held: Type.Optional(
    Type.Boolean({
      description: 'With `buckets`: each value holds until the next, and means are weighted by time.',
    }),
  ),
  origins: Type.Optional(
    Type.Boolean({ description: 'Tell where the points came from, and whose times are estimates.' }),
  ),
  gaps: Type.Optional(Type.Boolean({ description: 'List the gaps, each with its cause.' })),
  format: Type.Optional(Type.Enum(['json', 'csv'])),
});
export type HistoryQuery = Static<typeof HistoryQuery>;

const OriginCounts = Type.Object({
  sealed: Type.Integer(),
  legacy: Type.Integer(),
  user: Type.Integer(),
  connection: Type.Integer(),
  unknown: Type.Integer(),
  estimated: Type.Integer({ description: 'Those of the sealed whose time is an estimate.' }),
  uncertaintyMs: Type.Number({ description: 'How far off the worst of those may be.' }),
});
export type OriginCounts = Static<typeof OriginCounts>;

const Point = Type.Tuple([Type.Number(), Type.Unsafe<Json>(Type.Unknown())]);
export type Point = Static<typeof Point>;

export const Points = Type.Object({
  points: Type.Array(Point, {
    description: '[time, value], oldest first. Null is a sensor fault.',
  }),
  origins: Type.Optional(Type.Array(PointOrigin, { description: 'With `origins`: one for each point.' })),
  gaps: Type.Optional(Type.Array(Gap)),
  truncated: Type.Boolean({
    description: 'The range has more than `limit` points or 4 MB; these are the latest.',
  }),
});
export type Points = Static<typeof Points>;

const Figure = Type.Union([Type.Number(), Type.Null()]);

/** Booleans count as 0 and 1. The figures are null where a step holds no number. */
export const Bucket = Type.Object({
  at: Type.Number({ description: 'The mean time of its points.' }),
  min: Figure,
  mean: Figure,
  max: Figure,
  count: Type.Integer(),
  faults: Type.Integer(),
  last: Type.Optional(Type.Union(Figure.anyOf, { description: 'With `held`: the value at its end.' })),
});
export type Bucket = Static<typeof Bucket>;

export const Buckets = Type.Object({
  from: Type.Number(),
  to: Type.Number(),
  step: Type.Number(),
  buckets: Type.Array(Bucket, { description: 'Steps without a point are left out.' }),
  origins: Type.Optional(OriginCounts),
  gaps: Type.Optional(Type.Array(Gap)),
  before: Type.Optional(
    Type.Union([Type.Tuple([Type.Number(), Type.Unknown()]), Type.Null()], {
      description: 'With `held`: the last point before the range.',
    }),
  ),
  mean: Type.Optional(
    Type.Union(Figure.anyOf, { description: 'With `held`: over the range, up to the present.' }),
  ),
});
export type Buckets = Static<typeof Buckets>;

const Days = Type.Integer({ minimum: 1, maximum: 36_500 });

/** `PUT /api/fleet/retention/{site or type}/{id}` */
export const Keeping = Type.Object(
  {
    days: Type.Integer({ ...Days, description: 'How long readings are kept.' }),
    summaryDays: Type.Optional(
      Type.Integer({ ...Days, description: 'How long hourly summaries are kept. By default as for all.' }),
    ),
  },
  { additionalProperties: false },
);
export type Keeping = Static<typeof Keeping>;

export const RetentionParams = Type.Object({
  of: Type.Enum(['site', 'type']),
  id: Type.String({ maxLength: 64 }),
});

export const RetentionRule = Type.Object({
  ...RetentionParams.properties,
  name: Type.String(),
  ...Keeping.properties,
});
export type RetentionRule = Static<typeof RetentionRule>;

/** `GET /api/fleet/retention` */
export const RetentionRules = Type.Object({
  days: Type.Integer({ description: 'For things that no rule covers.' }),
  summaryDays: Type.Integer(),
  items: Type.Array(RetentionRule),
});
export type RetentionRules = Static<typeof RetentionRules>;
