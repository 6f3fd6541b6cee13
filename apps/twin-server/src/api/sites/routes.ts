import { Type } from 'typebox';
import { ApiError } from '../../base/errors.ts';
import { ThingParams } from '../../core/devices/schemas.ts';
import type { Principal } from '../../core/identity/principal.ts';
import { principalOf } from '../../core/identity/users.ts';
import { parseSubjectId } from '../../core/policies/subjects.ts';
import { place } from '../../core/sites/placement.ts';
import { Membership, NewSite, Placement, Site, SiteChange, SiteList } from '../../core/sites/schemas.ts';
import { Sites, siteForgetter } from '../../core/sites/sites.ts';
import type { Needs } from '../../features/feature.ts';

const SITES = '/api/fleet/sites';
const tags = ['Sites'];
const config = { role: 'admin' } as const;
const params = Type.Object({ id: Type.String() });
const ofMember = Type.Object({
  ...params.properties,
  user: Type.String({
    maxLength: 100,
    description: "A user's name, or a policy subject such as that of a company's group.",
  }),
});
const response = { 200: Site };

export function install({ app, data, users }: Needs<'app' | 'data' | 'users'>): void {
  const sites = new Sites(data);
  users.onRemoval(siteForgetter);

  function subjectOf(admin: Principal, user: string): string {
    const name = user.replace(/^local:/, '');
    if (!name.includes(':')) return principalOf(users.get(name)).subject;
    if (user.startsWith('device:'))
      throw new ApiError(400, 'sites:member.invalid', 'A device cannot be a member.');
    return parseSubjectId(user, admin);
  }

  app.get(
    SITES,
    { schema: { summary: 'List sites', tags, response: { 200: SiteList } } },
    async ({ principal }) => ({
      items: await sites.list(principal),
    }),
  );

  app.post(
    SITES,
    { config, schema: { summary: 'Add a site', tags, body: NewSite, response: { 201: Site } } },
    async ({ principal, body }, reply) => reply.code(201).send(await sites.create(principal, body)),
  );

  app.get(
    `${SITES}/:id`,
    { schema: { summary: 'One site', tags, params, response } },
    ({ principal, params }) => sites.get(principal, params.id),
  );

  app.patch(
    `${SITES}/:id`,
    {
      config,
      schema: {
        summary: 'Change a site, or move it with all below it',
        tags,
        params,
        body: SiteChange,
        response,
      },
    },
    ({ principal, params, body }) => sites.change(principal, params.id, body),
  );

  app.delete(
    `${SITES}/:id`,
    { config, schema: { summary: 'Delete an empty site', tags, params } },
    async ({ principal, params }, reply) => {
      await sites.remove(principal, params.id);
      return reply.code(204).send();
    },
  );

  app.put(
    `${SITES}/:id/members/:user`,
    {
      config,
      schema: {
        summary: 'Let a user in at a site and all below it',
        tags,
        params: ofMember,
        body: Membership,
        response,
      },
    },
    ({ principal, params: { id, user }, body }) =>
      sites.setMember(principal, id, subjectOf(principal, user), body.role),
  );

  app.delete(
    `${SITES}/:id/members/:user`,
    { config, schema: { summary: 'End a membership', tags, params: ofMember, response } },
    ({ principal, params: { id, user } }) =>
      sites.setMember(principal, id, user.includes(':') ? user : `local:${user}`),
  );

  app.put(
    '/api/fleet/devices/:thingId/site',
    {
      config: { role: 'operator' },
      schema: { summary: 'Move a thing to a site', tags, params: ThingParams, body: Placement },
    },
    async ({ principal, params, body }, reply) => {
      await data.transact((transaction) => place(transaction, principal, params.thingId, body.siteId));
      return reply.code(204).send();
    },
  );
}
