import { localUrl } from '../settings/local-url.ts';
import type { Settings } from '../settings/settings.ts';
import type { App } from './app.ts';

/** Where a link in a message leads, without a closing slash. */
export function dashboardUrl(app: App, settings: Settings): string {
  const address = app.server.address();
  const httpPort = address && typeof address === 'object' ? address.port : settings.httpPort;
  return (settings.publicUrl ?? localUrl({ ...settings, httpPort })).replace(/\/$/, '');
}
