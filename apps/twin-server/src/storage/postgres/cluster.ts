import { createHash } from 'node:crypto';
import { hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import type pg from 'pg';
import { ApiError, messageOf } from '../../base/errors.ts';
import { Channels } from '../cluster/channels.ts';
import { type Channel, type Cluster, PARTITION_COUNT } from '../contract/cluster.ts';
import type { Transaction } from '../contract/collection.ts';
import { storageUnavailable } from '../contract/database.ts';
import { Batch } from './batch.ts';
import { SCHEMAS } from './database.ts';
import { gatherMs } from './gathering.ts';
import { connect } from './hosts.ts';
import { type Notifications, SERVERS_CHANGED } from './notifications.ts';
import type { PostgresStore } from './store.ts';

export const HEARTBEAT_MS = 500;
/** A server loses its partitions once another has seen it silent in this many heartbeats of its own. */
const SILENT_BEATS = 7;
const DOUBT_AFTER_MS = (SILENT_BEATS - 1) * HEARTBEAT_MS;
const TIMEOUT_MS = 5000;
const JOIN_WAIT_MS = 1000;

/** Each server holds this lock on its heartbeat connection, so its death shows at once. */
const serverLock = (epoch: string): string => `'servers'::regclass::oid::int, (${epoch} % 2000000000)::int`;

export const SERVERS = `
  SELECT epoch, beats, NOT pg_try_advisory_xact_lock_shared(${serverLock('epoch')}) AS connected,
    ARRAY(SELECT part::int FROM leases WHERE leases.epoch = servers.epoch) AS partitions
  FROM servers ORDER BY epoch`;

const BEAT = {
  name: 'beat',
  text: `WITH beat AS (UPDATE servers SET beats = beats + 1, seen = now()
           WHERE epoch = $1 AND set_config('synchronous_commit', 'off', true) IS NOT NULL) ${SERVERS}`,
};

export interface ServerRow {
  epoch: number;
  beats: number;
  connected: boolean;
  partitions: number[];
}

/** Rendezvous hashing: when a server comes or goes, only its own share of the partitions moves. */
function shareOf(epoch: number, epochs: readonly number[]): number[] {
  const weight = (each: number, partition: number): string =>
    createHash('sha256').update(`${each}/${partition}`).digest('hex');
  return [...Array(PARTITION_COUNT).keys()].filter((partition) =>
    epochs.every((other) => weight(other, partition) <= weight(epoch, partition)),
  );
}

interface Parts {
  readonly url: string;
  readonly stores: readonly PostgresStore[];
  readonly notifications: Notifications;
  readonly onError: (error: unknown) => void;
}

/**
 * One of several servers on a database. Each time that it joins, it gets a new epoch, and it holds
 * partitions by leases in that epoch's name. No clock decides anything.
 */
export class PostgresCluster extends Channels implements Cluster {
  partitions: ReadonlySet<number> = new Set();
  leads = false;
  readonly #parts: Parts;
  readonly #listeners: ((gained: number[], lost: number[]) => void)[] = [];
  /** For each other server: its count of beats, and how often that has been seen unchanged. */
  #watched = new Map<number, { beats: number; times: number }>();
  #share = { epochs: '', partitions: [] as number[] };
  #client: pg.Client | undefined;
  #epoch = 0;
  /** After the database was away, the others get time to connect again. */
  #graceBeats = 0;
  #hasLeft = false;
  /** When the last step that has ended began. */
  #checkedAt = performance.now();
  #check: Promise<void> | undefined;
  #lastStep: Promise<unknown> = Promise.resolve();

  constructor(parts: Parts) {
    super(parts.notifications, parts.onError);
    this.#parts = parts;
    parts.notifications.on(SERVERS_CHANGED, () => {
      if (this.#epoch > 0) this.#inTurn(() => this.#step(false)).catch(parts.onError);
    });
    for (const [index, { committer }] of parts.stores.entries()) {
      const starving: Channel<number> = { name: `starving-${index}` };
      committer.onStarving = (conflicts) => this.publish(starving, conflicts);
      this.subscribe(starving, (conflicts) => committer.holdBackFor(conflicts));
      committer.onFencedOff = (epoch, fenced) => {
        if (epoch === this.#epoch && fenced.every((partition) => this.partitions.has(partition)))
          this.#adopt([]);
      };
    }
  }

  get doubt(): Promise<void> | undefined {
    if (performance.now() - this.#checkedAt < DOUBT_AFTER_MS) return undefined;
    this.#check ??= this.#inTurn(() => this.#step(false))
      .catch(this.#parts.onError)
      .finally(() => {
        this.#check = undefined;
      });
    return this.#check;
  }

  get gatherMs(): number {
    return gatherMs(this.partitions.size);
  }

  onHandover(listener: (gained: number[], lost: number[]) => void): void {
    this.#listeners.push(listener);
  }

  fence(transaction: Transaction, partition: number): void {
    if (!this.partitions.has(partition) || !(transaction instanceof Batch))
      throw new ApiError(503, 'cluster:handover', 'Another server has taken over this device.');
    transaction.fence(partition, this.#epoch);
  }

  /** Waits a moment for the others to give up this server's share. */
  async join(): Promise<void> {
    await this.beat();
    const until = performance.now() + JOIN_WAIT_MS;
    while (this.partitions.size < this.#share.partitions.length && performance.now() < until) await sleep(20);
  }

  beat(): Promise<void> {
    return this.#inTurn(() => this.#step(true));
  }

  /** Hands this server's partitions over at once. */
  leave(): Promise<void> {
    return this.#inTurn(async () => {
      this.#hasLeft = true;
      this.leads = false;
      this.#adopt([]);
      await this.#client?.query(
        `DELETE FROM servers WHERE epoch = ${this.#epoch}; NOTIFY ${SERVERS_CHANGED}`,
      );
      await this.#client?.end();
    });
  }

  #inTurn(step: () => Promise<void>): Promise<void> {
    const timed = (): Promise<void> => {
      const start = performance.now();
      return step().finally(() => {
        this.#checkedAt = start;
      });
    };
    const done = this.#lastStep.then(timed).catch((error) => {
      void this.#client?.end();
      this.#client = undefined;
      this.#graceBeats = SILENT_BEATS;
      this.#watched.clear();
      throw error instanceof ApiError ? error : storageUnavailable(messageOf(error));
    });
    this.#lastStep = done.catch(() => undefined);
    return done;
  }

  async #step(isBeat: boolean): Promise<void> {
    if (this.#hasLeft) return;
    const client = this.#client ?? (await this.#connect());
    let { rows: servers } = await client.query<ServerRow>({ ...BEAT, values: [this.#epoch] });
    const own = servers.find(({ epoch }) => epoch === this.#epoch);
    if (!own) return this.#enlist(client).then(() => this.#step(isBeat));
    if (isBeat) servers = await this.#evictSilent(client, servers);
    const epochs = servers.map(({ epoch }) => epoch);
    this.leads = epochs[0] === this.#epoch;
    if (this.#share.epochs !== `${this.#epoch}/${epochs}`)
      this.#share = { epochs: `${this.#epoch}/${epochs}`, partitions: shareOf(this.#epoch, epochs) };
    await this.#settleLeases(client, own.partitions);
  }

  async #connect(): Promise<pg.Client> {
    const client = await connect(this.#parts.url, SCHEMAS.data, TIMEOUT_MS);
    this.#client = client;
    // The database may not have noticed yet that the last connection, which holds the lock, is dead.
    const { rows } = await client.query(
      `SELECT pg_try_advisory_lock(${serverLock('$1::bigint')}) AS locked`,
      [this.#epoch],
    );
    if (!rows[0].locked) this.#epoch = 0;
    return client;
  }

  async #enlist(client: pg.Client): Promise<void> {
    this.leads = false;
    this.#adopt([]);
    await client.query('SELECT pg_advisory_unlock_all()');
    const { rows } = await client.query<{ epoch: number }>(
      `INSERT INTO servers (name) VALUES ($1)
       RETURNING epoch, pg_advisory_lock(${serverLock('epoch')}), pg_notify('${SERVERS_CHANGED}', '')`,
      [`${hostname()}:${process.pid}`],
    );
    this.#epoch = rows[0]?.epoch ?? 0;
  }

  /** Returns the servers that stay. */
  async #evictSilent(client: pg.Client, servers: ServerRow[]): Promise<ServerRow[]> {
    const before = this.#watched;
    const isPatient = this.#graceBeats-- > 0;
    const staying: ServerRow[] = [];
    this.#watched = new Map();
    for (const server of servers) {
      const { epoch, beats, connected } = server;
      const last = before.get(epoch);
      const times = last?.beats === beats ? last.times + 1 : 0;
      this.#watched.set(epoch, { beats, times });
      const isGone = epoch !== this.#epoch && (times >= SILENT_BEATS || (!connected && !isPatient));
      const removal = `DELETE FROM servers WHERE epoch = $1 AND beats = $2 RETURNING pg_notify('${SERVERS_CHANGED}', '')`;
      if (!isGone || (await client.query(removal, [epoch, beats])).rowCount === 0) staying.push(server);
    }
    return staying;
  }

  async #settleLeases(client: pg.Client, leased: number[]): Promise<void> {
    const share = this.#share.partitions;
    const kept = leased.filter((partition) => share.includes(partition));
    if (kept.length < leased.length) {
      this.#adopt(kept.filter((partition) => this.partitions.has(partition)));
      await client.query(
        `SELECT FROM servers WHERE epoch = ${this.#epoch} FOR UPDATE;
         UPDATE leases SET epoch = NULL WHERE epoch = ${this.#epoch} AND part <> ALL ('{${kept}}'); NOTIFY ${SERVERS_CHANGED}`,
      );
    }
    if (kept.length < share.length) {
      const { rows } = await client.query<{ part: number }>(
        `UPDATE leases SET epoch = $1 WHERE part IN (
           SELECT part FROM leases WHERE epoch IS NULL AND part = ANY ($2::smallint[]) FOR UPDATE SKIP LOCKED
         ) RETURNING part`,
        [this.#epoch, share],
      );
      kept.push(...rows.map(({ part }) => part));
    }
    // So that nothing that the former owner wrote is news when the work starts.
    if (kept.some((partition) => !this.partitions.has(partition)))
      await Promise.all(this.#parts.stores.map((store) => store.catchUp()));
    this.#adopt(kept);
  }

  #adopt(partitions: readonly number[]): void {
    const after = new Set(partitions);
    const gained = partitions.filter((partition) => !this.partitions.has(partition));
    const lost = [...this.partitions].filter((partition) => !after.has(partition));
    if (gained.length + lost.length === 0) return;
    this.partitions = after;
    for (const store of this.#parts.stores) store.own(after);
    for (const listener of this.#listeners) listener(gained, lost);
  }
}
