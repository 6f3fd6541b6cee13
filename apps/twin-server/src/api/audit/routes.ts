import type { App } from '../../base/http/app.ts';
import { readAuditPage } from '../../core/audit/pages.ts';
import { AuditPage, AuditQuery } from '../../core/audit/schemas.ts';
import type { Core } from '../../main/core.ts';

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
