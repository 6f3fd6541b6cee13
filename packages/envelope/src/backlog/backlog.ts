import { toHex } from '../bytes.ts';
import type { DeviceExtension, SessionLink } from '../device/extensions.ts';
import type { HeldReading, Outbox } from '../device/outbox.ts';
import type { Environment } from '../model.ts';
import type { ExtensionMessage } from '../wire/extensions.ts';
import { LISTEN_MS } from '../wire/uplinks.ts';
import { BACKLOG, type BacklogMessage, backlogItems, type LogRecord, type Origin } from './messages.ts';
import { type LogStorage, ReadingLog } from './reading-log.ts';

const PATIENCES_BEFORE_KEEPING = { lost: 0, connecting: 1, online: 3 };
/** An outage of up to this many leaves the order of readings as it is. */
const PATIENCES_IN_ORDER = 4;
/** What a message has for its records, and what each takes beside its patch, at their widest. */
const ROOM_BYTES = 3950;
const RECORD_OVERHEAD = 18;
const NEVER = Number.POSITIVE_INFINITY;

/** What the backlog asks of the device end. */
export interface BacklogHost extends Environment {
  readonly handle: string;
  readonly outbox: Outbox;
  /** `lost` while the broker is gone, after a session has stood. */
  link(): keyof typeof PATIENCES_BEFORE_KEEPING;
  patience(): number;
  boot(): string;
  /** The monotonic and the Unix time when the server last said what time it is. */
  timeKnown(): readonly [monotonic: number, unixTime: number] | undefined;
}

/**
 * Moves readings that wait too long into the log, and delivers the log one message at a time. A reading that
 * has been sent may have arrived, so it stays in the outbox, and its record has the sequence by which the
 * server can tell. Any other stays there only as a copy, which brings the twin up to date first.
 */
export class Backlog implements DeviceExtension {
  readonly ability = BACKLOG.deviceAbility;
  readonly downlinks = [BACKLOG.ack];
  readonly #host: BacklogHost;
  readonly #log: ReadingLog;
  #run: { readonly run: number; readonly start: number; readonly beganAt: number };
  #serverTakesLog: boolean | undefined;
  #link: SessionLink | undefined;
  #hasTold = false;
  #sendAt = 0;
  #retryKeepingAt = 0;

  constructor(storage: LogStorage, host: BacklogHost) {
    this.#host = host;
    this.#log = new ReadingLog(storage, host.handle);
    const { run, clock } = this.#log.resumesAt;
    this.#run = { run, start: clock, beganAt: this.#now() };
  }

  /** Readings in the log that can still be delivered. */
  get size(): number {
    return this.#serverTakesLog === false ? 0 : this.#log.entries.length;
  }

  get dueAt(): number {
    return this.#hasNews() ? this.#sendAt : NEVER;
  }

  /** When to call `keepDue`. Unlike `dueAt`, it counts while offline too. */
  get keepAt(): number {
    const { outbox } = this.#host;
    if (this.#serverTakesLog === false || !outbox.hasUnlogged) return NEVER;
    const patiences = PATIENCES_BEFORE_KEEPING[this.#host.link()];
    return Math.max(outbox.oldestTakenAt + patiences * this.#host.patience(), this.#retryKeepingAt);
  }

  /**
   * Counted as sent, readings stay originals, and each reaches the twin. That is for an outage that may yet be
   * short, and for a program that reports in bulk and waits for room.
   */
  keepDue(): void {
    const { outbox } = this.#host;
    const isShort = this.#now() < outbox.oldestTakenAt + PATIENCES_IN_ORDER * this.#host.patience();
    if ((isShort || outbox.isHalfFull) && !outbox.hasCopies)
      for (const reading of outbox.unlogged()) reading.wasSent = true;
    this.keep();
  }

  /** Whether the log has begun to take the outbox's readings, and has room for all of them. */
  get relievesOutbox(): boolean {
    const { outbox } = this.#host;
    return this.size > 0 && outbox.hasCopies && this.#log.hasRoomFor(outbox.size, outbox.size * ROOM_BYTES);
  }

  /** Writes the outbox's readings to the log now. Returns whether all of them would outlive a power cut. */
  keep(): boolean {
    const { outbox } = this.#host;
    if (!outbox.hasUnlogged) return true;
    if (this.#serverTakesLog === false) return false;
    const unlogged = outbox.unlogged();
    const fitting = unlogged.filter(({ patch }) => patch.length + RECORD_OVERHEAD <= ROOM_BYTES);
    const origin = this.#origin();
    const entries = fitting.map((reading) => ({ ...this.#recordOf(reading), origin }));
    const isStored = this.#log.append(entries, () => toHex(this.#host.random(8)));
    if (isStored) outbox.markLogged(fitting);
    if (outbox.hasUnlogged) this.#retryKeepingAt = this.#now() + this.#host.patience();
    return !outbox.hasUnlogged;
  }

  /** A clock that stood still is like a power cut: the log's clock has missed some time. */
  beginNewRun(): void {
    this.keep();
    this.#run = { run: this.#run.run + 1, start: this.#clock() + 1, beganAt: this.#now() };
  }

  /** Call before sending readings in a session. Copies wait until the server's abilities are known. */
  prepareCopies(link: SessionLink): void {
    const { outbox } = this.#host;
    outbox.maySendCopies = link === this.#link;
    if (!outbox.maySendCopies || !outbox.hasCopies) return;
    if (this.#serverTakesLog) outbox.dropCoveredCopies();
    // A server without the log takes copies for readings. If they are the whole backlog, that delivers it.
    else if (outbox.loggedCount === this.#log.entries.length) {
      outbox.forgetLog();
      this.#log.release(this.#log.end);
    }
  }

  acknowledged(link: SessionLink): void {
    if (link === this.#link) return;
    this.#link = link;
    this.#serverTakesLog = (link.serverAbilities & BACKLOG.serverAbility) !== 0;
    this.#hasTold = false;
    this.#sendAt = 0;
  }

  receive(_link: SessionLink, { items }: ExtensionMessage): void {
    const next = items.count();
    // A late answer to a repeated message must not set a second one off.
    if (next > this.#log.first || next >= this.#log.end) this.#sendAt = 0;
    this.#log.release(next);
    this.#hasTold = next >= this.#log.end;
  }

  tick(link: SessionLink): void {
    if (link !== this.#link) this.#link = undefined;
    if (this.#now() < this.dueAt) return;
    this.#sendAt = this.#now() + Math.max(LISTEN_MS, link.patience / 3);
    const { id, since, first, end } = this.#log;
    const head = { id, since, run: this.#run.run, clock: this.#clock(), end, index: first };
    link.send(BACKLOG.uplink, backlogItems({ ...head, batch: this.#batch() }));
  }

  /** The server leaves out a record whose original belongs to this boot, so that has to be safe first. */
  #hasNews(): boolean {
    if (!this.#link || !this.#serverTakesLog || this.#host.outbox.hasLoggedOriginals) return false;
    return !this.#hasTold || this.size > 0;
  }

  #batch(): BacklogMessage['batch'] {
    const origin = this.#log.entries[0]?.origin;
    const records: LogRecord[] = [];
    let room = ROOM_BYTES;
    for (const entry of this.#log.entries) {
      room -= (entry?.patch.length ?? 0) + RECORD_OVERHEAD;
      if (entry === null || room < 0 || JSON.stringify(entry.origin) !== JSON.stringify(origin)) break;
      records.push(entry);
    }
    return origin && { origin, records };
  }

  #origin(): Origin {
    const { run, start, beganAt } = this.#run;
    const [knownAt = -1, unixTime = 0] = this.#host.timeKnown() ?? [];
    const anchor = knownAt < beganAt ? null : ([knownAt - beganAt, unixTime] as const);
    return { handle: this.#host.handle, run, start, boot: this.#host.boot(), anchor };
  }

  #recordOf({ takenAt, sequence, patch, wasSent }: HeldReading): LogRecord {
    return { uptime: Math.max(0, takenAt - this.#run.beganAt), sequence: wasSent ? sequence : null, patch };
  }

  #clock(): number {
    return this.#run.start + this.#now() - this.#run.beganAt;
  }

  #now(): number {
    return Math.floor(this.#host.monotonic());
  }
}
