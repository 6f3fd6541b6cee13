import type { Needs } from '../../features/feature.ts';
import { DemoFleet, type DemoParts } from './demo.ts';
import { addDemoRoutes } from './routes.ts';

const RECONCILE_MS = 1000;

export function install(parts: DemoParts & Needs<'app' | 'lifecycle'>): void {
  const { app, lifecycle, settings, log } = parts;
  const demo = new DemoFleet(parts);
  addDemoRoutes(app, demo);
  lifecycle.add({
    async start() {
      if (settings.demo)
        await demo.create().catch((err) => log.warn({ err }, 'The demo fleet did not start'));
    },
    async stop() {
      await demo.stop();
    },
  });
  lifecycle.every(RECONCILE_MS, () => demo.reconcile());
}
