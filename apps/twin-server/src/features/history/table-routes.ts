import { Readable } from 'node:stream';
import type { FastifyReply } from 'fastify';
import { Type } from 'typebox';
import { ApiError } from '../../base/errors.ts';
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
const MAX_CELLS = 10_000_000;
const MOST_FOR_ONE_USER = 4;

export function addTableRoutes(needs: ReadNeeds & Needs<'app'>): void {
  const running = new Set<FastifyReply>();
  function admit(reply: FastifyReply): void {
    const { subject } = reply.request.principal;
    for (const each of running) if (each.raw.writableEnded || each.raw.destroyed) running.delete(each);
    if (
      [...running].filter(({ request }) => request.principal.subject === subject).length >= MOST_FOR_ONE_USER
    ) {
      const message = `You have ${MOST_FOR_ONE_USER} queries under way. Wait for one to end.`;
      throw new ApiError(429, 'too.many.requests', message).withHeader('retry-after', '1');
    }
    running.add(reply);
    reply.raw.once('close', () => running.delete(reply));
  }

  async function answer(query: SeriesQuery, reply: FastifyReply): Promise<SeriesTable | Readable> {
    admit(reply);
    const [{ principal }, signal] = [reply.request, clientGone(reply)];
    if (query.format !== 'csv')
      return tableOf(needs, await planQuery(needs, principal, query, signal), signal);
    const { limit = MAX_SERIES } = query;
    const plan = await planQuery(needs, principal, { ...query, limit }, signal);
    // A file has no place to say that it is incomplete.
    if (plan.truncated)
      throw invalidQuery(`More than ${limit} series match.`, 'Narrow it by site, type or filter.');
    const rows = stepsIn(plan, plan.step);
    if (rows > MAX_ROWS || rows * plan.series.length * plan.figures.length > MAX_CELLS) {
      const limits = `${MAX_ROWS.toLocaleString('en')} rows and ${MAX_CELLS.toLocaleString('en')} figures`;
      throw invalidQuery(`A file has at most ${limits}.`, 'Ask for a longer step, or fewer series.');
    }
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
