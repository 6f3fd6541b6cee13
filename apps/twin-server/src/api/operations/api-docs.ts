import type { RouteOptions } from 'fastify';
import { Type } from 'typebox';
import type { App } from '../../base/http/app.ts';
import { shippedPath } from '../../base/paths.ts';
import type { Settings } from '../../base/settings/settings.ts';
import { pagePolicy } from './headers.ts';

const unlisted = { config: { public: true }, schema: { hide: true } };

/** Describes the routes added after this call. Nothing is loaded or worked out until someone asks. */
export function addApiDocs(app: App, settings: Settings): void {
  const routes: RouteOptions[] = [];
  let document: Promise<string> | undefined;
  app.addHook('onRoute', (route) => {
    routes.push({ ...route });
  });

  app.get('/api/docs/openapi.json', unlisted, async (_request, reply) => {
    document ??= import('./openapi.ts').then(({ describeRoutes }) => describeRoutes(routes));
    return reply.type('application/json').send(await document);
  });

  const params = Type.Object({ file: Type.Optional(Type.String()) });
  app.get('/api/docs/:file?', { ...unlisted, schema: { hide: true, params } }, (request, reply) =>
    reply
      .headers({ 'content-security-policy': pagePolicy(settings), 'cache-control': 'no-cache' })
      .sendFile(request.params.file || 'index.html', shippedPath('dist', 'api-browser')),
  );
}
