import { createHash, randomBytes } from 'node:crypto';
import { ApiError } from '../../base/errors.ts';
import type { Announcer } from '../contract/announcer.ts';
import { type Cluster, PARTITION_COUNT } from '../contract/cluster.ts';
import { records, type Store, type Transaction } from '../contract/collection.ts';
import { Channels } from './channels.ts';

export const HEARTBEAT_MS = 1000;
const SILENCE_MS = 6000;

/** One record lists the servers. Fenced commits read it, so they conflict with any change to it. */
const rosters = records<string[]>('rosters');
const ROSTER = 'current';

/** Rendezvous hashing: when a server comes or goes, only its own share of the partitions moves. */
function partitionsOf(server: string, roster: readonly string[]): Set<number> {
  const weight = (id: string, partition: number): string =>
    createHash('sha256').update(`${id}/${partition}`).digest('hex');
  const owns = (partition: number): boolean =>
    roster.every((other) => weight(other, partition) <= weight(server, partition));
  return new Set(roster.includes(server) ? [...Array(PARTITION_COUNT).keys()].filter(owns) : []);
}

/** One of several servers on a PostgreSQL database. */
export class ClusteredServer extends Channels implements Cluster {
  partitions: ReadonlySet<number> = new Set();
  /** Ids sort by start time, so the oldest server leads. */
  readonly #id = `${Date.now().toString(36)}-${randomBytes(6).toString('hex')}`;
  readonly #data: Store;
  readonly #announcer: Announcer;
  readonly #listeners: ((gained: number[], lost: number[]) => void)[] = [];
  #roster: readonly string[] = [];
  #lastBeat = performance.now();
  #evictsFrom = 0;

  constructor(data: Store, announcer: Announcer, onError: (error: unknown) => void) {
    super(announcer, onError);
    this.#data = data;
    this.#announcer = announcer;
    data.watch(rosters, ({ after = [] }) => this.#adopt(after));
  }

  get leads(): boolean {
    return this.#roster[0] === this.#id;
  }

  onHandover(listener: (gained: number[], lost: number[]) => void): void {
    this.#listeners.push(listener);
  }

  fence(transaction: Transaction, partition: number): void {
    const roster = transaction.get(rosters, ROSTER) ?? this.#roster;
    const owned = roster === this.#roster ? this.partitions : partitionsOf(this.#id, roster);
    if (!owned.has(partition)) {
      throw new ApiError(503, 'cluster:handover', 'Another server has taken over this device.');
    }
  }

  /** Tells the others that this server lives, and brings the roster in line with who does. */
  async beat(): Promise<void> {
    await this.#data.catchUp?.();
    const known = this.#data.get(rosters, ROSTER);
    const live = await this.#announcer.heartbeat(this.#id, SILENCE_MS);
    const now = performance.now();
    // After a database outage everyone looks silent, so the others get time to speak up.
    if (now - this.#lastBeat > SILENCE_MS / 2) this.#evictsFrom = now + SILENCE_MS / 2;
    this.#lastBeat = now;
    const staying = (known ?? []).filter((id) => now < this.#evictsFrom || live.includes(id));
    const roster = [...new Set([...staying, this.#id])].sort();
    if (roster.join() === known?.join()) return;
    await this.#data.transact((transaction) => {
      if (transaction.get(rosters, ROSTER) === known) transaction.write(rosters, ROSTER, roster);
    });
  }

  /** Hands this server's partitions over at once, without the wait for its silence. */
  async leave(): Promise<void> {
    await this.#announcer.leave(this.#id);
    await this.#data.transact((transaction) => {
      const others = (transaction.get(rosters, ROSTER) ?? []).filter((id) => id !== this.#id);
      transaction.write(rosters, ROSTER, others);
    });
  }

  #adopt(roster: readonly string[]): void {
    const [before, after] = [this.partitions, partitionsOf(this.#id, roster)];
    this.#roster = roster;
    this.partitions = after;
    const gained = [...after].filter((partition) => !before.has(partition));
    const lost = [...before].filter((partition) => !after.has(partition));
    if (gained.length + lost.length > 0) for (const listener of this.#listeners) listener(gained, lost);
  }
}
