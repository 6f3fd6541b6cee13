import { Readable } from 'node:stream';
import { Type } from 'typebox';
import { ApiError } from '../../base/errors.ts';
import { asAttachment, CSV } from '../../base/http/attachment.ts';
import { clock } from '../../base/time/clock.ts';
import type { Range } from '../../core/history/schemas.ts';
import type { Needs } from '../feature.ts';
import { summarise } from './buckets.ts';
import { isStorable, seriesName } from './harvest.ts';
import { DAY_MS } from './keeping.ts';
import { SeriesPast } from './past.ts';
import { type ReadNeeds, requireSeries } from './readable.ts';
import { Buckets, HistoryQuery, MAX_POINTS, Points, SeriesParams } from './schemas.ts';
import { readRuns } from './series.ts';
import { bucketsAsCsv, latestPoints, pointsAsCsv } from './views.ts';

const DEFAULT_CHART_MS = DAY_MS;

export function addHistoryRoutes(needs: ReadNeeds & Needs<'app'>): void {
  const { app, data } = needs;
  app.get(
    '/api/fleet/history/:thingId/:feature/*',
    {
      schema: {
        summary: 'The past values of one property, as points, as buckets or as CSV',
        tags: ['History'],
        params: SeriesParams,
        querystring: HistoryQuery,
        response: { 200: Type.Union([Points, Buckets, Type.Unsafe<Readable>(Type.String())]) },
      },
    },
    async ({ principal, params, query }, reply) => {
      const { thingId, feature, '*': property } = params;
      // An encoded slash could name one series to the policy and another to the store.
      if (feature.includes('/') || property.split('/').includes('')) {
        throw new ApiError(
          400,
          'history:path.invalid',
          'Name a feature and a property, without empty or nested parts in the feature.',
        );
      }
      const name = seriesName(feature, property);
      if (!isStorable(name)) {
        throw new ApiError(
          400,
          'history:path.invalid',
          'The name of a feature or property has no control characters.',
        );
      }
      const about = await requireSeries(needs, principal, { thingId, feature, property });
      const now = clock.now();
      const to = query.to ?? (query.buckets ? now : Number.MAX_SAFE_INTEGER);
      const asked = query.from ?? (query.buckets ? to - DEFAULT_CHART_MS : 0);
      if (asked > to) throw new ApiError(400, 'history:range.invalid', '"from" is later than "to".');
      const oldest = about.horizons.points;
      const series = { thingId, series: name, from: Math.max(asked, oldest), to };
      const latest = (range: Range, limit: number): Promise<Points> =>
        latestPoints(readRuns(data, { ...series, ...range, newestFirst: true }), limit, query.origins);
      const asFile = (content: string | AsyncIterable<string>): Readable => {
        asAttachment(reply, `${thingId}-${name}`, 'csv', CSV);
        return Readable.from(content, { objectMode: false });
      };

      if (!query.buckets) {
        const gaps = query.gaps ? await (await SeriesPast.open(data, about, series)).gaps() : undefined;
        if (query.format !== 'csv') return { ...(await latest(series, query.limit ?? MAX_POINTS)), gaps };
        return asFile(pointsAsCsv(readRuns(data, series), name, query.origins, gaps));
      }
      const range = { from: Math.max(asked, about.horizons.summaries), to };
      const past = query.gaps || range.from < oldest ? await SeriesPast.open(data, about, range) : undefined;
      const earlier = past?.expired() ?? [];
      const points = { ...series, from: Math.max(series.from, (earlier.at(-1)?.to ?? 0) + 1) };
      const before = query.held ? await latest({ from: oldest, to: range.from - 1 }, 1) : undefined;
      const gaps = query.gaps ? await past?.gaps() : undefined;
      const holding = before && { before: before.points[0] ?? past?.heldBefore() ?? null, now, gaps };
      const options = { holding, withOrigins: query.origins, earlier };
      const buckets = await summarise(readRuns(data, points), range, query.buckets, options);
      if (query.format === 'csv') return asFile(bucketsAsCsv(buckets, now));
      return { ...buckets, gaps };
    },
  );
}
