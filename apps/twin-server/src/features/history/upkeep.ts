import { hourPhases } from '../../base/time/calendar.ts';
import { clock } from '../../base/time/clock.ts';
import { policies } from '../../core/policies/record.ts';
import { siteRecords } from '../../core/sites/record.ts';
import { things } from '../../core/twins/record.ts';
import { placeholders } from '../../storage/contract/database.ts';
import { partitionOfKey } from '../../storage/contract/partitions.ts';
import type { Needs } from '../feature.ts';
import { DAY_MS, type Horizons, horizonsOf } from './keeping.ts';
import { pruneHistory, pruneLogs, pruneSummaries, pruneTrails } from './retention.ts';
import { settle } from './settle.ts';
import { summariseOldPoints } from './summarise.ts';

const HOUR_MS = 3_600_000;
const KEYS_PER_PAGE = 128;

// Settling rewrites the last chunk of each series, so a thing waits until one of these holds.
/** Its charts would slow down. */
const BUSY_BYTES = 12 * 1024;
const BUSY_ROWS = 12;
const LONGEST_WAIT_MS = HOUR_MS;
/** No more seems to be coming. */
const QUIET_MS = 10 * 60_000;

/** One thing's rows in `trails`: those that are not settled, and when the oldest of all ended. */
interface Backlog {
  key: string;
  unsettled: number;
  bytes: number;
  first_at: number;
  last_at: number;
  oldest: number;
}

export type UpkeepNeeds = Needs<'settings' | 'log' | 'cluster' | 'data' | 'vault' | 'retention'>;

/** Settles and prunes the past of this server's partitions. Each round pauses after every page of keys. */
export class HistoryUpkeep {
  readonly #needs: UpkeepNeeds;
  #isFirstRound = true;

  constructor(needs: UpkeepNeeds) {
    this.#needs = needs;
  }

  /** Moves points from the things' trails to history, and removes their old revisions. */
  async *settleRound(): AsyncGenerator<void> {
    const { data, settings, retention, log } = this.#needs;
    const before = retention.horizon(settings.revisionHours * HOUR_MS);
    const maxSeries = settings.historySeries;
    const onExcess = (thingId: string): void =>
      log.warn({ thingId }, `History keeps ${maxSeries} series of a thing; see TWINSEAL_HISTORY_SERIES.`);
    const phases = this.#phases();
    let removed = 0;
    for await (const thingIds of this.#trailKeys(things.name)) {
      const backlogs = await this.#backlogsOf(thingIds);
      const keysOf = (test: (backlog: Backlog) => boolean): string[] =>
        backlogs.filter(test).map(({ key }) => key);
      await settle(
        data.database,
        keysOf((backlog) => this.#isDue(backlog)),
        { maxSeries, phases, onExcess },
      );
      removed += await pruneTrails(
        data.database,
        things.name,
        keysOf(({ oldest }) => oldest < before),
        before,
      );
      yield;
    }
    this.#isFirstRound = false;
    retention.removed('stretches of revisions of things', removed, before);
  }

  /** Removes old points and summaries, old revisions of policies, and old entries of logs. */
  async *expireRound(): AsyncGenerator<void> {
    const { data, vault, settings, retention, cluster } = this.#needs;
    const revisions = retention.horizon(settings.revisionHours * HOUR_MS);
    const logs = retention.horizon(settings.auditDays * DAY_MS);
    for (const { database } of cluster.leads ? [data, vault] : [])
      retention.removed('stretches of logs', await pruneLogs(database, logs), logs);
    yield* this.#expireHistory();
    let stretches = 0;
    for await (const policyIds of this.#trailKeys(policies.name)) {
      stretches += await pruneTrails(data.database, policies.name, policyIds, revisions);
      yield;
    }
    retention.removed('stretches of revisions of policies', stretches, revisions);
  }

  /** No point goes before it has a summary. */
  async *#expireHistory(): AsyncGenerator<void> {
    const { data, retention } = this.#needs;
    const phases = this.#phases();
    const removed = { points: 0, summaries: 0 };
    const latest = { points: 0, summaries: 0 };
    for await (const page of this.#ownKeys('SELECT thing AS key FROM history_marks WHERE thing > ?')) {
      const unsummarised = yield* summariseOldPoints(data.database, page, phases);
      for (const { horizons, thingIds } of await this.#byHorizons(
        page.filter((id) => !unsummarised.has(id)),
      )) {
        removed.points += await pruneHistory(data.database, thingIds, horizons.points);
        removed.summaries += await pruneSummaries(data.database, thingIds, horizons.summaries);
        latest.points = Math.max(latest.points, horizons.points);
        latest.summaries = Math.max(latest.summaries, horizons.summaries);
      }
      yield;
    }
    retention.removed('history points', removed.points, latest.points);
    retention.removed('weeks of hourly summaries', removed.summaries, latest.summaries);
  }

  #byHorizons(thingIds: string[]): Promise<{ horizons: Horizons; thingIds: string[] }[]> {
    return this.#needs.data.read((reader) => {
      const groups = new Map<string, { horizons: Horizons; thingIds: string[] }>();
      for (const thingId of thingIds) {
        const horizons = horizonsOf(this.#needs, reader, thingId);
        const key = `${horizons.days}/${horizons.summaryDays}`;
        const group = groups.get(key) ?? { horizons, thingIds: [] };
        groups.set(key, group);
        group.thingIds.push(thingId);
      }
      return [...groups.values()];
    });
  }

  /** So that the days of every site, in a zone such as India's too, consist of whole summaries. */
  #phases(): number[] {
    const zones = new Set([...this.#needs.data.all(siteRecords).values()].map(({ timeZone }) => timeZone));
    const year = new Date(clock.now()).getUTCFullYear();
    return [...new Set([0, ...[...zones].flatMap((zone) => hourPhases(zone, year))])].sort((a, b) => a - b);
  }

  #isDue({ unsettled, bytes, first_at, last_at }: Backlog): boolean {
    if (unsettled === 0) return false;
    if (this.#isFirstRound || unsettled >= BUSY_ROWS || bytes >= BUSY_BYTES) return true;
    return clock.since(first_at) >= LONGEST_WAIT_MS || clock.since(last_at) >= QUIET_MS;
  }

  async #backlogsOf(thingIds: string[]): Promise<Backlog[]> {
    if (thingIds.length === 0) return [];
    const unsettled = 'FILTER (WHERE trails.seq > coalesce(history_marks.seq, 0))';
    return this.#needs.data.database.query<Backlog>(
      `SELECT key, min(last_at) AS oldest, count(*) ${unsettled} AS unsettled, sum(length(body)) ${unsettled} AS bytes,
         min(first_at) ${unsettled} AS first_at, max(last_at) ${unsettled} AS last_at
       FROM trails LEFT JOIN history_marks ON thing = key
       WHERE collection = ? AND key IN ${placeholders(thingIds.length)} GROUP BY key`,
      [things.name, ...thingIds],
    );
  }

  #trailKeys(collection: string): AsyncGenerator<string[]> {
    return this.#ownKeys('SELECT DISTINCT key FROM trails WHERE collection = ? AND key > ?', collection);
  }

  /** Pages of the keys that `select` gives, whose last parameter is the key to go on behind. */
  async *#ownKeys(select: string, ...params: string[]): AsyncGenerator<string[]> {
    const { data, cluster } = this.#needs;
    for (let after: string | undefined = ''; after !== undefined; ) {
      const rows: { key: string }[] = await data.database.query(
        `${select} ORDER BY key LIMIT ${KEYS_PER_PAGE}`,
        [...params, after],
      );
      after = rows[KEYS_PER_PAGE - 1]?.key;
      yield rows.map(({ key }) => key).filter((key) => cluster.partitions.has(partitionOfKey(key)));
    }
  }
}
