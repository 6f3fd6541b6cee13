import type { FastifyReply, FastifyRequest } from 'fastify';
import { Type } from 'typebox';
import { ApiError } from '../../../base/errors.ts';
import type { App } from '../../../base/http/app.ts';
import { clientGone } from '../../../base/http/client-gone.ts';
import { type Fields, parseFields } from '../../../base/json/fields.ts';
import { stringifyJson } from '../../../base/json/text.ts';
import { DEFAULT_PAGE_SIZE, parseOptions, type SearchOptions } from '../../../core/search/options.ts';
import { findPage } from '../../../core/search/page.ts';
import type { Query, Search } from '../../../core/search/search.ts';
import type { Connections } from '../../../core/streams/connections.ts';
import { EventStream, textFrame, wantsEventStream } from '../../../core/streams/sse.ts';
import { refuseOtherMethods } from '../http/http.ts';
import { parametersOf, THINGS } from '../http/target.ts';
import { CountQuery, SearchQuery, SearchResult } from './schemas.ts';

interface Parts {
  readonly search: Search;
  readonly connections: Connections;
}

const SEARCH = '/api/2/search/things';
const LISTS = new Set<string | undefined>([THINGS, `${THINGS}/`]);
const FORM = 'application/x-www-form-urlencoded';
const tags = ['search'];

export function addSearchRoutes(app: App, { search, connections }: Parts): void {
  const page = (reply: FastifyReply, parameters: URLSearchParams): Promise<SearchResult> =>
    findPage(search, { ...queryIn(reply, parameters), fields: fieldsIn(parameters) }, optionsIn(parameters));

  async function stream(request: FastifyRequest, reply: FastifyReply): Promise<void> {
    const parameters = parametersOf(request);
    const { sort } = optionsIn(parameters);
    const lastId = request.headers['last-event-id']?.toString() || undefined;
    const next = await search.all(
      { ...queryIn(reply, parameters), sort, fields: fieldsIn(parameters) },
      lastId,
    );
    async function* frames(): AsyncIterable<string> {
      for (let some = await next(DEFAULT_PAGE_SIZE); some.length > 0; some = await next(DEFAULT_PAGE_SIZE))
        for (const { thingId, thing } of some) yield textFrame(stringifyJson(thing), { id: thingId });
    }
    await new EventStream(connections, reply).play(frames());
  }

  /** `GET /api/2/things` without `ids` is a search with no filter, as a bare array. */
  async function list(reply: FastifyReply, parameters: URLSearchParams): Promise<void> {
    parameters.delete('filter');
    const { items, cursor } = await page(reply, parameters);
    if (cursor !== undefined) reply.header('link', `<${THINGS}?option=cursor(${cursor})>; rel=next`);
    reply.send(items);
  }

  app.addHook('preValidation', (request, reply, done) => {
    if (request.method !== 'GET' || !LISTS.has(request.routeOptions.url)) return done();
    const parameters = parametersOf(request);
    if (parameters.has('ids')) done();
    else list(reply, parameters).catch(done);
  });

  const found = { summary: 'Search things', tags, response: { 200: SearchResult } };
  const counted = { summary: 'Count things', tags, response: { 200: Type.Integer() } };
  const byForm = { description: `Takes the parameters of GET as ${FORM}, for filters too long for a URL.` };
  const config = { rawBody: true };

  app.get(SEARCH, { schema: { ...found, querystring: SearchQuery } }, async (request, reply) =>
    wantsEventStream(request) ? stream(request, reply) : reply.send(await page(reply, parametersOf(request))),
  );
  app.post(SEARCH, { config, schema: { ...found, ...byForm } }, (request, reply) =>
    page(reply, formOf(request)),
  );
  app.get(`${SEARCH}/count`, { schema: { ...counted, querystring: CountQuery } }, (request, reply) =>
    search.count(queryIn(reply, parametersOf(request))),
  );
  app.post(`${SEARCH}/count`, { config, schema: { ...counted, ...byForm } }, (request, reply) =>
    search.count(queryIn(reply, formOf(request))),
  );
  for (const url of [SEARCH, `${SEARCH}/count`]) refuseOtherMethods(app, url, ['GET', 'POST']);
}

function formOf({ headers, body }: FastifyRequest): URLSearchParams {
  if (headers['content-type']?.toLowerCase().startsWith(FORM)) return new URLSearchParams(String(body ?? ''));
  throw new ApiError(415, 'mediatype.unsupported', `A search by POST takes ${FORM}.`);
}

function joined(parameters: URLSearchParams, name: string): string | undefined {
  return parameters.has(name) ? parameters.getAll(name).join(',') : undefined;
}

function queryIn(reply: FastifyReply, parameters: URLSearchParams): Query {
  return {
    actor: reply.request.principal,
    signal: clientGone(reply),
    filter: joined(parameters, 'filter'),
    namespaces: joined(parameters, 'namespaces')
      ?.split(',')
      .filter((name) => name !== ''),
  };
}

/** Ditto supplies the last parenthesis if it is missing. */
function optionsIn(parameters: URLSearchParams): SearchOptions {
  return parseOptions(joined(parameters, 'option')?.replace(/\)?$/, ')'));
}

function fieldsIn(parameters: URLSearchParams): Fields | undefined {
  const selector = joined(parameters, 'fields');
  return selector ? parseFields(selector) : undefined;
}
