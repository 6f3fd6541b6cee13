import type { Principal } from '../../core/identity/principal.ts';
import type { Kind } from './kinds.ts';

export const NURSERY = 'demo-nursery';
export const OFFICE = 'demo-office';

export interface DemoDevice {
  readonly thingId: string;
  readonly name: string;
  readonly kind: Kind;
  readonly siteId: string;
}

export const DEVICES: readonly DemoDevice[] = [
  { thingId: 'demo:greenhouse', name: 'Greenhouse', kind: 'climate', siteId: NURSERY },
  { thingId: 'demo:office', name: 'Office', kind: 'climate', siteId: OFFICE },
  { thingId: 'demo:workshop', name: 'Workshop', kind: 'climate', siteId: NURSERY },
  { thingId: 'demo:roof', name: 'Roof weather station', kind: 'weather', siteId: OFFICE },
  { thingId: 'demo:orchard', name: 'Orchard weather station', kind: 'weather', siteId: NURSERY },
  { thingId: 'demo:badge-1', name: 'Visitor badge 1', kind: 'badge', siteId: OFFICE },
  { thingId: 'demo:badge-2', name: 'Visitor badge 2', kind: 'badge', siteId: NURSERY },
  { thingId: 'demo:mains', name: 'Main meter', kind: 'meter', siteId: OFFICE },
];

export const typeIdOf = (kind: Kind): string => `demo-${kind}`;

/**
 * Owns the demo's things. No policy names it on any other, so it never takes over a user's thing of the same
 * id. No user can have its name.
 */
export const OWNER: Principal = {
  name: 'the demo',
  subject: 'twinseal:demo',
  role: 'admin',
  subjects: ['twinseal:demo'],
};
