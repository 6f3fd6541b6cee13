import { Type } from 'typebox';
import { ApiError } from '../../base/errors.ts';
import type { App } from '../../base/http/app.ts';
import { type Credential, describeToken } from '../../core/identity/credentials.ts';
import { hasRole, type Principal, requireRole } from '../../core/identity/principal.ts';
import { IssuedToken, NewToken, TokenList } from '../../core/identity/schemas.ts';
import type { AccessParts } from './visitor.ts';

const tags = ['Tokens'];

export function addTokenRoutes(app: App, { users, credentials }: AccessParts): void {
  const tokensFor = (principal: Principal): Credential[] =>
    credentials.list('token', hasRole(principal, 'admin') ? undefined : principal.name);

  app.get(
    '/api/fleet/tokens',
    {
      schema: {
        tags,
        summary: "List my API tokens, or for an admin everyone's",
        response: { 200: TokenList },
      },
    },
    ({ principal }) => ({ items: tokensFor(principal).map(describeToken) }),
  );

  app.post(
    '/api/fleet/tokens',
    { schema: { tags, summary: 'Make an API token', body: NewToken, response: { 201: IssuedToken } } },
    async ({ principal, visitor, body }, reply) => {
      // Otherwise a stolen token could outlive its own revocation or expiry.
      if (visitor.credential?.kind === 'token' && !hasRole(principal, 'admin')) {
        throw new ApiError(403, 'access:token.chained', 'A token cannot make tokens.', 'Use your password.');
      }
      const { user = principal.name } = body;
      if (user !== principal.name) requireRole(principal, 'admin');
      return reply.code(201).send(await credentials.issueToken(principal.subject, users.get(user), body));
    },
  );

  app.delete(
    '/api/fleet/tokens/:id',
    { schema: { tags, summary: 'Revoke an API token', params: Type.Object({ id: Type.String() }) } },
    async ({ principal, params }, reply) => {
      const token = tokensFor(principal).find(({ id }) => id === params.id);
      if (!token) throw new ApiError(404, 'access:token.notfound', 'You have no token with that id.');
      await credentials.end(principal.subject, token);
      return reply.code(204).send();
    },
  );
}
