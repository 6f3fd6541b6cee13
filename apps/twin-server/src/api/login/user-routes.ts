import { Type } from 'typebox';
import type { App } from '../../base/http/app.ts';
import { NewUser, User, UserChange, UserList } from '../../core/identity/schemas.ts';
import { describeUser, type Users } from '../../core/identity/users.ts';

const tags = ['Users'];
const config = { role: 'admin' } as const;
const params = Type.Object({ name: Type.String() });

export function addUserRoutes(app: App, users: Users): void {
  app.get(
    '/api/fleet/users',
    { config, schema: { tags, summary: 'List users', response: { 200: UserList } } },
    () => ({
      items: users.list().map(describeUser),
    }),
  );

  app.post(
    '/api/fleet/users',
    {
      config,
      schema: {
        tags,
        summary: 'Add a user',
        description: 'Without a role, the user is an operator whom only policies that name them let in.',
        body: NewUser,
        response: { 201: User },
      },
    },
    async ({ principal, body }, reply) =>
      reply.code(201).send(describeUser(await users.create(principal.subject, body))),
  );

  app.patch(
    '/api/fleet/users/:name',
    {
      config,
      schema: {
        tags,
        summary: "Change a user's role or password",
        params,
        body: UserChange,
        response: { 200: User },
      },
    },
    async (request) =>
      describeUser(await users.change(request.principal.subject, request.params.name, request.body)),
  );

  app.delete(
    '/api/fleet/users/:name',
    { config, schema: { tags, summary: 'Remove a user, with their logins and tokens', params } },
    async (request, reply) => {
      await users.remove(request.principal.subject, request.params.name);
      return reply.code(204).send();
    },
  );
}
