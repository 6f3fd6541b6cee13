import { type Static, Type } from 'typebox';
import type { Json } from '../../base/json/json.ts';

export const MAX_POINTS = 100_000;
export const MAX_POINTS_BYTES = 4 * 1024 * 1024;

const Time = Type.Integer({ minimum: 0, maximum: 8.64e15, description: 'Unix time in ms, inclusive.' });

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
  format: Type.Optional(Type.Enum(['json', 'csv'])),
});
export type HistoryQuery = Static<typeof HistoryQuery>;

export const PointOrigin = Type.Object({
  kind: Type.Enum(['sealed', 'legacy', 'user', 'unknown']),
  subject: Type.Optional(Type.String({ description: 'The user who wrote it.' })),
  uncertaintyMs: Type.Optional(
    Type.Number({ description: 'Set if the time is an estimate: how far off it may be, either way.' }),
  ),
});
export type PointOrigin = Static<typeof PointOrigin>;

const OriginCounts = Type.Object({
  sealed: Type.Integer(),
  legacy: Type.Integer(),
  user: Type.Integer(),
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
