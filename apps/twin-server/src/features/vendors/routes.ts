import { Type } from 'typebox';
import { ApiError } from '../../base/errors.ts';
import { principalOf } from '../../core/identity/users.ts';
import { Guard } from '../../core/twins/guard.ts';
import type { Needs } from '../feature.ts';
import { grantAccess, listGrants, requireVisible, withdrawAccess } from './grants.ts';
import { reportAccess } from './report.ts';
import { AccessReport, VendorGrant, VendorList, VendorRequest } from './schemas.ts';

const THING = '/api/fleet/things/:thingId';
const tags = ['policies'];
const params = Type.Object({ thingId: Type.String() });

export function install({ app, data, users }: Needs<'app' | 'data' | 'users'>): void {
  app.get(
    `${THING}/vendors`,
    {
      schema: { summary: "List a thing's time-limited grants", tags, params, response: { 200: VendorList } },
    },
    ({ principal, params }) =>
      data.read((reader) => ({ items: listGrants(reader, principal, params.thingId) })),
  );

  app.post(
    `${THING}/vendors`,
    {
      config: { role: 'operator' },
      schema: {
        summary: 'Open features to a user until a time',
        tags,
        params,
        body: VendorRequest,
        response: { 201: VendorGrant },
      },
    },
    async ({ principal, params: { thingId }, body }, reply) => {
      const grant = await data.transact((transaction) => {
        requireVisible(transaction, principal, thingId);
        return grantAccess(transaction, principal, thingId, principalOf(users.get(body.user)), body);
      });
      return reply.code(201).send(grant);
    },
  );

  app.delete(
    `${THING}/vendors/:user`,
    {
      schema: {
        summary: 'End a grant early',
        tags,
        params: Type.Object({ ...params.properties, user: Type.String() }),
      },
    },
    async ({ principal, params: { thingId, user } }, reply) => {
      await data.transact((transaction) => withdrawAccess(transaction, principal, thingId, user));
      return reply.code(204).send();
    },
  );

  const querystring = Type.Object({ user: Type.Optional(Type.String({ maxLength: 256 })) });
  app.get(
    `${THING}/access`,
    {
      schema: {
        summary: 'Show what a user can see and do on a thing',
        tags,
        params,
        querystring,
        response: { 200: AccessReport },
      },
    },
    ({ principal, params: { thingId }, query: { user = principal.name } }) =>
      data.read((reader) => {
        const record = requireVisible(reader, principal, thingId);
        if (user === principal.name) return reportAccess(reader, principal, principal, record);
        if (!new Guard(reader).can(principal, record, 'READ', 'policy:/')) {
          throw new ApiError(
            403,
            'vendor:report.notallowed',
            "Asking about another user takes READ on all of the thing's policy.",
          );
        }
        return reportAccess(reader, principal, principalOf(users.get(user)), record);
      }),
  );
}
