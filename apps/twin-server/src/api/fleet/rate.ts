import { clock } from '../../base/time/clock.ts';
import type { ChangeFeed } from '../../core/changes/feed.ts';
import type { ChangeKind } from '../../core/changes/kind.ts';
import { type ThingChange, type ThingRecord, things } from '../../core/twins/record.ts';
import type { Channel, Cluster } from '../../storage/contract/cluster.ts';

export const RATE_PERIOD_MS = 2000;
const SAMPLES_KEPT = (5 * 60_000) / RATE_PERIOD_MS;
const SAMPLES_AVERAGED = 3;

const deviceReadings: ChangeKind<true, ThingRecord, ThingChange> = {
  collection: things,
  describe: ({ change }) => change.op === 'reading' || undefined,
};
const tallies: Channel<number> = { name: 'reading-tallies' };

/** Readings a second on all servers, over the last five minutes. Each server counts its own and tells the others. */
export class RateMeter {
  readonly samples: [at: number, perSecond: number][] = [];
  readonly #cluster: Cluster;
  #own = 0;
  #all = 0;
  #since = performance.now();

  constructor(changes: ChangeFeed, cluster: Cluster) {
    this.#cluster = cluster;
    changes.follow(deviceReadings, 'owned', () => this.#own++);
    cluster.subscribe(tallies, (count) => {
      this.#all += count;
    });
  }

  sample(): void {
    if (this.#own > 0) this.#cluster.publish(tallies, this.#own);
    const now = performance.now();
    this.samples.push([clock.now(), round((this.#all * 1000) / (now - this.#since))]);
    if (this.samples.length > SAMPLES_KEPT) this.samples.shift();
    [this.#own, this.#all, this.#since] = [0, 0, now];
  }

  get current(): number {
    const latest = this.samples.slice(-SAMPLES_AVERAGED);
    return round(latest.reduce((sum, [, rate]) => sum + rate / latest.length, 0));
  }
}

function round(rate: number): number {
  return Math.round(rate * 10) / 10;
}
