import swagger from '@fastify/swagger';
import fastify, { type FastifySchema, type RouteOptions } from 'fastify';
import { schemaController } from '../../base/http/app.ts';
import { isObject } from '../../base/json/json.ts';
import { VERSION } from '../../base/settings/version.ts';

const REFUSAL = {
  description: 'A refusal, with a code that programs can rely on',
  type: 'object',
  required: ['status', 'error', 'message'],
  properties: {
    status: { type: 'integer' },
    error: { type: 'string' },
    message: { type: 'string' },
    description: { type: 'string' },
    field: { type: 'string', description: 'The field that the schema refuses, such as `condition/limit`.' },
  },
};

/** TypeBox writes a tuple as draft 7 does, and OpenAPI 3.1 follows draft 2020-12. */
function withModernTuples(_key: string, value: unknown): unknown {
  if (!isObject(value) || !Array.isArray(value.items)) return value;
  const { items, additionalItems: _, ...rest } = value;
  return { ...rest, prefixItems: items, maxItems: value.items.length };
}

/** Adds what every route shares, and what its `config` says about who may use it. */
function fullSchema({ config, schema = config?.describe?.() ?? {} }: RouteOptions): FastifySchema {
  const role = config?.role && `Needs the role ${config.role}.`;
  return {
    ...schema,
    description: [schema.description, role].filter(Boolean).join(' '),
    response: { ...(schema.response ?? { '2xx': { description: 'Done' } }), '4xx': REFUSAL },
    ...(config?.public && { security: [] }),
  };
}

/** The plugin only sees routes added after it, so it gets copies on an app that never listens. */
export async function describeRoutes(routes: RouteOptions[]): Promise<string> {
  const copy = fastify({ exposeHeadRoutes: false, schemaController });
  await copy.register(swagger, {
    openapi: {
      openapi: '3.1.0',
      info: {
        title: 'Twinseal',
        version: VERSION,
        description:
          "`/api/2` is Eclipse Ditto's API. `/api/fleet` is Twinseal's own; its times are Unix ms.",
      },
      security: [{ basic: [] }, { bearer: [] }],
      components: {
        securitySchemes: {
          basic: { type: 'http', scheme: 'basic' },
          bearer: {
            type: 'http',
            scheme: 'bearer',
            description: "An API token, or a JWT of the company's provider",
          },
        },
      },
    },
  });
  for (const route of routes) {
    if (route.method === 'HEAD') continue;
    copy.route({ method: route.method, url: route.url, schema: fullSchema(route), handler: route.handler });
  }
  await copy.ready();
  // The router calls the rest of a path `*`, which code generators cannot use as a name.
  return JSON.stringify(copy.swagger(), withModernTuples)
    .replaceAll('{*}', '{path}')
    .replaceAll('"name":"*"', '"name":"path"');
}
