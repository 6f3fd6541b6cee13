import type { LogRecord, Origin } from './messages.ts';

const MAX_ENTRIES = 200_000;
const MAX_PATCH_BYTES = 16 * 2 ** 20;
/** A full log drops this share at once, since each drop rewrites it. */
const DROPPED_SHARE = 1 / 16;

export type LogEntry = LogRecord & { readonly origin: Origin };

/** All that outlives the entries. */
export interface LogHead {
  readonly id: string;
  /** The number of the first entry. */
  readonly first: number;
  /** The handle that wrote last, and the first number that it gave. */
  readonly handle: string;
  readonly since: number;
  /** The run that wrote last, and the log's clock then. */
  readonly run: number;
  readonly clock: number;
}

export interface StoredLog {
  readonly head: LogHead;
  /** Null stands for an entry that was torn or damaged, whose number is used up. */
  readonly entries: readonly (LogEntry | null)[];
}

/** Where a device keeps readings through a power cut. The writes return once they would outlive one. */
export interface LogStorage {
  load(): StoredLog | undefined;
  /** False if they could not be stored. */
  append(entries: readonly LogEntry[]): boolean;
  /** All or nothing. */
  replace(log: StoredLog): boolean;
}

/** The numbered readings that the server has yet to acknowledge, in memory and in storage. */
export class ReadingLog {
  id: string | null;
  first: number;
  readonly since: number;
  /** Where the next run starts. */
  readonly resumesAt: { readonly run: number; readonly clock: number };
  readonly #storage: LogStorage;
  readonly #handle: string;
  #entries: (LogEntry | null)[];
  #last: { readonly run: number; readonly clock: number };
  #bytes: number;
  /** Whether the stored head is this handle's, and the stored entries end where ours do. */
  #canAppend: boolean;

  constructor(storage: LogStorage, handle: string) {
    const { head, entries = [] } = storage.load() ?? {};
    this.#storage = storage;
    this.#handle = handle;
    this.#entries = [...entries];
    this.#bytes = bytesOf(entries);
    this.id = head?.id ?? null;
    this.first = head?.first ?? 0;
    this.since = head?.handle === handle ? head.since : this.end;
    this.#canAppend = head?.handle === handle && !entries.includes(null);
    const last = entries.findLast((entry) => entry !== null);
    this.#last = last ? positionOf(last) : (head ?? { run: -1, clock: -1 });
    this.resumesAt = { run: this.#last.run + 1, clock: this.#last.clock + 1 };
    this.#drop(0);
  }

  get entries(): readonly (LogEntry | null)[] {
    return this.#entries;
  }

  get end(): number {
    return this.first + this.#entries.length;
  }

  hasRoomFor(count: number, bytes: number): boolean {
    return this.#entries.length + count <= MAX_ENTRIES && this.#bytes + bytes <= MAX_PATCH_BYTES;
  }

  /** A full log drops its oldest entries, and the server counts their numbers as lost. */
  append(entries: readonly LogEntry[], newId: () => string): boolean {
    const [bytes, newest] = [bytesOf(entries), entries.at(-1)];
    if (newest === undefined) return true;
    while (this.#entries.length > 0 && !this.hasRoomFor(entries.length, bytes)) {
      this.#drop(Math.ceil(this.#entries.length * DROPPED_SHARE));
      this.#canAppend = false;
    }
    const id = this.id ?? newId();
    this.#canAppend = this.#canAppend
      ? this.#storage.append(entries)
      : this.#replace(id, [...this.#entries, ...entries]);
    if (!this.#canAppend) return false;
    for (const entry of entries) this.#entries.push(entry);
    this.id = id;
    this.#bytes += bytes;
    this.#last = positionOf(newest);
    return true;
  }

  /** Storage is emptied only at the end: the server passes over what a restart sends again. */
  release(next: number): void {
    if (this.id === null || next <= this.first) return;
    this.#drop(Math.min(next, this.end) - this.first);
    if (this.#entries.length === 0) this.#canAppend = this.#replace(this.id, []);
  }

  #drop(count: number): void {
    let dropped = count;
    while (this.#entries[dropped] === null) dropped++;
    this.#bytes -= bytesOf(this.#entries.splice(0, dropped));
    this.first += dropped;
  }

  #replace(id: string, entries: (LogEntry | null)[]): boolean {
    const { run, clock } = this.#last;
    const head = { id, first: this.first, handle: this.#handle, since: this.since, run, clock };
    return this.#storage.replace({ head, entries });
  }
}

function positionOf({ origin, uptime }: LogEntry): { run: number; clock: number } {
  return { run: origin.run, clock: origin.start + uptime };
}

function bytesOf(entries: readonly (LogEntry | null)[]): number {
  return entries.reduce((sum, entry) => sum + (entry?.patch.length ?? 0), 0);
}
