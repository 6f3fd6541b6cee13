import { randomUUID } from 'node:crypto';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { Type } from 'typebox';
import { ApiError } from '../../base/errors.ts';
import type { App } from '../../base/http/app.ts';
import { parseJsonBody } from '../../base/http/body.ts';
import { parseFields, selectFields } from '../../base/json/fields.ts';
import type { Json, JsonObject } from '../../base/json/json.ts';
import type { Headers } from '../../core/entities/command.ts';
import { checkPreconditions, revisionTag } from '../../core/entities/preconditions.ts';
import type { Manager } from './manager.ts';
import { Connection, ConnectionLogs, ConnectionOverview } from './schemas.ts';
import type { Call, Shown } from './store.ts';

const ALL = '/api/2/connections';
const ONE = `${ALL}/:id`;
const MAX_DEFINITION_BYTES = 100 * 1024;

const tags = ['Connections'];
const config = { role: 'admin' } as const;
const withBody = { config: { ...config, rawBody: true }, bodyLimit: MAX_DEFINITION_BYTES };
const params = Type.Object({ id: Type.String() });
const fields = Type.Optional(Type.String({ description: 'A field selector, such as `id,name,_revision`.' }));
const DryRun = Type.Object({
  'dry-run': Type.Optional(Type.Boolean({ description: 'Only try to connect, and store nothing.' })),
});
const Definition = Type.Record(Type.String(), Type.Unknown(), { description: 'A connection, as in Ditto.' });
const Report = Type.Record(Type.String(), Type.Unknown(), { description: 'As in Ditto.' });

export function addConnectionRoutes(app: App, manager: () => Promise<Manager>): void {
  async function save(
    request: FastifyRequest,
    reply: FastifyReply,
    id: string,
    isDryRun = false,
  ): Promise<never> {
    const bytes = bodyOf(request, 'application/json');
    const body: Json | undefined = bytes && parseJsonBody(bytes);
    if (isDryRun) {
      await (await manager()).test(id, body);
      return reply.code(200).send() as never;
    }
    const { connection, isNew } = await (await manager()).save(callOf(request, id), body);
    return (
      isNew ? reply.code(201).header('location', `${ALL}/${id}`).send(connection) : reply.code(204).send()
    ) as never;
  }

  app.get(
    ALL,
    {
      config,
      schema: {
        summary: 'List connections',
        tags,
        querystring: Type.Object({ fields, 'ids-only': Type.Optional(Type.Boolean()) }),
        response: { 200: Type.Array(Type.Unknown()) },
      },
    },
    async ({ query }) => {
      const wantsIds = query['ids-only'] || query.fields === 'id';
      return (await manager()).store
        .list()
        .map((shown) => (wantsIds ? shown.connection.id : viewOf(shown, query.fields)));
    },
  );
  app.post(
    ALL,
    {
      ...withBody,
      schema: {
        summary: 'Create or test a connection',
        tags,
        querystring: DryRun,
        body: Definition,
        response: { 201: Connection },
      },
    },
    (request, reply) => save(request, reply, randomUUID(), request.query['dry-run']),
  );
  app.get(
    ONE,
    {
      config,
      schema: {
        summary: 'A connection, without its secrets',
        tags,
        params,
        querystring: Type.Object({ fields }),
      },
    },
    async (request, reply) => {
      const { id } = request.params;
      const shown = (await manager()).store.find(id);
      const etag = revisionTag(shown.record.revision);
      const isNews = checkPreconditions('connectivity', callOf(request, id), etag);
      return reply
        .code(isNews ? 200 : 304)
        .header('etag', etag)
        .send(isNews ? viewOf(shown, request.query.fields) : undefined);
    },
  );
  app.put(
    ONE,
    {
      ...withBody,
      schema: {
        summary: 'Create, change or test a connection',
        tags,
        params,
        querystring: DryRun,
        body: Definition,
        response: { 201: Connection },
      },
    },
    (request, reply) => save(request, reply, request.params.id, request.query['dry-run']),
  );
  app.delete(
    ONE,
    { config, schema: { summary: 'Delete a connection', tags, params } },
    async (request, reply) => {
      await (await manager()).remove(callOf(request, request.params.id));
      return reply.code(204).send();
    },
  );
  app.post(
    `${ONE}/command`,
    {
      ...withBody,
      schema: { summary: 'Open, close or reset a connection', tags, params, body: Type.String() },
    },
    async (request, reply) => {
      const name = bodyOf(request, 'text/plain')?.toString() ?? '';
      await (await manager()).command(callOf(request, request.params.id), name);
      return reply.code(200).send();
    },
  );
  app.get(`${ONE}/command`, { config, schema: { hide: true } }, () => {
    throw new ApiError(405, 'method.notallowed', 'A command is sent with POST.').withHeader('allow', 'POST');
  });
  app.get(
    `${ONE}/status`,
    {
      config,
      schema: {
        summary: 'Whether it is connected, and how far behind',
        tags,
        params,
        response: { 200: Report },
      },
    },
    async (request) => ({ ...(await (await manager()).status(request.params.id)) }),
  );
  app.get(
    `${ONE}/metrics`,
    {
      config,
      schema: { summary: 'How many messages came how far', tags, params, response: { 200: Report } },
    },
    async (request) => ({ ...(await (await manager()).metrics(request.params.id)) }),
  );
  app.get(
    `${ONE}/logs`,
    {
      config,
      schema: { summary: "A connection's recent log", tags, params, response: { 200: ConnectionLogs } },
    },
    async (request) => (await manager()).logs(request.params.id),
  );
  app.get(
    '/api/fleet/connections',
    {
      config,
      schema: { summary: 'Every connection, and how it fares', tags, response: { 200: ConnectionOverview } },
    },
    async () => (await manager()).overview(),
  );
}

function callOf({ principal, method, headers }: FastifyRequest, id: string): Call {
  return { actor: principal, method: method === 'GET' ? 'GET' : 'PUT', id, headers: headers as Headers };
}

function bodyOf({ headers, body }: FastifyRequest, mediaType: string): Buffer | undefined {
  if ((headers['content-type'] ?? mediaType).split(';', 1)[0]?.trim().toLowerCase() !== mediaType)
    throw new ApiError(415, 'mediatype.unsupported', `This takes the content type ${mediaType}.`);
  return Buffer.isBuffer(body) ? body : undefined;
}

function viewOf({ connection, record }: Shown, selector: string | undefined): object {
  if (!selector) return connection;
  const [_created, _modified] = [record.created, record.modified].map((time) => new Date(time).toISOString());
  const whole = { ...connection, _revision: record.revision, _created, _modified } as JsonObject;
  return selectFields(whole, parseFields(selector), null);
}
