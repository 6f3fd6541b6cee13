import swagger from '@fastify/swagger';
import fastify, { type FastifySchema, type RouteOptions } from 'fastify';
import { VERSION } from '../settings/version.ts';

const REFUSAL = {
  description: 'A refusal, with a code that programs can rely on',
  type: 'object',
  required: ['status', 'error', 'message'],
  properties: {
    status: { type: 'integer' },
    error: { type: 'string' },
    message: { type: 'string' },
    description: { type: 'string' },
  },
};

/** Adds what every route shares, and what its `config` says about who may use it. */
function fullSchema({ schema = {}, config }: RouteOptions): FastifySchema {
  const role = config?.role && `Needs the role ${config.role}.`;
  return {
    ...schema,
    description: [schema.description, role].filter(Boolean).join(' '),
    response: { ...(schema.response ?? { '2xx': { description: 'Done' } }), '4xx': REFUSAL },
    ...(config?.public && { security: [] }),
  };
}

/** The plugin only sees routes added after it, so it gets copies on an app that never listens. */
export async function describeRoutes(routes: RouteOptions[]): Promise<object> {
  const copy = fastify({ exposeHeadRoutes: false });
  copy.setValidatorCompiler(() => () => true).setSerializerCompiler(() => String);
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
          bearer: { type: 'http', scheme: 'bearer', description: 'An API token' },
        },
      },
    },
  });
  for (const route of routes) {
    if (route.method === 'HEAD') continue;
    copy.route({ method: route.method, url: route.url, schema: fullSchema(route), handler: route.handler });
  }
  await copy.ready();
  return copy.swagger();
}
