import { randomUUID } from 'node:crypto';
import type { FastifySchema } from 'fastify';
import { type TSchema, Type } from 'typebox';
import { ApiError } from '../../../base/errors.ts';
import type { App } from '../../../base/http/app.ts';
import { DEFAULT_NAMESPACE } from '../../../base/ids/ids.ts';
import { isObject, own } from '../../../base/json/json.ts';
import { type Path, parsePointer } from '../../../base/json/pointer.ts';
import { isFreeForm, THING_RESOURCES } from '../../../core/twins/resources.ts';
import type { Things } from '../../../core/twins/things.ts';
import type { Acknowledgements } from '../../../link/acks/acknowledgements.ts';
import { describe, optionalTexts } from './describe.ts';
import { addResourceRoutes, type Family, refuseOtherMethods, runCommand } from './http.ts';
import { jsonOf, partsOf } from './request.ts';
import { allowTrailingSlashes } from './slash-routes.ts';
import { NewThing, THING_PARTS, Thing } from './thing-schemas.ts';

const THINGS = '/api/2/things';
const FIELDS = 'The parts to return, such as thingId,features/*/properties.';
const PLAIN_KEY = /^[^/~]+$/;
const validatorCompiler = () => () => true;

/** Below the attributes or a feature's properties comes a JSON pointer, in which `%2F` is a slash too. */
function pathOf(segments: string[]): Path {
  const fixed = segments[0] === 'features' ? 3 : 1;
  if (segments.length <= fixed || segments.every((segment) => PLAIN_KEY.test(segment))) return segments;
  return [...segments.slice(0, fixed), ...parsePointer(`/${segments.slice(fixed).join('/')}`)];
}

export function addThingRoutes(app: App, things: Things, acks: Acknowledgements): void {
  allowTrailingSlashes(app);
  const family: Family = {
    url: `${THINGS}/:thingId`,
    resources: THING_RESOURCES,
    pathOf,
    acks,
    run: (command) => things.answer(command),
    describe: (resource, method) =>
      describe(resource, method, {
        tag: 'things',
        idName: 'thingId',
        value: own<TSchema>(THING_PARTS, resource.code) ?? Type.Unknown(),
        body: resource.code === 'thing' ? NewThing : undefined,
        parameters: {
          condition: 'An RQL filter that the thing must match.',
          ...(method === 'GET' && !isFreeForm(resource) && { fields: FIELDS }),
        },
        headers: {
          ...(method === 'GET' && { 'get-metadata': 'Keys to return in the header ditto-metadata.' }),
          ...((method === 'PUT' || method === 'PATCH') && {
            'put-metadata': 'A JSON array of {"key", "value"} objects.',
            'delete-metadata': 'Keys to delete, with commas between.',
          }),
          ...(method === 'PATCH' && {
            'merge-thing-patch-conditions': 'A JSON object of RQL filters by path.',
          }),
        },
      }),
  };
  addResourceRoutes(app, family);

  const several: FastifySchema = {
    summary: 'Read several things',
    tags: ['things'],
    querystring: optionalTexts({
      ids: 'Thing ids, with commas between. Without it, a page of all things.',
      fields: FIELDS,
    }),
    response: { 200: Type.Array(Thing) },
  };
  app.get(THINGS, { schema: several, validatorCompiler }, (request) => {
    const { parameters, fields } = partsOf(request);
    const ids = parameters?.getAll('ids').flatMap((list) => list.replace(/,$/, '').split(','));
    return things.several(request.principal, ids ?? [], fields);
  });

  const generated: FastifySchema = {
    summary: 'Create a thing with a generated id',
    tags: ['things'],
    querystring: optionalTexts({ namespace: `${DEFAULT_NAMESPACE} unless given.` }),
    body: NewThing,
    response: { 201: Thing },
  };
  app.post(THINGS, { schema: generated, config: { rawBody: true } }, (request, reply) => {
    const { parameters, headers } = partsOf(request);
    const value = jsonOf(request);
    if (isObject(value) && value.thingId !== undefined) {
      throw new ApiError(400, 'things:id.notsettable', 'POST generates the id. Use PUT to choose it.');
    }
    const id = `${parameters?.get('namespace') ?? DEFAULT_NAMESPACE}:${randomUUID()}`;
    runCommand(family, { actor: request.principal, method: 'CREATE', id, path: [], value, headers }, reply);
  });
  refuseOtherMethods(app, THINGS, ['GET', 'POST']);

  app.all(
    '/api/:version(^\\d+$)/*',
    { schema: { hide: true }, config: { rawBody: true } },
    (request, reply) => {
      if (request.url.startsWith('/api/2/')) return reply.callNotFound();
      throw new ApiError(404, 'api.version.notsupported', 'Only version 2 of the API exists: use /api/2.');
    },
  );
}
