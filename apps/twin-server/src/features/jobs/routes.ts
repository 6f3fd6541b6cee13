import { Type } from 'typebox';
import type { App } from '../../base/http/app.ts';
import { actOnMany, type BulkParts } from './bulk.ts';
import type { Rollouts } from './rollouts.ts';
import { BulkRequest, NewRollout } from './schemas.ts';

const tags = ['Fleet'];
const config = { role: 'operator' } as const;
const params = Type.Object({ id: Type.String() });

export function addActionRoutes(app: App, parts: BulkParts, rollouts: Rollouts): void {
  app.post(
    '/api/fleet/bulk',
    { config, schema: { summary: 'Command, set, rotate or revoke many devices', tags, body: BulkRequest } },
    ({ principal, body }) => actOnMany(parts, principal, body),
  );

  app.post(
    '/api/fleet/rollouts',
    { config, schema: { summary: 'Rotate keys across the fleet, in stages', tags, body: NewRollout } },
    async ({ principal, body }, reply) => reply.code(201).send(await rollouts.start(principal, body)),
  );

  app.get('/api/fleet/rollouts', { schema: { summary: 'List rollouts', tags } }, ({ principal }) => ({
    items: rollouts.list(principal),
  }));

  app.get(
    '/api/fleet/rollouts/:id',
    { schema: { summary: "A rollout's progress", tags, params } },
    (request) => rollouts.get(request.principal, request.params.id),
  );

  const summaries = {
    continue: 'Go on with a halted rollout',
    cancel: 'Start no further stage of a rollout',
  };
  for (const action of ['continue', 'cancel'] as const) {
    app.post(
      `/api/fleet/rollouts/:id/${action}`,
      { config, schema: { summary: summaries[action], tags, params } },
      (request) => rollouts.steer(request.principal, request.params.id, action),
    );
  }
}
