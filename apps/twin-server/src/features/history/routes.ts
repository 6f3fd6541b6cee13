import { Readable } from 'node:stream';
import { Type } from 'typebox';
import { ApiError } from '../../base/errors.ts';
import type { Needs } from '../feature.ts';
import { seriesName } from './harvest.ts';
import { horizonsAt } from './retention.ts';
import { Buckets, HistoryQuery, MAX_POINTS, Points, SeriesParams } from './schemas.ts';
import { readRuns } from './series.ts';
import { csvText, latestPoints, summarise } from './views.ts';

const DEFAULT_CHART_MS = 24 * 3_600_000;

export function addHistoryRoutes({
  app,
  data,
  guard,
  settings,
}: Needs<'app' | 'data' | 'guard' | 'settings'>): void {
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
      guard.require(principal, thingId, 'READ', `thing:/features/${feature}/properties/${property}`);
      const now = Date.now();
      const to = query.to ?? (query.buckets ? now : Number.MAX_SAFE_INTEGER);
      const asked = query.from ?? (query.buckets ? to - DEFAULT_CHART_MS : 0);
      if (asked > to) throw new ApiError(400, 'history:range.invalid', '"from" is later than "to".');
      const range = { from: Math.max(asked, horizonsAt(now, settings).history), to };
      const series = { thingId, series: seriesName(feature, property), ...range };

      if (query.format === 'csv') {
        const name = `${thingId}-${series.series}`.replace(/[^\w.-]+/g, '_').slice(0, 120);
        reply
          .type('text/csv; charset=utf-8')
          .header('content-disposition', `attachment; filename="${name}.csv"`);
        return Readable.from(csvText(readRuns(data, series), range, series.series));
      }
      if (query.buckets) return summarise(readRuns(data, series), range, query.buckets);
      return latestPoints(readRuns(data, { ...series, newestFirst: true }), range, query.limit ?? MAX_POINTS);
    },
  );
}
