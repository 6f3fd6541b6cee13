import { readAuditPage } from '../../core/audit/pages.ts';
import { AuditPage, AuditQuery } from '../../core/audit/schemas.ts';
import type { Needs } from '../../features/feature.ts';

export function install({ app, data, vault }: Needs<'app' | 'data' | 'vault'>): void {
  app.get(
    '/api/fleet/audit',
    {
      config: { role: 'admin' },
      schema: {
        tags: ['Audit'],
        summary: 'Read the audit log, newest first',
        querystring: AuditQuery,
        response: { 200: AuditPage },
      },
    },
    (request) => readAuditPage([data, vault], request.query),
  );
}
