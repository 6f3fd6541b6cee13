import { existsSync } from 'node:fs';
import fastifyStatic from '@fastify/static';
import { Type } from 'typebox';
import { ApiError } from '../../base/errors.ts';
import type { App } from '../../base/http/app.ts';
import { shippedPath } from '../../base/paths.ts';
import type { Settings } from '../../base/settings/settings.ts';
import { pagePolicy } from './headers.ts';

const API_PATH = /^(?:api|ws)(?:\/|$)/;
const FILE_PATH = /^(?:assets\/.+|[\w-]+\.\w+)$/;

/** Serves the dashboard's files. Any other path outside the API is one of its pages. */
export function addDashboard(app: App, settings: Settings): void {
  const root = shippedPath('dist', 'web');
  const policy = pagePolicy(settings);
  app.register(fastifyStatic, {
    root,
    serve: false,
    preCompressed: true,
    cacheControl: false,
    suppressWarning: true,
  });

  app.get(
    '/*',
    { config: { public: true }, schema: { hide: true, params: Type.Object({ '*': Type.String() }) } },
    (request, reply) => {
      const path = request.params['*'];
      if (API_PATH.test(path)) return reply.callNotFound();
      if (!existsSync(root)) {
        throw new ApiError(
          404,
          'dashboard.missing',
          'The dashboard has not been built.',
          'Run `pnpm build`.',
        );
      }
      // The names of assets hold a hash of their content.
      const caching = path.startsWith('assets/') ? 'public, max-age=31536000, immutable' : 'no-cache';
      reply.headers({ 'cache-control': caching, 'content-security-policy': policy });
      return reply.sendFile(FILE_PATH.test(path) ? path : 'index.html');
    },
  );
}
