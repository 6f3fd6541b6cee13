import { Type } from 'typebox';
import type { App } from '../../base/http/app.ts';
import { Acknowledgement } from '../../core/events/schemas.ts';
import type { Rules } from './rules.ts';
import { AlertQuery, RuleInput, WebhookInput } from './schemas.ts';
import type { Webhooks } from './webhooks.ts';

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

export function addWebhookRoutes(app: App, webhooks: Webhooks): void {
  const config = { role: 'admin' } as const;
  const path = '/api/fleet/webhooks';

  app.get(path, { schema: { summary: 'List webhooks', tags } }, ({ principal }) => ({
    items: webhooks.list(principal),
  }));

  app.post(
    path,
    { config, schema: { summary: 'Add a webhook', tags, body: WebhookInput } },
    async ({ principal, body }, reply) => {
      const webhook = await webhooks.create(principal, body);
      return reply.code(201).header('cache-control', 'no-store').send(webhook);
    },
  );

  app.delete(
    `${path}/:id`,
    { config, schema: { summary: 'Delete a webhook', tags, params } },
    async (request, reply) => {
      await webhooks.remove(request.principal, request.params.id);
      return reply.code(204).send();
    },
  );

  app.post(
    `${path}/:id/test`,
    { config, schema: { summary: 'Send a test message', tags, params } },
    (request) => webhooks.test(request.principal, request.params.id),
  );
}
