import { Type } from 'typebox';
import type { App } from '../../base/http/app.ts';
import type { Rollouts } from './rollouts.ts';
import { NewRollout, Rollout, RolloutList } from './schemas.ts';

const ROLLOUTS = '/api/fleet/rollouts';
const tags = ['Jobs'];
const config = { role: 'operator' } as const;
const params = Type.Object({ id: Type.String() });
const response = { 200: Rollout };

export function addRolloutRoutes(app: App, rollouts: Rollouts): void {
  app.post(
    ROLLOUTS,
    {
      config,
      schema: {
        summary: 'Rotate keys across the fleet, in stages',
        tags,
        body: NewRollout,
        response: { 201: Rollout },
      },
    },
    async ({ principal, body }, reply) => reply.code(201).send(await rollouts.start(principal, body)),
  );

  app.get(
    ROLLOUTS,
    { schema: { summary: 'List rollouts', tags, response: { 200: RolloutList } } },
    async ({ principal }) => ({
      items: await rollouts.list(principal),
    }),
  );

  app.get(
    `${ROLLOUTS}/:id`,
    { schema: { summary: "A rollout's progress", tags, params, response } },
    (request) => rollouts.get(request.principal, request.params.id),
  );

  const summaries = {
    continue: 'Go on with a halted rollout',
    cancel: 'Start no further stage of a rollout',
  };
  for (const action of ['continue', 'cancel'] as const) {
    app.post(
      `${ROLLOUTS}/:id/${action}`,
      { config, schema: { summary: summaries[action], tags, params, response } },
      (request) => rollouts.steer(request.principal, request.params.id, action),
    );
  }
}
