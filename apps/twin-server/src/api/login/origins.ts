import type { App } from '../../base/http/app.ts';

/** Lets web apps on `origins` call the API with a token. The login cookie is never allowed from there. */
export async function allowOrigins(app: App, origins: string[]): Promise<void> {
  const { default: cors } = await import('@fastify/cors');
  await app.register(cors, {
    origin: origins,
    methods: ['GET', 'HEAD', 'POST', 'PUT', 'PATCH', 'DELETE'],
    exposedHeaders: '*',
    maxAge: 600,
  });
}
