import { Type } from 'typebox';
import type { Json } from '../../base/json/json.ts';
import { ThingParams as params } from '../../core/devices/schemas.ts';
import type { Needs } from '../feature.ts';
import { checkOtherPolicy, checkPolicy, listLockouts } from './control.ts';
import { recoverControl } from './recover.ts';
import { LockoutList, PolicyCheck } from './schemas.ts';

const THING = '/api/fleet/things/:thingId';
const tags = ['policies'];
const config = { role: 'admin' } as const;

/** A policy can shut out every admin. This warns of it, and gives them an audited way back. */
export function install(needs: Needs<'app' | 'data' | 'users'>): void {
  const { app, data } = needs;

  app.post(
    `${THING}/policy-check`,
    {
      schema: {
        summary: "Tell whom a new version of a thing's policy would lock out",
        tags,
        params,
        body: Type.Record(Type.String(), Type.Unknown()),
        response: { 200: PolicyCheck },
      },
    },
    ({ principal, params, body }) => checkPolicy(needs, principal, params.thingId, body as Json),
  );

  app.get(
    `${THING}/policy-check`,
    {
      schema: {
        summary: 'Tell whom it would lock out to point a thing to another policy',
        tags,
        params,
        querystring: Type.Object({ policyId: Type.String({ maxLength: 256 }) }),
        response: { 200: PolicyCheck },
      },
    },
    ({ principal, params, query }) => checkOtherPolicy(needs, principal, params.thingId, query.policyId),
  );

  app.get(
    '/api/fleet/lockouts',
    {
      config,
      schema: {
        summary: 'List the things that admins are locked out of',
        tags,
        response: { 200: LockoutList },
      },
    },
    () => listLockouts(needs),
  );

  app.post(
    `${THING}/recover`,
    { config, schema: { summary: "Give admins every right under a thing's policy", tags, params } },
    async ({ principal, params }, reply) => {
      await data.transact((transaction) => recoverControl(transaction, principal, params.thingId));
      return reply.code(204).send();
    },
  );
}
