import type { Restart } from '@twinseal/envelope';
import { type Index, type LargeCollection, records } from '../../storage/contract/collection.ts';
import { timeTerm } from '../../storage/contract/scan.ts';
import { durableKind } from '../changes/kind.ts';

const RESTARTS_KEPT = 20;

export interface StoredRestart extends Restart {
  readonly boot: string;
  /** When the server heard of it. */
  readonly at: number;
  /** The version that crashed, which after a rollback is not the one that runs. */
  readonly crashedVersion: string | null;
}

export interface Restarts {
  /** Newest first. Crashes are the last to make room. */
  readonly items: readonly StoredRestart[];
}

export const byLatestCrash: Index<Restarts> = {
  name: 'latest-crash-first',
  terms({ items }) {
    const latest = items.find(({ crash }) => crash);
    return latest ? [timeTerm(Number.MAX_SAFE_INTEGER - latest.at)] : [];
  },
};

/** By thing id. A change is one more restart, or null to remove them all. */
export const restarts: LargeCollection<Restarts, StoredRestart | null> = {
  name: 'restarts',
  large: true,
  indexes: [byLatestCrash],
  apply(current, change) {
    if (change === null) return undefined;
    const earlier = current?.items ?? [];
    const spare =
      earlier.length < RESTARTS_KEPT
        ? undefined
        : (earlier.findLast(({ crash }) => !crash) ?? earlier.at(-1));
    return { items: [change, ...earlier.filter((restart) => restart !== spare)] };
  },
};

/** The versions of published builds. An image that crashes before it connects is known by its build alone. */
export const buildVersions = records<string>('build-versions');

export const crashes = durableKind(restarts, ({ key, change }) =>
  change?.crash ? { thingId: key, version: change.crashedVersion } : undefined,
);
