import { randomBytes } from 'node:crypto';
import { parseJson } from '../../base/json/text.ts';
import type { Collection, Committed } from '../contract/collection.ts';
import type { ChangeLog, LogPage } from '../contract/log.ts';
import { COMMITS_PER_READ, COMMITTING_LOCK, LOCK_SPACE } from '../schema/postgres.ts';
import { RecentChanges } from '../shared/recent-changes.ts';
import type { Touched } from './batch.ts';
import { type Cache, decodeValue, type Table } from './cache.ts';
import type { PostgresDatabase } from './database.ts';
import { Horizon } from './horizon.ts';
import type { Request } from './request.ts';

const COMMITS_PER_FETCH = 32;
const COMMITS_PER_PAGE = 64;
const COMMIT_ARGUMENTS = 30;

const COLUMNS = 'seq, ordinal, at, collection, key, before, body';
const POLL = { name: 'poll', text: 'SELECT commits_after($1, $2, $3) AS commits' };
const COMMIT = {
  name: 'commit',
  text: `SELECT commit_batch(${Array.from({ length: COMMIT_ARGUMENTS }, (_, index) => `$${index + 1}`)}) AS answer`,
};
const FETCH = {
  name: 'fetch',
  text: `SELECT ${COLUMNS} FROM changes WHERE for_all AND seq = ANY ($1::bigint[])
         UNION ALL SELECT ${COLUMNS} FROM changes
         WHERE part = ANY ($2::smallint[]) AND seq BETWEEN $3 AND $4 AND NOT for_all AND seq + 0 = ANY ($5::bigint[])
         ORDER BY seq, ordinal`,
};
/** It gets the lock once every commit that has taken a number has ended. */
const BARRIER = `SELECT pg_advisory_xact_lock(${LOCK_SPACE}, ${COMMITTING_LOCK})`;

type Header = [seq: number, ticket: string, isForAll: boolean, partitionBits: string];
type Change = Committed<unknown, unknown> & { readonly name: string; readonly table: Table };

interface ChangeRow {
  seq: number;
  at: number;
  collection: string;
  key: string;
  before: string;
  body: string;
}

interface Answer {
  commits?: Header[] | null;
  isFencedOff?: true;
  /** After a conflict: the version of each record that was read and exists, by its place from 1. */
  versions?: Record<number, number>;
  seq?: number;
  logLengths?: number[];
}

interface OwnCommit {
  readonly seq: number;
  readonly stamp: number;
  readonly changes: Change[];
}

export class LogBroken extends Error {
  constructor() {
    super(
      'The database no longer continues from what this server has read. Restart it to load the data anew.',
    );
  }
}

/** Writes this server's commits and reads those of the others, one step at a time, and tells subscribers of both. */
export class PostgresLog implements ChangeLog {
  /** Goes with this server's notifications, so that it can ignore them. */
  readonly sender = randomBytes(6).toString('hex');
  readonly recent = new RecentChanges();
  readonly #connection: PostgresDatabase;
  readonly #readers: PostgresDatabase;
  readonly #cache: Cache;
  readonly #onError: (error: unknown) => void;
  #horizon = new Horizon(0, '');
  #tickets = 0;
  #polledAt = 0;
  #lastStep: Promise<unknown> = Promise.resolve();
  #nextPoll: Promise<void> | undefined;

  constructor(
    connection: PostgresDatabase,
    readers: PostgresDatabase,
    cache: Cache,
    onError: (error: unknown) => void,
  ) {
    this.#connection = connection;
    this.#readers = readers;
    this.#cache = cache;
    this.#onError = onError;
  }

  get position(): number {
    return this.#horizon.position;
  }

  get highest(): number {
    return this.#horizon.highest;
  }

  /** Starts at the present. */
  async open(): Promise<void> {
    const [last] = await this.#connection.query<{ seq: number; ticket: string }>(
      'SELECT seq, ticket FROM commits ORDER BY seq DESC LIMIT 1',
    );
    if (!last) throw new LogBroken();
    await this.#connection.query(BARRIER);
    this.#horizon = new Horizon(last.seq, last.ticket);
  }

  subscribe<Value, Kind>(
    collection: Collection<Value, Kind>,
    listener: (committed: Committed<Value, Kind>) => void,
  ): () => void {
    const { listeners } = this.#cache.of(collection);
    const untyped = listener as (committed: Committed<unknown, unknown>) => void;
    listeners.add(untyped);
    return () => listeners.delete(untyped);
  }

  demand(partitions: Iterable<number>): () => void {
    const demanded = [...partitions];
    this.#cache.interest.demand(demanded, 1);
    return () => this.#cache.interest.demand(demanded.splice(0), -1);
  }

  async after(position: number, collections: ReadonlySet<string>): Promise<LogPage> {
    const head = this.position;
    this.recent.start(this.#horizon.highest);
    const held = position >= head ? [] : this.recent.between(position, head, collections);
    if (held) return { entries: held, position: Math.max(head, position), hasMore: false, hasGap: false };

    const owned = [...this.#cache.interest.owned];
    const [next] = await this.#readers.query<{ seq: number | null; dropped: number | null }>(
      `SELECT min((SELECT min(seq) FROM changes WHERE changes.part = filings.part AND seq > ?)) AS seq,
       max(dropped) AS dropped FROM filings WHERE part = ANY (?::smallint[])`,
      [position, owned],
    );
    const dropped = next?.dropped ?? 0;
    const reached = Math.min(head, (next?.seq ?? head) + COMMITS_PER_PAGE);
    const rows = await this.#readers.query<ChangeRow>(
      `SELECT ${COLUMNS} FROM changes WHERE part = ANY (?::smallint[]) AND seq > ? AND seq <= ?
       AND collection = ANY (?::text[]) ORDER BY seq, ordinal`,
      [owned, position, reached, [...collections]],
    );
    const entries = rows.flatMap((row) =>
      this.#replay(row).map((change) => ({ position: row.seq, collection: row.collection, change })),
    );
    return { entries, position: reached, hasMore: reached < this.position, hasGap: position < dropped };
  }

  /** A poll that is under way may have missed the caller's commit, so callers share the one after it. */
  catchUp(): Promise<void> {
    this.#nextPoll ??= this.#inTurn(async () => {
      this.#nextPoll = undefined;
      this.#polledAt = performance.now();
      await this.#hear(await this.#poll());
    });
    return this.#nextPoll;
  }

  /** Call it often. It looks for the commits that come with no notification. */
  async tick(idleMs: number): Promise<void> {
    const isEager = this.#horizon.hasGap || this.#cache.interest.exceedsOwned;
    if (isEager || performance.now() - this.#polledAt >= idleMs) await this.catchUp();
  }

  /** Writes nothing if some of what the request read is stale, or if this server has lost a fenced partition. */
  commit(request: Request): Promise<{ stale: Touched[]; isFencedOff: boolean }> {
    return this.#inTurn(async () => {
      const { stamp, owned } = this.#cache.interest;
      const [row] = await this.#connection.run<{ answer: Answer }>(COMMIT, [
        ...this.#horizon.toArguments(),
        `${this.sender}-${++this.#tickets}`,
        ...request.toArguments(owned, this.sender),
      ]);
      const { commits, isFencedOff = false, versions, seq, logLengths = [] } = row?.answer ?? {};
      await this.#hear(
        commits,
        seq === undefined ? undefined : { seq, stamp, changes: changesOf(request, logLengths) },
      );
      const stale =
        versions && request.read.filter(({ version }, index) => version !== (versions[index + 1] ?? 0));
      // What conflicted may have been undone again before its version was looked up.
      return { stale: stale?.length === 0 ? request.read : (stale ?? []), isFencedOff };
    });
  }

  #inTurn<Result>(step: () => Promise<Result>): Promise<Result> {
    const done = this.#lastStep.then(step);
    this.#lastStep = done.catch(() => undefined);
    return done;
  }

  async #poll(): Promise<Header[] | null | undefined> {
    const [row] = await this.#connection.run<{ commits: Header[] | null }>(POLL, this.#horizon.toArguments());
    return row?.commits;
  }

  async #hear(first: Header[] | null | undefined, own?: OwnCommit): Promise<void> {
    let settled = 0;
    for (let headers = first; ; headers = await this.#poll()) {
      if (!headers) throw new LogBroken();
      for (let start = 0; start < headers.length; start += COMMITS_PER_FETCH)
        await this.#tellAll(headers.slice(start, start + COMMITS_PER_FETCH), own);
      if (headers.length === COMMITS_PER_READ) continue;
      if (settled > 0 || !this.#horizon.isStuck) break;
      settled = this.#horizon.highest;
      await this.#connection.query(BARRIER);
    }
    this.#horizon.skipTo(settled);
    this.#polledAt = performance.now();
  }

  async #tellAll(headers: readonly Header[], own: OwnCommit | undefined): Promise<void> {
    const { bits, partitions, stamp } = this.#cache.interest;
    const others = headers.filter(([seq]) => seq !== own?.seq);
    const forAll = others.flatMap(([seq, , isForAll]) => (isForAll ? seq : []));
    const followed = others.flatMap(([seq, , , hex]) => (BigInt(`0x${hex}`) & bits ? seq : []));
    const range = [followed.length > 0 ? partitions : [], followed[0] ?? 0, followed.at(-1) ?? 0, followed];
    const rows =
      forAll.length + followed.length > 0
        ? await this.#connection.run<ChangeRow>(FETCH, [forAll, ...range])
        : [];
    for (const [seq, ticket] of headers) {
      const isOwn = seq === own?.seq;
      const changes = isOwn ? own.changes : rows.flatMap((row) => (row.seq === seq ? this.#replay(row) : []));
      // Latest first, since of one commit's changes to a record the cache takes the one it is given first.
      const seen = new Set<string>();
      for (const { table, key, after } of changes.toReversed()) {
        const id = `${table.collection.name}/${key}`;
        if (!seen.has(id)) this.#cache.hear(table.row(key, after, seq, isOwn ? own.stamp : stamp), isOwn);
        seen.add(id);
      }
      if (changes.length > 0) this.recent.add(seq, changes);
      this.#horizon.add(seq, ticket);
      for (const change of changes) this.#tell(change);
    }
  }

  #replay({ collection: name, key, at, before: text, body }: ChangeRow): Change[] {
    const table = this.#cache.named(name);
    let after = decodeValue(table.collection, text);
    return (parseJson(`[${body}]`) as unknown[]).map((change) => {
      const before = after;
      after = table.collection.apply(before, change);
      return { name, table, key, at, change, before, after };
    });
  }

  #tell(change: Change): void {
    for (const listener of change.table.listeners) {
      try {
        listener(change);
      } catch (error) {
        this.#onError(error);
      }
    }
  }
}

/** A request's writes, with the entries of logs numbered as the database has numbered them. */
function changesOf(request: Request, logLengths: readonly number[]): Change[] {
  const lengths = new Map(request.logs.map((touched, index) => [touched, logLengths[index] ?? 0]));
  return request.writes.map(({ touched, key, at, change, before, after }) => {
    const { table } = touched.row;
    const { name } = table.collection;
    const length = lengths.get(touched);
    if (length === undefined) return { name, table, key, at, change, before, after };
    lengths.set(touched, length + 1);
    return { name, table, key, at, change, before: length || undefined, after: length + 1 };
  });
}
