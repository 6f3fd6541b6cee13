import { setTimeout as sleep } from 'node:timers/promises';
import type { Lifecycle } from '../../base/lifecycle.ts';
import { serialOf } from '../../base/pool.ts';
import { seesFleet } from '../../core/events/views.ts';
import type { Fleet } from '../../core/fleet/fleet.ts';
import type { Principal } from '../../core/identity/principal.ts';
import type { Store } from '../../storage/contract/store.ts';
import { Census } from './census.ts';
import type { RateMeter } from './rate.ts';
import type { Overview } from './schemas.ts';

/** A request waits no longer for a count that has come this far. */
export const PATIENCE = { ms: 1000, things: 5000 };
const POLL_MS = 50;
/** A slow count is used for this many times as long as it took. */
const REUSE_FACTOR = 5;
const ABANDONED_MS = 60_000;
const FORGOTTEN_MS = 30 * 60_000;

interface Parts {
  readonly data: Store;
  readonly fleet: Fleet;
  readonly rate: RateMeter;
  readonly lifecycle: Lifecycle;
}

/** A count that is under way, or has ended. */
class Count {
  readonly census: Census;
  readonly ended: Promise<void>;
  readonly stopping = new AbortController();
  readonly startedAt = performance.now();
  tookMs: number | undefined;

  constructor(census: Census) {
    this.census = census;
    this.ended = this.census.run(this.stopping.signal).then(() => {
      this.tookMs = performance.now() - this.startedAt;
    });
  }

  get isSlow(): boolean {
    return (
      (this.tookMs ?? performance.now() - this.startedAt) > PATIENCE.ms &&
      this.census.total >= PATIENCE.things
    );
  }
}

interface Slow {
  readonly count: Count;
  readonly previous: Census | undefined;
  askedAt: number;
}

/** Counts the fleet for each request. Where that is slow it goes on in the background, and is used again. */
export class Overviews {
  readonly #parts: Parts;
  readonly #slow = new Map<string, Slow>();

  constructor(parts: Parts) {
    this.#parts = parts;
    parts.lifecycle.every(ABANDONED_MS / 4, () => this.#tidy());
    parts.lifecycle.add({
      stop: () => {
        for (const { count } of this.#slow.values()) count.stopping.abort();
      },
    });
  }

  async of(principal: Principal, site: string | undefined, gone: AbortSignal): Promise<Overview> {
    const { data, rate } = this.#parts;
    const key = `${serialOf(principal)}/${site ?? ''}`;
    const { count, previous } =
      this.#reuse(key) ?? (await this.#start(key, new Census(this.#parts, principal, site), gone));
    const isRunning = count.tookMs === undefined;
    const census = isRunning ? (previous ?? count.census) : count.census;
    const seesRate = seesFleet(principal) && !site;
    return {
      attention: await data.read((reader) => census.attention(reader)),
      total: census.total,
      counts: census.counts,
      openEvents: census.openEvents,
      firingAlerts: census.firingAlerts,
      readingsPerSecond: seesRate ? rate.current : null,
      rate: seesRate ? rate.samples : [],
      ...(isRunning && !previous && { partial: true }),
      ...(count.isSlow && { countedAt: census.startedAt }),
    };
  }

  #reuse(key: string): Slow | undefined {
    const slow = this.#slow.get(key);
    if (!slow) return undefined;
    slow.askedAt = performance.now();
    const { tookMs = Number.POSITIVE_INFINITY, startedAt } = slow.count;
    return slow.askedAt - startedAt < tookMs * REUSE_FACTOR ? slow : undefined;
  }

  async #start(key: string, census: Census, gone: AbortSignal): Promise<Slow> {
    const count = new Count(census);
    const started = { count, previous: this.#slow.get(key)?.count.census, askedAt: performance.now() };
    while (count.tookMs === undefined && !count.isSlow) {
      if (gone.aborted) count.stopping.abort(gone.reason);
      await Promise.race([count.ended, sleep(POLL_MS)]);
    }
    if (!count.isSlow) {
      if (started.previous) this.#slow.delete(key);
      return started;
    }
    count.ended.catch((error) => {
      if (this.#slow.get(key) === started) this.#slow.delete(key);
      if (!count.stopping.signal.aborted) this.#parts.lifecycle.onError(error);
    });
    // Another request may have started one meanwhile.
    const other = this.#reuse(key);
    if (other) count.stopping.abort();
    else this.#slow.set(key, started);
    return other ?? started;
  }

  #tidy(): void {
    for (const [key, { count, askedAt }] of this.#slow) {
      if (performance.now() - askedAt < (count.tookMs === undefined ? ABANDONED_MS : FORGOTTEN_MS)) continue;
      count.stopping.abort();
      this.#slow.delete(key);
    }
  }
}
