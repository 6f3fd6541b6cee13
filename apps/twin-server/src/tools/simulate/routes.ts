import { ApiError } from '../../base/errors.ts';
import type { App } from '../../base/http/app.ts';
import type { Principal } from '../../core/identity/principal.ts';
import type { DemoFleet } from './demo.ts';
import { DemoStatus } from './schemas.ts';

const PATH = '/api/fleet/demo';
const config = { role: 'operator' } as const;

function described(summary: string) {
  return { summary, tags: ['Devices'], response: { 200: DemoStatus } };
}

/** The demo is everyone's, so it is not for a user who sees only their own things. */
function fleetOperator({ subject, subjects, role }: Principal): string {
  if (subjects.includes(`role:${role}`)) return subject;
  throw new ApiError(
    403,
    'access:role.insufficient',
    'The demo fleet is for admins and operators of the whole fleet.',
  );
}

export function addDemoRoutes(app: App, demo: DemoFleet): void {
  app.get(PATH, { schema: described('Whether the simulated demo fleet is there') }, () => demo.status());
  app.post(PATH, { config, schema: described('Start the demo fleet') }, ({ principal }) =>
    demo.create(fleetOperator(principal)),
  );
  app.delete(
    PATH,
    { config, schema: described('Stop the demo fleet and delete its things') },
    ({ principal }) => demo.remove(fleetOperator(principal)),
  );
}
