import { randomBytes } from 'node:crypto';
import { ApiError } from '../../base/errors.ts';
import { clock } from '../../base/time/clock.ts';
import { record as audit } from '../../core/audit/audit.ts';
import { deviceRecords } from '../../core/devices/record.ts';
import { DRILL_NAMESPACE } from '../../core/events/drill.ts';
import { forgetEvents } from '../../core/events/record.ts';
import { seesFleet } from '../../core/events/views.ts';
import type { Principal } from '../../core/identity/principal.ts';
import type { Needs } from '../../features/feature.ts';
import type { Transaction } from '../../storage/contract/collection.ts';
import type { DrillParts } from './drill.ts';
import { type DrillRecord, drillRecords, LATEST, latestDrill } from './record.ts';
import type { Drill, DrillReport } from './schemas.ts';

const DRILLS_KEPT = 10;
/** A drill that has not been renewed for this long has lost its server. */
const LEASE_MS = 10_000;
const INTERRUPTED = 'The server stopped before the drill ended.';

export type DrillsParts = DrillParts & Needs<'vault' | 'deletion'>;

/** Runs one drill at a time among all servers, keeps the reports, and removes each drill's device. */
export class Drills {
  readonly #parts: DrillsParts;
  readonly #stopping = new AbortController();
  readonly #running = new Map<string, Promise<unknown>>();

  constructor(parts: DrillsParts) {
    this.#parts = parts;
  }

  /** Newest first. */
  list(principal: Principal): Drill[] {
    return this.#newestFirst()
      .filter(({ by }) => by === principal.name || seesFleet(principal))
      .map(({ aliveAt, ...drill }) => ({ ...drill, state: stateOf({ ...drill, aliveAt }) }));
  }

  run(principal: Principal): Promise<DrillReport> {
    const id = randomBytes(6).toString('hex');
    const running = this.#run(principal, id).finally(() => this.#running.delete(id));
    this.#running.set(id, running);
    return running;
  }

  /** Tells the other servers that this one's drill goes on. */
  async renew(): Promise<void> {
    for (const id of this.#running.keys()) {
      await this.#parts.data.transact((transaction) => {
        const drill = transaction.get(drillRecords, id);
        if (drill?.aliveAt) transaction.write(drillRecords, id, { ...drill, aliveAt: transaction.now });
      });
    }
  }

  /** Cleans up after the drills that no server runs any more. */
  async endAbandoned(leaseMs = LEASE_MS): Promise<void> {
    for (const drill of this.#newestFirst()) {
      if (drill.aliveAt === null || this.#running.has(drill.id) || clock.since(drill.aliveAt) < leaseMs)
        continue;
      await this.#end(drill, { failure: INTERRUPTED });
    }
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    await Promise.allSettled(this.#running.values());
  }

  async #run(principal: Principal, id: string): Promise<DrillReport> {
    const { signal } = this.#stopping;
    const drill = await this.#parts.data.transact((transaction) => this.#begin(transaction, principal, id));
    let report: DrillReport;
    try {
      const { runDrill } = await import('./drill.ts');
      report = await runDrill(this.#parts, principal, drill, signal);
    } catch (error) {
      const cause =
        error instanceof ApiError ? error.message : "It met an error, which is in the server's log.";
      await this.#end(drill, { failure: signal.aborted ? INTERRUPTED : cause });
      throw signal.aborted ? new ApiError(503, 'drill:interrupted', INTERRUPTED) : error;
    }
    await this.#end(drill, { report });
    return report;
  }

  #begin(transaction: Transaction, { name }: Principal, id: string): DrillRecord {
    const latest = transaction.get(latestDrill, LATEST);
    if (latest !== undefined && transaction.get(drillRecords, latest)?.aliveAt)
      throw new ApiError(409, 'drill:running', 'A drill is under way. Try again in a few seconds.');
    for (const old of this.#newestFirst().slice(DRILLS_KEPT - 1)) {
      forgetEvents(transaction, old.thingId);
      transaction.write(drillRecords, old.id, null);
    }
    const { now } = transaction;
    const drill = { id, thingId: `${DRILL_NAMESPACE}:${id}`, by: name, startedAt: now, aliveAt: now };
    transaction.write(drillRecords, id, drill);
    transaction.write(latestDrill, LATEST, id);
    return drill;
  }

  /** The key is erased rather than revoked, since nothing holds it any more. */
  async #end(
    { id, thingId, by }: DrillRecord,
    outcome: Pick<DrillRecord, 'report' | 'failure'>,
  ): Promise<void> {
    const { data, vault, deletion } = this.#parts;
    await vault.transact((transaction) => transaction.write(deviceRecords, thingId, null));
    await deletion.remove(thingId, 'server');
    await data.transact((transaction) => {
      const drill = transaction.get(drillRecords, id);
      if (!drill?.aliveAt) return;
      transaction.write(drillRecords, id, { ...drill, ...outcome, aliveAt: null });
      const detail = { passed: outcome.report?.passed ?? false };
      audit(transaction, { actor: `local:${by}`, action: 'drill.run', thingId, detail });
    });
  }

  #newestFirst(): DrillRecord[] {
    return [...this.#parts.data.all(drillRecords).values()].sort(
      (one, other) => other.startedAt - one.startedAt,
    );
  }
}

function stateOf({ aliveAt, report }: DrillRecord): Drill['state'] {
  if (aliveAt !== null) return 'running';
  if (!report) return 'interrupted';
  return report.passed ? 'passed' : 'failed';
}
