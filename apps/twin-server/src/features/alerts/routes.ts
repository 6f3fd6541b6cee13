import { Type } from 'typebox';
import type { App } from '../../base/http/app.ts';
import type { Principal } from '../../core/identity/principal.ts';
import type { Needs } from '../feature.ts';
import type { Alerts } from './alerts.ts';
import type { Rules } from './rules.ts';
import {
  Alert,
  AlertAcknowledgement,
  AlertPage,
  AlertQuery,
  AlertRule,
  RuleInput,
  Snooze,
  SnoozeInput,
} from './schemas.ts';
import type { Snoozes } from './snoozes.ts';
import { warningsAbout } from './warnings.ts';

const tags = ['Alerts'];
const config = { role: 'operator' } as const;
const params = Type.Object({ id: Type.String() });
const listOf = <Item extends Type.TSchema>(item: Item) => ({ 200: Type.Object({ items: Type.Array(item) }) });

export function addRuleRoutes(needs: Needs<'app' | 'data' | 'fleet'>, rules: Rules): void {
  const { app } = needs;
  const withWarnings = async (principal: Principal, rule: AlertRule): Promise<AlertRule> => {
    const warnings = await warningsAbout(needs, principal, rule);
    return warnings.length > 0 ? { ...rule, warnings } : rule;
  };
  const path = '/api/fleet/alert-rules';
  app.get(
    path,
    { schema: { summary: 'List alert rules', tags, response: listOf(AlertRule) } },
    async ({ principal }) => ({
      items: await rules.list(principal),
    }),
  );
  app.post(
    path,
    { config, schema: { summary: 'Add a rule', tags, body: RuleInput, response: { 201: AlertRule } } },
    async ({ principal, body }, reply) =>
      reply.code(201).send(await withWarnings(principal, await rules.add(principal, body))),
  );
  app.put(
    `${path}/:id`,
    {
      config,
      schema: { summary: 'Replace a rule', tags, params, body: RuleInput, response: { 200: AlertRule } },
    },
    async ({ principal, params, body }) =>
      withWarnings(principal, await rules.replace(principal, params.id, body)),
  );
  app.delete(
    `${path}/:id`,
    { config, schema: { summary: 'Delete a rule, and close its alerts', tags, params } },
    async (request, reply) => {
      await rules.remove(request.principal, request.params.id);
      return reply.code(204).send();
    },
  );
}

export function addAlertRoutes(app: App, alerts: Alerts): void {
  app.get(
    '/api/fleet/alerts',
    { schema: { summary: 'List alerts', tags, querystring: AlertQuery, response: { 200: AlertPage } } },
    ({ principal, query }) => alerts.list(principal, query),
  );
  app.post(
    '/api/fleet/alerts/acknowledge',
    {
      config,
      schema: { summary: 'Acknowledge alerts', tags, body: AlertAcknowledgement, response: listOf(Alert) },
    },
    async ({ principal, body }) => ({ items: await alerts.acknowledge(principal, body) }),
  );
}

export function addSnoozeRoutes(app: App, snoozes: Snoozes): void {
  const path = '/api/fleet/snoozes';
  app.get(
    path,
    { schema: { summary: 'List running snoozes', tags, response: listOf(Snooze) } },
    async ({ principal }) => ({
      items: await snoozes.list(principal),
    }),
  );
  app.post(
    path,
    {
      config,
      schema: {
        summary: 'Hold back messages and actions for a time',
        tags,
        body: SnoozeInput,
        response: { 201: Snooze },
      },
    },
    async ({ principal, body }, reply) => reply.code(201).send(await snoozes.add(principal, body)),
  );
  app.delete(
    `${path}/:id`,
    { config, schema: { summary: 'End a snooze', tags, params } },
    async (request, reply) => {
      await snoozes.end(request.principal, request.params.id);
      return reply.code(204).send();
    },
  );
}
