import { addPolicyRoutes } from '../api/ditto/http/policy-routes.ts';
import { addThingRoutes } from '../api/ditto/http/thing-routes.ts';
import { Expiries } from '../core/policies/expiry.ts';
import { Policies } from '../core/policies/policies.ts';
import { Guard } from '../core/twins/guard.ts';
import { Things } from '../core/twins/things.ts';
import { addVendorRoutes } from '../features/vendors/routes.ts';
import type { Access } from './access.ts';
import type { Core } from './core.ts';

export interface Twins {
  readonly things: Things;
  readonly policies: Policies;
  readonly guard: Guard;
  /** For streams: calls `listener` when a subject's time-limited access ends. Returns the way to stop. */
  onAccessExpired(listener: (subject: string) => void): () => void;
}

/** Things, the policies that guard them, and Ditto's routes to both. */
export function addTwins(parts: Core & Access): Twins {
  const { app, data, users } = parts;
  const things = new Things(data);
  const policies = new Policies(data);
  const guard = new Guard(data);
  const expiries = new Expiries(parts);

  addThingRoutes(app, things);
  addPolicyRoutes(app, data, policies);
  addVendorRoutes(app, data, users);
  return { things, policies, guard, onAccessExpired: (listener) => expiries.onEnd(listener) };
}
