import { stripVTControlCharacters } from 'node:util';
import { ApiError } from '../../base/errors.ts';
import { clock } from '../../base/time/clock.ts';
import { record as audit } from '../../core/audit/audit.ts';
import type { Channel, Cluster } from '../../storage/contract/cluster.ts';
import { records, type Store, type Transaction } from '../../storage/contract/collection.ts';
import type { LogLine, LogView } from './schemas.ts';

const MAX_DEVICES = 100;
const LINES_KEPT = 500;
/** How long the lines stay after a log has gone off. */
const KEPT_AFTER_MS = 3_600_000;

export interface Switch {
  /** It also names this wish to the device. */
  readonly setAt: number;
  readonly until: number;
  readonly isHeard: boolean;
}

/** By thing id. */
export const switches = records<Switch>('log-switches');

const LINES: Channel<{ thingId: string; line: Omit<LogLine, 'id'> }> = { name: 'device-log' };

export function timeLeft({ until, setAt }: Switch): number {
  return clock.until(until, setAt);
}

export function switchLog(transaction: Transaction, actor: string, thingId: string, minutes: number): void {
  // Two wishes of one millisecond still need two names.
  const setAt = Math.max(transaction.now, (transaction.get(switches, thingId)?.setAt ?? 0) + 1);
  transaction.write(switches, thingId, {
    setAt,
    until: setAt + Math.round(minutes * 60_000),
    isHeard: false,
  });
  audit(transaction, { actor, action: 'device.log', thingId, detail: { minutes } });
}

/** The lines of devices whose log is on. Every server holds them, and none stores them. */
export class DeviceLogs {
  readonly #data: Store;
  readonly #cluster: Cluster;
  readonly #lines = new Map<string, LogLine[]>();
  #nextId = 0;

  constructor(data: Store, cluster: Cluster) {
    this.#data = data;
    this.#cluster = cluster;
    cluster.subscribe(LINES, ({ thingId, line }) => {
      if (!data.all(switches).has(thingId)) return;
      const lines = this.#lines.get(thingId) ?? [];
      if (lines.push({ ...line, id: this.#nextId++ }) > LINES_KEPT) lines.shift();
      this.#lines.set(thingId, lines);
    });
  }

  add(thingId: string, { at, text, dropped }: Omit<LogLine, 'id'>): void {
    const plain = stripVTControlCharacters(text)
      .replace(/\p{Cc}+/gu, ' ')
      .trimEnd();
    this.#cluster.publish(LINES, { thingId, line: { at, text: plain, dropped } });
  }

  view(thingId: string): LogView {
    const wish = this.#data.all(switches).get(thingId);
    const lines = this.#lines.get(thingId) ?? [];
    if (!wish || timeLeft(wish) <= 1) return { state: 'off', lines };
    return { state: wish.isHeard ? 'on' : 'waiting', until: wish.until, lines };
  }

  forget(thingId: string): void {
    this.#lines.delete(thingId);
  }

  /** Makes room for one more device, by removing a log that has gone off if need be. */
  async admit(thingId: string): Promise<void> {
    const all = this.#data.all(switches);
    if (all.size < MAX_DEVICES || all.has(thingId)) return;
    if ((await this.removeEnded(0)) > 0) return;
    throw new ApiError(
      409,
      'diagnostics:logs.toomany',
      `The logs of ${MAX_DEVICES} devices are on. Switch one off first.`,
    );
  }

  removeEnded(ago = KEPT_AFTER_MS): Promise<number> {
    const hasEnded = (wish: Switch | undefined): boolean => wish !== undefined && timeLeft(wish) <= -ago;
    const thingIds = [...this.#data.all(switches).keys()];
    return this.#data.transact((transaction) => {
      const ended = thingIds.filter((thingId) => hasEnded(transaction.get(switches, thingId)));
      for (const thingId of ended) transaction.write(switches, thingId, null);
      return ended.length;
    });
  }
}
