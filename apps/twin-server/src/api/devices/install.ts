import type { Needs } from '../../features/feature.ts';
import { addMasterKeyRoutes } from './master-key-routes.ts';
import { addKeyRoutes, addRegistrationRoutes } from './routes.ts';

export function install({
  app,
  secrets,
  enrolment,
  brokerAddress,
  deviceKeys,
}: Needs<'app' | 'secrets' | 'enrolment' | 'brokerAddress' | 'deviceKeys'>): void {
  addMasterKeyRoutes(app, secrets);
  addRegistrationRoutes(app, { enrolment, brokerAddress });
  addKeyRoutes(app, deviceKeys);
}
