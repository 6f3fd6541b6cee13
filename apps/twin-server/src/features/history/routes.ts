import { Readable } from 'node:stream';
import { Type } from 'typebox';
import { ApiError } from '../../base/errors.ts';
import { clock } from '../../base/time/clock.ts';
import { Guard } from '../../core/twins/guard.ts';
import type { Needs } from '../feature.ts';
import { summarise } from './buckets.ts';
import { isStorable, seriesName } from './harvest.ts';
import { Buckets, HistoryQuery, MAX_POINTS, Points, SeriesParams } from './schemas.ts';
import { type Range, readRuns } from './series.ts';
import { DAY_MS } from './upkeep.ts';
import { bucketsAsCsv, latestPoints, pointsAsCsv } from './views.ts';

const DEFAULT_CHART_MS = DAY_MS;

export function addHistoryRoutes({
  app,
  data,
  settings,
  retention,
}: Needs<'app' | 'data' | 'settings' | 'retention'>): void {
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
      const resource = `thing:/features/${feature}/properties/${property}`;
      await data.read((reader) => new Guard(reader).require(principal, thingId, 'READ', resource));
      const now = clock.now();
      const to = query.to ?? (query.buckets ? now : Number.MAX_SAFE_INTEGER);
      const asked = query.from ?? (query.buckets ? to - DEFAULT_CHART_MS : 0);
      if (asked > to) throw new ApiError(400, 'history:range.invalid', '"from" is later than "to".');
      const oldest = retention.horizon(settings.historyDays * DAY_MS);
      const series = { thingId, series: name, from: Math.max(asked, oldest), to };
      const latest = (range: Range, limit: number): Promise<Points> =>
        latestPoints(readRuns(data, { ...series, ...range, newestFirst: true }), limit, query.origins);
      const asFile = <Content>(content: Content): Content => {
        const title = `${thingId}-${name}`;
        const file = title.replace(/[^\w.-]+/g, '_').slice(0, 120);
        // Browsers take this one, in which names of any script stay apart.
        const wide = [...title.replace(/[^\p{L}\p{N}_.-]+/gu, '_')].slice(0, 120).join('');
        const wideName = wide === file ? '' : `; filename*=UTF-8''${encodeURIComponent(wide)}.csv`;
        reply
          .type('text/csv; charset=utf-8')
          .header('content-disposition', `attachment; filename="${file}.csv"${wideName}`);
        return content;
      };

      if (!query.buckets) {
        if (query.format !== 'csv') return latest(series, query.limit ?? MAX_POINTS);
        return asFile(
          Readable.from(pointsAsCsv(readRuns(data, series), name, query.origins), { objectMode: false }),
        );
      }
      const earlier = query.held ? await latest({ from: oldest, to: series.from - 1 }, 1) : undefined;
      const holding = earlier && { before: earlier.points[0] ?? null, now };
      const buckets = await summarise(readRuns(data, series), series, query.buckets, {
        holding,
        withOrigins: query.origins,
      });
      return query.format === 'csv' ? asFile(Readable.from(bucketsAsCsv(buckets, now))) : buckets;
    },
  );
}
