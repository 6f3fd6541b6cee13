import type { Needs } from '../../features/feature.ts';
import { addApiDocs } from './api-docs.ts';
import { addDashboard } from './dashboard.ts';
import { addSecurityHeaders } from './headers.ts';
import { addHealthRoute } from './health.ts';
import { addMetrics } from './metrics.ts';

/** The dashboard's files, the API's description, health and metrics. */
export function install({
  app,
  settings,
  metrics,
  readiness,
}: Needs<'app' | 'settings' | 'metrics' | 'readiness'>): void {
  addSecurityHeaders(app, settings);
  addApiDocs(app, settings);
  addMetrics(app, { metrics });
  addDashboard(app, settings);
  addHealthRoute(app, readiness);
}
