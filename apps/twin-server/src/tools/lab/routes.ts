import { Type } from 'typebox';
import { ApiError } from '../../base/errors.ts';
import type { App } from '../../base/http/app.ts';
import { LIMITS } from './model/plan.ts';
import { LabReport, LabStatus, PowerLog, ReportQuery, RunRequest } from './model/schemas.ts';
import type { Runner } from './runner.ts';

const PATH = '/api/fleet/lab';
const tags = ['Cipher lab'];
const config = { role: 'admin' } as const;

export function addLabRoutes(app: App, runner: Runner): void {
  app.get(
    PATH,
    { schema: { tags, summary: 'The progress of the latest run', response: { 200: LabStatus } } },
    () => runner.status,
  );

  app.post(
    `${PATH}/run`,
    {
      config,
      schema: {
        tags,
        summary: "Start measuring on the server's computer",
        body: RunRequest,
        response: { 202: LabStatus },
      },
    },
    async ({ principal, body: { sizes, targets, longRunSeconds } }, reply) => {
      await runner.begin(principal.subject, { sizes, targets, longRunSeconds });
      return reply.code(202).send(runner.status);
    },
  );

  app.delete(
    `${PATH}/run`,
    { config, schema: { tags, summary: 'Stop the run', response: { 200: LabStatus } } },
    async () => {
      await runner.cancel();
      return runner.status;
    },
  );

  app.get(
    `${PATH}/reports/:source`,
    {
      schema: {
        tags,
        summary: "The project's results, or those of the latest run, with comparisons and energy estimates",
        params: Type.Object({ source: Type.Enum(['project', 'own']) }),
        querystring: ReportQuery,
        response: { 200: Type.Union([LabReport, Type.String({ description: 'With `format=csv`.' })]) },
      },
    },
    async ({ params, query: { format, against, volts, milliamps, ...details } }, reply) => {
      const { analyse, recordedReport } = await import('./analysis.ts');
      const measured = params.source === 'own' ? runner.report : await recordedReport();
      if (!measured) throw new ApiError(404, 'lab:report.notfound', 'The lab has not run here yet.');
      if (against !== undefined && !measured.algorithms.some(({ id }) => id === against)) {
        throw new ApiError(400, 'lab:algorithm.unknown', `The report has no algorithm "${against}".`);
      }
      if (!volts !== !milliamps)
        throw new ApiError(400, 'lab:power.incomplete', 'An energy estimate needs both volts and milliamps.');
      const report = analyse(measured, {
        against,
        power: volts && milliamps ? { volts, milliamps, ...details } : undefined,
      });
      if (format !== 'csv') return report;
      const { reportAsCsv } = await import('./csv.ts');
      return reply.type('text/csv; charset=utf-8').send(reportAsCsv(report));
    },
  );

  app.post(
    `${PATH}/power-log`,
    {
      config: { ...config, rawBody: true },
      bodyLimit: LIMITS.powerLogBytes,
      schema: {
        tags,
        summary: "The mean current and voltage of a power meter's CSV file",
        querystring: Type.Object({ encoding: Type.Optional(Type.String({ maxLength: 40 })) }),
        response: { 200: PowerLog },
      },
    },
    async ({ body, query }) => {
      const { readPowerLog } = await import('./power-log.ts');
      return readPowerLog(Buffer.isBuffer(body) ? body : Buffer.alloc(0), query.encoding);
    },
  );
}
