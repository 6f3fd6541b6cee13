import { Type } from 'typebox';
import { asAttachment } from '../../base/http/attachment.ts';
import { clientGone } from '../../base/http/client-gone.ts';
import type { Needs } from '../feature.ts';
import type { Mailer } from './mailer.ts';
import { fileTitleOf } from './outline.ts';
import type { Reports } from './reports.ts';
import type { Schedules } from './schedules.ts';
import { NewSchedule, ReportQuery, Schedule, ScheduleList, Signer } from './schemas.ts';
import { makeKey, signingKey } from './signing-key.ts';

const SCHEDULES = '/api/fleet/reports/schedules';
const SIGNER = '/api/fleet/reports/signer';
const tags = ['Reports'];
const params = Type.Object({ id: Type.String() });

export function addReportRoutes(needs: Needs<'app' | 'vault' | 'secrets'>, reports: Reports): void {
  const { app } = needs;
  app.get(
    '/api/fleet/sites/:id/report',
    {
      exposeHeadRoute: false,
      schema: { summary: 'A signed report on a site, as a zip', tags, params, querystring: ReportQuery },
    },
    async ({ principal, params, query }, reply) => {
      const signal = clientGone(reply);
      const { zip, written, outline } = await reports.start(principal, params.id, query, signal);
      // The answer has begun by then, and can only break off.
      written.catch((err) => signal.aborted || reply.log.error({ err }, 'A report failed'));
      asAttachment(reply, fileTitleOf(outline), 'zip', 'application/zip');
      return reply.send(zip);
    },
  );

  const response = { 200: Signer };
  app.get(
    SIGNER,
    { schema: { summary: 'The key that signs reports', tags, response } },
    async () => (await signingKey(needs)).signer,
  );

  app.post(
    SIGNER,
    { config: { role: 'admin' }, schema: { summary: 'Sign with a new key from now on', tags, response } },
    async ({ principal }) => {
      const { fingerprint, publicKey, since } = await makeKey(needs, principal.subject);
      return { fingerprint, publicKey, since };
    },
  );
}

export function addScheduleRoutes(
  { app, data }: Needs<'app' | 'data'>,
  schedules: Schedules,
  mailer: Mailer,
): void {
  const config = { role: 'operator' } as const;
  app.get(
    SCHEDULES,
    { schema: { summary: 'List the reports that are mailed', tags, response: { 200: ScheduleList } } },
    async ({ principal }) => ({ items: await schedules.list(principal) }),
  );

  app.post(
    SCHEDULES,
    {
      config,
      schema: {
        summary: 'Mail a report each day, week or month',
        tags,
        body: NewSchedule,
        response: { 201: Schedule },
      },
    },
    async ({ principal, body }, reply) => reply.code(201).send(await schedules.create(principal, body)),
  );

  app.post(
    `${SCHEDULES}/:id/send`,
    {
      config,
      schema: { summary: 'Mail the last whole period now', tags, params, response: { 200: Schedule } },
    },
    async ({ principal, params: { id } }) => {
      await mailer.mailLatest(await data.read((reader) => schedules.findOwn(reader, principal, id)));
      return data.read((reader) =>
        schedules.view(reader, principal, schedules.findOwn(reader, principal, id)),
      );
    },
  );

  app.delete(
    `${SCHEDULES}/:id`,
    { config, schema: { summary: 'End a schedule', tags, params } },
    async ({ principal, params }, reply) => {
      await schedules.remove(principal, params.id);
      return reply.code(204).send();
    },
  );
}
