import type { Command } from 'commander';
import type { App } from '../base/http/app.ts';
import type { Core } from '../core/core.ts';
import type { Link } from '../link/link.ts';
import type { Outbound } from '../outbound/outbound.ts';
import type { Collection } from '../storage/contract/collection.ts';
import type { Foundation } from '../storage/foundation.ts';

/** All that the lower layers offer. No feature takes the whole of it. */
export type Services = Foundation & Core & Link & Outbound & { readonly app: App };

/** A feature's `install` names what it may touch, as in `Needs<'app' | 'data'>`. */
export type Needs<Name extends keyof Services> = Pick<Services, Name>;

/** What a feature's `install.ts` exports. */
export interface Installation {
  install(services: Services): unknown;
  /** Those of its collections that are large or have an `apply` of their own. */
  readonly collections?: readonly Collection<unknown, unknown>[];
}

/** A line of main/features.ts. */
export interface Feature {
  /** Loaded only by a server, so that the other commands start quickly. */
  readonly server?: () => Promise<Installation>;
  /** Its commands, under their heading in `twinseal --help`. */
  readonly cli?: readonly [heading: string, ...add: ((program: Command) => void)[]];
}
