import type { App } from '../http/app.ts';
import type { Core } from '../server/core.ts';
import { readAuditPage } from './pages.ts';
import { AuditPage, AuditQuery } from './schemas.ts';

export function addAuditRoutes(app: App, { data, vault }: Core): void {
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
