import { Gauge } from 'prom-client';
import { cursors } from '../../../storage/contract/log.ts';
import { partitionOfKey } from '../../../storage/contract/partitions.ts';
import type { Services } from '../../feature.ts';
import { definitionOf } from '../definition/stored.ts';
import { CURSOR_PREFIX, connectionRecords, losses, type StoredConnection } from '../record.ts';
import { Monitor } from './monitor.ts';
import { RunningConnection } from './running.ts';

/** Keeps the connections that run on this server in line with their records. */
export class Supervisor {
  readonly running = new Map<string, RunningConnection>();
  /** They outlast a change of their connection. */
  readonly monitors = new Map<string, Monitor>();
  readonly #services: Services;
  #lastRound: Promise<unknown> = Promise.resolve();
  #hasStopped = false;

  constructor(services: Services) {
    this.#services = services;
    this.#gauge('up', 'Whether an open connection is connected', ({ line }) =>
      Number(line.session !== undefined),
    );
    this.#gauge('lag_seconds', 'The age of the oldest change that a connection has not sent', ({ targets }) =>
      Math.max(0, ...targets.map(({ state }) => state.lagMs / 1000)),
    );
  }

  /** Resolves when all that the records say now is in force here. */
  reconcile(): Promise<void> {
    const round = this.#lastRound.then(async () => {
      const { vault, things, lifecycle } = this.#services;
      things.keptHeaders = [...new Set(this.#records().flatMap(({ keptHeaders }) => keptHeaders))];
      const ids = new Set([...vault.all(connectionRecords).keys(), ...this.running.keys()]);
      await Promise.all([...ids].map((id) => this.#settle(id).catch(lifecycle.onError)));
      if (!this.#hasStopped) await this.#dropUnusedCursors();
    });
    this.#lastRound = round.catch(() => undefined);
    return round;
  }

  stop(): Promise<void> {
    this.#hasStopped = true;
    return this.reconcile();
  }

  async #settle(id: string): Promise<void> {
    const { vault, cluster, secrets } = this.#services;
    const found = vault.get(connectionRecords, id);
    const record = found?.isDeleted ? undefined : found;
    const isOwner = cluster.partitions.has(partitionOfKey(id));
    const before = this.running.get(id);
    const isWanted = record?.status === 'open' && !this.#hasStopped;
    const { assignment } = before ?? {};
    if (
      isWanted &&
      assignment?.isOwner === isOwner &&
      JSON.stringify(assignment.record) === JSON.stringify(record)
    )
      return;

    const connection = record && definitionOf(secrets, id, record);
    await before?.stop(connection?.sources.flatMap(({ addresses }) => addresses) ?? [], record === undefined);
    this.running.delete(id);
    if (record === undefined) this.monitors.delete(id);
    if (!isWanted || connection === undefined) return;
    const monitor = this.monitors.get(id) ?? new Monitor(id);
    this.monitors.set(id, monitor);
    if (isOwner || connection.targets.length > 0)
      this.running.set(id, new RunningConnection(this.#services, { record, connection, isOwner }, monitor));
  }

  #records(): StoredConnection[] {
    return [...this.#services.vault.all(connectionRecords).values()].filter((record) => !record.isDeleted);
  }

  /** Else the change feed would be kept for a target that is gone. */
  async #dropUnusedCursors(): Promise<void> {
    const { data, vault, changes } = this.#services;
    const names = [...data.all(cursors).keys()].filter((name) => name.startsWith(CURSOR_PREFIX));
    // A cursor is stored after its record, which another server may have written just now.
    await vault.catchUp?.();
    const used = this.#records().flatMap((record) => record.cursors);
    for (const name of names.filter((each) => !used.includes(each))) {
      if (data.get(losses, name)) await data.transact((transaction) => transaction.write(losses, name, null));
      await changes.forget(name);
    }
  }

  #gauge(name: string, help: string, read: (running: RunningConnection) => number): void {
    const { running } = this;
    new Gauge({
      name: `twinseal_connection_${name}`,
      help,
      labelNames: ['connection'],
      registers: [this.#services.metrics],
      collect() {
        this.reset();
        for (const [connection, each] of running) this.set({ connection }, read(each));
      },
    });
  }
}
