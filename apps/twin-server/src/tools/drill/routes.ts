import { ApiError } from '../../base/errors.ts';
import type { Needs } from '../../features/feature.ts';
import type { DrillParts } from './drill.ts';
import { DrillReport } from './schemas.ts';

export function install(parts: DrillParts & Needs<'app' | 'lifecycle'>): void {
  const stopping = new AbortController();
  let running: Promise<DrillReport> | undefined;
  parts.lifecycle.add({
    async stop() {
      stopping.abort();
      await running?.catch(() => {});
    },
  });

  parts.app.post(
    '/api/fleet/drill',
    {
      config: { role: 'operator' },
      schema: {
        tags: ['Link'],
        summary: 'Attack a throwaway device, and report how each attack was refused',
        response: { 200: DrillReport },
      },
    },
    ({ principal }) => {
      if (running)
        throw new ApiError(409, 'drill:running', 'A drill is under way. Try again in a few seconds.');
      running = import('./drill.ts')
        .then(({ runDrill }) => runDrill(parts, principal, stopping.signal))
        .finally(() => {
          running = undefined;
        });
      return running;
    },
  );
}
