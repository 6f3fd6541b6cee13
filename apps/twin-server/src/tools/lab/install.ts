import type { Needs } from '../../features/feature.ts';
import { addLabRoutes } from './routes.ts';
import { Runner } from './runner.ts';

export function install({ app, data, lifecycle }: Needs<'app' | 'data' | 'lifecycle'>): void {
  const runner = lifecycle.add(new Runner(data, lifecycle.onError));
  lifecycle.every(1000, () => runner.tick());
  addLabRoutes(app, runner);
}
