import { Type } from 'typebox';
import type { App } from '../../base/http/app.ts';
import { zipBundles } from '../../core/devices/archive.ts';
import { ImportQuery } from '../../core/devices/schemas.ts';
import type { ImportParts } from './imports.ts';
import { Job } from './schemas.ts';
import { viewJob } from './views.ts';

const upload = { config: { role: 'operator', rawBody: true }, bodyLimit: 16 * 1024 * 1024 } as const;

const fileOf = (body: unknown): Buffer => (Buffer.isBuffer(body) ? body : Buffer.alloc(0));

export function addImportRoutes(app: App, parts: ImportParts): void {
  // One at a time, so that a file that is sent twice is refused as a whole the second time.
  let lastImport: Promise<unknown> = Promise.resolve();
  function inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = lastImport.then(work);
    lastImport = result.then(
      () => undefined,
      () => undefined,
    );
    return result;
  }

  app.post(
    '/api/fleet/jobs/import',
    {
      ...upload,
      schema: {
        summary: 'Start a job that registers the devices of a CSV file',
        tags: ['Jobs'],
        querystring: Type.Omit(ImportQuery, ['preview']),
        response: { 202: Job },
      },
    },
    async ({ principal, query, body }, reply) => {
      const { createImportJob } = await import('./imports.ts');
      const job = await inTurn(() => createImportJob(parts, principal, fileOf(body), query));
      return reply.code(202).send(viewJob(principal, job));
    },
  );

  app.post(
    '/api/fleet/devices/import',
    {
      ...upload,
      schema: {
        summary: 'Register the devices of a CSV file, all or none',
        tags: ['Devices'],
        querystring: ImportQuery,
      },
    },
    async ({ principal, query, body, headers }, reply) => {
      if (query.preview) {
        const { previewImport } = await import('../../core/devices/import.ts');
        return previewImport(parts, principal, fileOf(body), query);
      }
      const { allOrNone, createImportJob } = await import('./imports.ts');
      const { jobId, items } = await inTurn(async () => {
        const job = await createImportJob(parts, principal, fileOf(body), query);
        return { jobId: job.id, items: await allOrNone(parts, principal, job) };
      });
      reply.code(201).headers({ 'cache-control': 'no-store', location: `/api/fleet/jobs/${jobId}` });
      if (!headers.accept?.includes('application/zip')) return { count: items.length, jobId, items };
      return reply
        .type('application/zip')
        .header('content-disposition', 'attachment; filename="bundles.zip"')
        .send(zipBundles(items));
    },
  );
}
