import { type Static, Type } from 'typebox';
import type { Json } from '../../base/json/json.ts';

export const MAX_POINTS = 100_000;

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
  format: Type.Optional(Type.Enum(['json', 'csv'])),
});
export type HistoryQuery = Static<typeof HistoryQuery>;

export const Points = Type.Object({
  points: Type.Array(Type.Tuple([Type.Number(), Type.Unsafe<Json>(Type.Unknown())]), {
    description: '[time, value], oldest first. Null is a sensor fault.',
  }),
  truncated: Type.Boolean({ description: 'The range has more than `limit` points; these are the latest.' }),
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
});
export type Bucket = Static<typeof Bucket>;

export const Buckets = Type.Object({
  from: Type.Number(),
  to: Type.Number(),
  step: Type.Number(),
  buckets: Type.Array(Bucket, { description: 'Steps without a point are left out.' }),
});
export type Buckets = Static<typeof Buckets>;
