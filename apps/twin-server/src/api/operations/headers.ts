import type { App } from '../../base/http/app.ts';
import type { Settings } from '../../base/settings/settings.ts';

/** `{s}` in a tile address stands for any of several subdomains. */
function tileSource(mapTileUrl: string | undefined): string {
  return mapTileUrl ? ` ${new URL(mapTileUrl).origin.replace(/(?<=\/\/)[^.]*[{}][^.]*/, '*')}` : '';
}

/** The policy for our own pages. Every other response may load and run nothing. */
export function pagePolicy({ mapTileUrl }: Settings): string {
  return [
    "default-src 'self'",
    "style-src 'self' 'unsafe-inline'",
    `img-src 'self' data: blob:${tileSource(mapTileUrl)}`,
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join('; ');
}

export function addSecurityHeaders(app: App, settings: Settings): void {
  const headers = {
    'content-security-policy': "default-src 'none'; frame-ancestors 'none'",
    'x-content-type-options': 'nosniff',
    'x-frame-options': 'DENY',
    'referrer-policy': 'strict-origin',
    'cache-control': 'no-store',
    // Not with the local CA: HSTS binds every port of the host, and forbids going past a warning.
    ...(settings.publicUrl?.startsWith('https:') && { 'strict-transport-security': 'max-age=15552000' }),
  };
  app.addHook('onRequest', (_request, reply, done) => {
    reply.headers(headers);
    done();
  });
}
