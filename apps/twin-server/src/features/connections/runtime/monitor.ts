import { clock } from '../../../base/time/clock.ts';
import type { LogEntry } from '../schemas.ts';
import { Counter, type Counts } from './counter.ts';

const ENTRIES_PER_LEVEL = 50;
const MAX_TEXT_LENGTH = 500;
const VERBOSE_MS = 3_600_000;

/** Ditto counts replies as if they were a target with this address. */
export const REPLIES = '_responses';

export const STAGES = {
  inbound: ['consumed', 'mapped', 'other', 'dropped', 'enforced', 'acknowledged', 'throttled'],
  outbound: ['dispatched', 'filtered', 'mapped', 'other', 'dropped', 'published', 'acknowledged'],
} as const;

export type Direction = keyof typeof STAGES;
export type Stage = (typeof STAGES)[Direction][number];
type Level = LogEntry['level'];

/** A source, a target, or the replies. */
export interface Place {
  readonly direction: Direction;
  /** Without secrets. */
  readonly address: string;
}

export interface Tally extends Place {
  readonly stage: Stage;
  readonly level: Level;
  readonly counts: Counts;
}

/** What an entry of the log is about. */
export interface Subject {
  readonly thingId?: string | undefined;
  readonly correlationId?: string | undefined;
}

/** What one server has counted and logged for a connection. It is in memory, and holds no payload. */
export class Monitor {
  /** Unix time in ms: while successes are logged too. */
  verbose: { readonly since: number; readonly until: number } | undefined;
  readonly #connectionId: string;
  readonly #counters = new Map<string, Omit<Tally, 'counts'> & { counter: Counter }>();
  readonly #entries: Record<Level, LogEntry[]> = { success: [], failure: [] };

  constructor(connectionId: string) {
    this.#connectionId = connectionId;
  }

  get tallies(): Tally[] {
    return [...this.#counters.values()].map(({ counter, ...rest }) => ({ ...rest, counts: counter.counts }));
  }

  get entries(): LogEntry[] {
    return [...this.#entries.success, ...this.#entries.failure];
  }

  get isVerbose(): boolean {
    return this.verbose !== undefined && clock.now() < this.verbose.until;
  }

  count({ direction, address }: Place, stage: Stage, count = 1, level: Level = 'success'): void {
    if (count === 0) return;
    const key = `${direction} ${stage} ${level} ${address}`;
    const known = this.#counters.get(key) ?? { direction, address, stage, level, counter: new Counter() };
    this.#counters.set(key, known);
    known.counter.add(count);
  }

  /** Logs it if successes are logged. */
  note(place: Place, stage: Stage, message: string, subject: Subject = {}): void {
    if (this.isVerbose) this.#log('success', message, about(place, stage, subject));
  }

  /** Counts and logs it. */
  fail(place: Place, stage: Stage, message: string, subject: Subject = {}, count = 1): void {
    this.count(place, stage, count, 'failure');
    this.#log('failure', message, about(place, stage, subject));
  }

  /** Logs something about the connection as a whole. */
  tell(level: Level, message: string): void {
    this.#log(level, message, { entityType: 'connection', entityId: this.#connectionId });
  }

  resetCounts(): void {
    for (const { counter } of this.#counters.values()) counter.reset();
  }

  resetLog(): void {
    for (const entries of Object.values(this.#entries)) entries.length = 0;
  }

  logSuccesses(): void {
    this.verbose = { since: clock.now(), until: clock.now() + VERBOSE_MS };
  }

  #log(level: Level, message: string, more: Partial<LogEntry>): void {
    const entries = this.#entries[level];
    entries.push({
      correlationId: '<not-provided>',
      timestamp: new Date(clock.now()).toISOString(),
      category: 'connection',
      type: 'other',
      level,
      message: message.slice(0, MAX_TEXT_LENGTH),
      ...more,
    });
    if (entries.length > ENTRIES_PER_LEVEL) entries.shift();
  }
}

function about(
  { direction, address }: Place,
  type: Stage,
  { thingId, correlationId }: Subject,
): Partial<LogEntry> {
  return {
    category: direction === 'inbound' ? 'source' : address === REPLIES ? 'response' : 'target',
    type,
    address,
    ...(correlationId && { correlationId: correlationId.slice(0, MAX_TEXT_LENGTH) }),
    ...(thingId && { entityType: 'thing', entityId: thingId.slice(0, MAX_TEXT_LENGTH) }),
  };
}
