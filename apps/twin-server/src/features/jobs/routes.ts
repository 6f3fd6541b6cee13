import type { FastifyReply } from 'fastify';
import { Type } from 'typebox';
import type { App } from '../../base/http/app.ts';
import type { Principal } from '../../core/identity/principal.ts';
import { isWithin } from '../../core/sites/record.ts';
import { acceptance, type BulkParts, createBulkJob, requireNarrowed } from './bulk.ts';
import { archiveOf } from './bundles.ts';
import {
  BulkRequest,
  BulkResult,
  BundlesRequest,
  Job,
  JobDetail,
  JobList,
  JobListQuery,
  JobQuery,
} from './schemas.ts';
import type { TaskParts } from './tasks/tasks.ts';
import { viewJob, viewJobDetail } from './views.ts';

const JOB = '/api/fleet/jobs/:jobId';
const tags = ['Jobs'];
const config = { role: 'operator' } as const;
const params = Type.Object({ jobId: Type.String() });

export function addJobRoutes(app: App, parts: BulkParts & TaskParts): void {
  const { jobs } = parts;

  app.post(
    '/api/fleet/jobs',
    {
      config,
      schema: {
        summary: 'Command, set, rotate or revoke many devices',
        tags,
        body: BulkRequest,
        response: { 202: Job },
      },
    },
    async ({ principal, body }, reply) =>
      reply.code(202).send(viewJob(principal, await createBulkJob(parts, principal, body))),
  );

  app.post(
    '/api/fleet/bulk',
    {
      config,
      schema: {
        summary: 'Start a job, and wait until each device has been asked',
        tags,
        body: BulkRequest,
        response: { 200: BulkResult },
      },
    },
    async ({ principal, body }) => acceptance(parts, await createBulkJob(parts, principal, body)),
  );

  app.get(
    '/api/fleet/jobs',
    { schema: { summary: 'List jobs', tags, querystring: JobListQuery, response: { 200: JobList } } },
    async ({ principal, query: { site, offset = 0, limit = 100 } }) => {
      const all = await parts.data.read((reader) =>
        jobs
          .list(principal)
          .filter(({ siteIds = [] }) => !site || siteIds.some((id) => isWithin(reader, id, site))),
      );
      return {
        items: all.slice(offset, offset + limit).map((job) => viewJob(principal, job)),
        total: all.length,
      };
    },
  );

  app.get(
    JOB,
    {
      schema: {
        summary: "A job, and each device's outcome",
        tags,
        params,
        querystring: JobQuery,
        response: { 200: JobDetail },
      },
    },
    ({ principal, params, query }) =>
      viewJobDetail(parts, principal, jobs.get(principal, params.jobId), query),
  );

  const summaries = {
    cancel: 'Cancel what the devices of a job have not done yet',
    retry: 'Try the failed and expired items of a job again',
  };
  for (const action of ['cancel', 'retry'] as const) {
    app.post(
      `${JOB}/${action}`,
      { config, schema: { summary: summaries[action], tags, params, response: { 200: Job } } },
      async ({ principal, params }) => viewJob(principal, await jobs[action](principal, params.jobId)),
    );
  }
}

export function addBundleRoutes(app: App, parts: BulkParts & TaskParts): void {
  const { jobs, fleet } = parts;

  async function sendBundles(
    reply: FastifyReply,
    principal: Principal,
    thingIds: string[],
  ): Promise<FastifyReply> {
    const { archive, count, leftOut } = await archiveOf(parts, principal, thingIds);
    return reply
      .type('application/zip')
      .headers({
        'cache-control': 'no-store',
        'content-disposition': 'attachment; filename="bundles.zip"',
        'bundle-count': count,
        'bundles-left-out': leftOut,
      })
      .send(archive);
  }

  app.get(
    `${JOB}/bundles`,
    {
      config,
      schema: { summary: "Download the present bundles of a job's devices, as a zip", tags, params },
    },
    async ({ principal, params }, reply) => {
      const thingIds: string[] = [];
      for await (const items of jobs.itemsOf(jobs.get(principal, params.jobId)))
        thingIds.push(...items.map(({ thingId }) => thingId));
      return sendBundles(reply, principal, thingIds);
    },
  );

  app.post(
    '/api/fleet/bundles',
    {
      config,
      schema: {
        summary: 'Download the present bundles of a selection, as a zip',
        tags,
        body: BundlesRequest,
      },
    },
    async ({ principal, body: { select, all } }, reply) => {
      requireNarrowed(select, all);
      return sendBundles(reply, principal, await fleet.selectIds(principal, select));
    },
  );
}
