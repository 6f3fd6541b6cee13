import type { App } from '../../../base/http/app.ts';

/** Addresses below a thing's or policy's id are read by a handler that drops the slash itself. */
const ADDRESSES = new Set(
  ['things', 'policies', 'search/things', 'whoami', 'checkPermissions', 'things/:thingId/inbox/claim'].map(
    (path) => `/api/2/${path}`,
  ),
);

/** As in Ditto, these addresses may end in a slash. Call it before their routes are added. */
export function allowTrailingSlashes(app: App): void {
  app.addHook('onRoute', (route) => {
    if (!ADDRESSES.has(route.url) || route.method === 'HEAD') return;
    app.route({ ...route, url: `${route.url}/`, schema: { ...route.schema, hide: true } });
  });
}
