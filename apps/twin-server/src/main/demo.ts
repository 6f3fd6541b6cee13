import { DemoFleet } from '../tools/simulate/demo.ts';
import { addDemoRoutes } from '../tools/simulate/routes.ts';
import type { Access } from './access.ts';
import type { Core } from './core.ts';
import type { Devices } from './devices.ts';

const RECONCILE_MS = 1000;

export function addDemo(parts: Core & Access & Devices): void {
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
