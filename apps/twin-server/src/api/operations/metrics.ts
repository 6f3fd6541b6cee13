import { collectDefaultMetrics, Histogram } from 'prom-client';
import type { App } from '../../base/http/app.ts';
import { isFleetWide } from '../../core/events/views.ts';
import { requireRole } from '../../core/identity/principal.ts';
import type { Foundation } from '../../storage/foundation.ts';

/** Times every request, and serves what all parts of the server have registered. */
export function addMetrics(app: App, { metrics }: Pick<Foundation, 'metrics'>): void {
  const durations = new Histogram({
    name: 'twinseal_http_request_duration_seconds',
    help: 'Time to answer a request, by the pattern of its route',
    labelNames: ['method', 'route', 'status'],
    buckets: [0.001, 0.005, 0.025, 0.1, 0.5, 2.5],
    registers: [metrics],
  });
  app.addHook('onResponse', (request, reply, done) => {
    const labels = {
      method: request.method,
      route: request.routeOptions.url ?? '',
      status: reply.statusCode,
    };
    durations.observe(labels, reply.elapsedTime / 1000);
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
