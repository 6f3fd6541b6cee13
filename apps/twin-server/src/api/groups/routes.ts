import { Type } from 'typebox';
import { formerSubject } from '../../core/identity/removals.ts';
import type { Needs } from '../../features/feature.ts';
import { Groups } from '../../link/groups/groups.ts';
import { groupRecords } from '../../link/groups/record.ts';
import { Group, GroupList, NewGroup } from '../../link/groups/schemas.ts';

const PATH = '/api/fleet/groups';
const tags = ['Groups'];
const response = { 200: Group };
const ofGroup = { tags, params: Type.Object({ name: Type.String() }) };
const ofMember = { tags, params: Type.Object({ name: Type.String(), thingId: Type.String() }), response };

export function install(needs: Needs<'app' | 'settings' | 'vault' | 'secrets' | 'users'>): void {
  const { app, users } = needs;
  const groups = new Groups(needs);
  users.onRemoval({
    store: 'vault',
    forget: ({ name, subject, rewrite }) =>
      rewrite(groupRecords, (group) =>
        group.owner === subject ? { ...group, owner: formerSubject(name) } : undefined,
      ),
  });
  const querystring = Type.Object({ thingId: Type.Optional(Type.String({ maxLength: 256 })) });
  app.get(
    PATH,
    { schema: { tags, summary: 'List groups', querystring, response: { 200: GroupList } } },
    async ({ principal, query }) => ({ items: await groups.list(principal, query.thingId) }),
  );
  app.post(
    PATH,
    { schema: { tags, summary: 'Make a group', body: NewGroup, response: { 201: Group } } },
    async ({ principal, body }, reply) => reply.code(201).send(await groups.create(principal, body)),
  );
  app.get(
    `${PATH}/:name`,
    { schema: { ...ofGroup, summary: 'One group', response } },
    ({ principal, params }) => groups.get(principal, params.name),
  );
  app.delete(
    `${PATH}/:name`,
    { schema: { ...ofGroup, summary: 'Delete a group' } },
    async (request, reply) => {
      await groups.remove(request.principal, request.params.name);
      return reply.code(204).send();
    },
  );
  app.post(
    `${PATH}/:name/deal`,
    { schema: { ...ofGroup, summary: 'Deal a new seed', response } },
    ({ principal, params }) => groups.dealAgain(principal, params.name),
  );
  app.put(
    `${PATH}/:name/members/:thingId`,
    { schema: { ...ofMember, summary: 'Add a device, and deal a new seed' } },
    ({ principal, params }) => groups.join(principal, params.name, params.thingId),
  );
  app.delete(
    `${PATH}/:name/members/:thingId`,
    { schema: { ...ofMember, summary: 'Remove a device, and deal a new seed' } },
    ({ principal, params }) => groups.leave(principal, params.name, params.thingId),
  );
}
