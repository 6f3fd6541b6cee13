import type { Needs } from '../../features/feature.ts';
import { addCommandRoutes } from './command-routes.ts';
import { addLinkRoutes } from './routes.ts';

export function install(needs: Needs<'app' | 'data' | 'transport' | 'sealed' | 'tap' | 'commands'>): void {
  addLinkRoutes(needs);
  addCommandRoutes(needs, needs.commands);
}
