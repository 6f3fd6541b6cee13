import { ApiError } from '../../base/errors.ts';
import { record as audit } from '../../core/audit/audit.ts';
import { roleAt, siteNotFound } from '../../core/sites/record.ts';
import { findType } from '../../core/types/record.ts';
import type { Needs } from '../feature.ts';
import { retentionRules, ruleKey, SUBJECTS } from './keeping.ts';
import { Keeping, RetentionParams, RetentionRule, RetentionRules } from './schemas.ts';

const RETENTION = '/api/fleet/retention';
const tags = ['History'];
const config = { role: 'admin' } as const;
const params = RetentionParams;

export function addRetentionRoutes({ app, data, settings }: Needs<'app' | 'data' | 'settings'>): void {
  app.get(
    RETENTION,
    { schema: { summary: 'How long history is kept', tags, response: { 200: RetentionRules } } },
    ({ principal }) =>
      data.read((reader) => ({
        days: settings.historyDays,
        summaryDays: Math.max(settings.historyDays, settings.summaryDays),
        items: (['site', 'type'] as const).flatMap((of) =>
          [...data.all(SUBJECTS[of])].flatMap(([id, { name }]) => {
            const rule = reader.get(retentionRules, ruleKey(of, id));
            return rule && (of === 'type' || roleAt(reader, principal, id)) ? { of, id, name, ...rule } : [];
          }),
        ),
      })),
  );

  app.put(
    `${RETENTION}/:of/:id`,
    {
      config,
      schema: {
        summary: 'Set how long the history of a site or a type is kept',
        tags,
        params,
        body: Keeping,
        response: { 200: RetentionRule },
      },
    },
    ({ principal, params: { of, id }, body }) => {
      if ((body.summaryDays ?? body.days) < body.days)
        throw new ApiError(
          400,
          'history:retention.invalid',
          'Summaries must be kept at least as long as readings.',
        );
      return data.transact((transaction) => {
        const subject = of === 'type' ? findType(transaction, id) : transaction.get(SUBJECTS.site, id);
        if (!subject) throw siteNotFound(id);
        const target = ruleKey(of, id);
        transaction.write(retentionRules, target, body);
        audit(transaction, { actor: principal.subject, action: 'retention.set', target, detail: body });
        return { of, id, name: subject.name, ...body };
      });
    },
  );

  app.delete(
    `${RETENTION}/:of/:id`,
    { config, schema: { summary: 'Remove the rule of a site or a type', tags, params } },
    async ({ principal, params: { of, id } }, reply) => {
      const target = ruleKey(of, id);
      await data.transact((transaction) => {
        if (!transaction.get(retentionRules, target)) return;
        transaction.write(retentionRules, target, null);
        audit(transaction, { actor: principal.subject, action: 'retention.remove', target });
      });
      return reply.code(204).send();
    },
  );
}
