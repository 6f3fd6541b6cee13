import { Readable } from 'node:stream';
import type { FastifyReply } from 'fastify';
import { Type } from 'typebox';
import { asAttachment, CSV } from '../../base/http/attachment.ts';
import { clientGone } from '../../base/http/client-gone.ts';
import { MAX_SERIES, SeriesQuery } from '../../core/fleet/schemas.ts';
import { SeriesTable } from '../../core/history/schemas.ts';
import type { Needs } from '../feature.ts';
import type { ReadNeeds } from './readable.ts';
import { invalidQuery, planQuery, stepsIn, tableOf } from './table.ts';
import { tableAsCsv } from './table-csv.ts';

const HISTORY = '/api/fleet/history';
/** What a spreadsheet holds. */
const MAX_ROWS = 1_000_000;

export function addTableRoutes(needs: ReadNeeds & Needs<'app'>): void {
  async function answer(query: SeriesQuery, reply: FastifyReply): Promise<SeriesTable | Readable> {
    const [{ principal }, signal] = [reply.request, clientGone(reply)];
    if (query.format !== 'csv')
      return tableOf(needs, await planQuery(needs, principal, query, signal), signal);
    const { limit = MAX_SERIES } = query;
    const plan = await planQuery(needs, principal, { ...query, limit }, signal);
    // A file has no place to say that it is incomplete.
    if (plan.truncated)
      throw invalidQuery(`More than ${limit} series match.`, 'Narrow it by site, type or filter.');
    if (stepsIn(plan, plan.step) > MAX_ROWS)
      throw invalidQuery(
        `A file has at most ${MAX_ROWS.toLocaleString('en')} rows.`,
        'Ask for a longer step.',
      );
    asAttachment(reply, `history-${query.site ?? query.type ?? 'fleet'}`, 'csv', CSV);
    return Readable.from(tableAsCsv(needs, plan), { objectMode: false });
  }

  const schema = {
    summary: 'Figures of many devices in hours, days or months, as JSON or as CSV',
    tags: ['History'],
    response: { 200: Type.Union([SeriesTable, Type.Unsafe<Readable>(Type.String())]) },
  };
  needs.app.get(HISTORY, { schema: { ...schema, querystring: SeriesQuery } }, ({ query }, reply) =>
    answer(query, reply),
  );
  needs.app.post(HISTORY, { schema: { ...schema, body: SeriesQuery } }, ({ body }, reply) =>
    answer(body, reply),
  );
}
