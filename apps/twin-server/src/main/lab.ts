import { addLabRoutes } from '../tools/lab/routes.ts';
import { Runner } from '../tools/lab/runner.ts';
import type { Access } from './access.ts';
import type { Core } from './core.ts';

export function addLab({ app, data, lifecycle }: Core & Access): void {
  const runner = lifecycle.add(new Runner(data, lifecycle.onError));
  lifecycle.every(1000, () => runner.tick());
  addLabRoutes(app, runner);
}
