import { collectDefaultMetrics, type Metric } from 'prom-client';
import type { App } from '../../base/http/app.ts';
import { isFleetWide } from '../../core/events/views.ts';
import { requireRole } from '../../core/identity/principal.ts';
import type { Foundation } from '../../storage/foundation.ts';
import { RequestDurations } from './durations.ts';

/** Times every request, and serves what all parts of the server have registered. */
export function addMetrics(app: App, { metrics }: Pick<Foundation, 'metrics'>): void {
  const durations = new RequestDurations();
  // The registry takes anything with a name and a `get`. Its types know only its own classes.
  metrics.registerMetric(durations as unknown as Metric);
  app.addHook('onResponse', ({ method, routeOptions }, reply, done) => {
    durations.observe(method, routeOptions.url ?? '', reply.statusCode, reply.elapsedTime / 1000);
    done();
  });

  let watchingProcess = false;
  app.get(
    '/metrics',
    { schema: { tags: ['Operations'], summary: 'Metrics for Prometheus' } },
    async ({ principal }, reply) => {
      // The figures are about every device, which a vendor or a tenant may not know.
      if (!isFleetWide(principal)) requireRole(principal, 'admin');
      // These sample the event loop 100 times a second, which a server that nobody scrapes can do without.
      if (!watchingProcess) collectDefaultMetrics({ register: metrics });
      watchingProcess = true;
      return reply.type(metrics.contentType).send(await metrics.metrics());
    },
  );
}
