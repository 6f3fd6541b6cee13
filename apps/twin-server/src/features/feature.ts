import type { Command } from 'commander';
import type { App } from '../base/http/app.ts';
import type { Core } from '../core/core.ts';
import type { Link } from '../link/link.ts';
import type { Foundation } from '../storage/foundation.ts';

/** All that the lower layers offer. No feature takes the whole of it. */
export type Services = Foundation & Core & Link & { readonly app: App };

/** A feature's `install` names what it may touch, as in `Needs<'app' | 'data'>`. */
export type Needs<Name extends keyof Services> = Pick<Services, Name>;

/** A line of main/features.ts. */
export interface Feature {
  /** Loaded only by a server, so that the other commands start quickly. */
  readonly server?: () => Promise<{ install(services: Services): unknown }>;
  /** Its commands, under their heading in `twinseal --help`. */
  readonly cli?: readonly [heading: string, ...add: ((program: Command) => void)[]];
}
