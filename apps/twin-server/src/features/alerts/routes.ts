import { Type } from 'typebox';
import type { App } from '../../base/http/app.ts';
import { Acknowledgement } from '../../core/events/schemas.ts';
import type { Rules } from './rules.ts';
import { AlertQuery, RuleInput } from './schemas.ts';

const tags = ['Alerts'];
const params = Type.Object({ id: Type.String() });

export function addAlertRoutes(app: App, rules: Rules): void {
  const config = { role: 'operator' } as const;
  const path = '/api/fleet/alert-rules';

  app.get(path, { schema: { summary: 'List alert rules', tags } }, ({ principal }) => ({
    items: rules.list(principal),
  }));

  app.post(
    path,
    { config, schema: { summary: 'Add a rule', tags, body: RuleInput } },
    async ({ principal, body }, reply) => reply.code(201).send(await rules.save(principal, body)),
  );

  app.put(
    `${path}/:id`,
    { config, schema: { summary: 'Replace a rule', tags, params, body: RuleInput } },
    (request) => rules.save(request.principal, request.body, request.params.id),
  );

  app.delete(
    `${path}/:id`,
    { config, schema: { summary: 'Delete a rule and its alerts', tags, params } },
    async (request, reply) => {
      await rules.remove(request.principal, request.params.id);
      return reply.code(204).send();
    },
  );

  app.get(
    '/api/fleet/alerts',
    { schema: { summary: 'List alerts', tags, querystring: AlertQuery } },
    ({ principal, query }) => rules.alerts(principal, query),
  );

  app.post(
    '/api/fleet/alerts/acknowledge',
    { config, schema: { summary: 'Acknowledge alerts', tags, body: Acknowledgement } },
    async ({ principal, body }) => ({ items: await rules.acknowledge(principal, body.ids) }),
  );
}
