import { isObject, type JsonObject, setOwn } from './values.ts';

/** What is settled of one boot's readings. A stored format: later releases only add fields. */
export type Cursor = {
  readonly boot: string;
  /** Every sequence below this was applied or counted as lost. */
  readonly next: number;
  /** While a gap is open: the runs `[first, last]` of sequences that were applied beyond it. */
  readonly ahead?: [number, number][];
  /** While a gap is open: the highest sequence beyond it that wrote each property. */
  readonly touched?: Record<string, number>;
};

/** The cursors of a device's last few boots, the one that spoke last first. */
export type Ledger = Cursor[];

export interface LedgerEntry {
  readonly boot: string;
  readonly sequence: number;
  readonly floor: number;
  readonly patch: JsonObject;
}

export interface Settlement {
  /** Store it, through `withCursor`, in the transaction that changes the twin. */
  readonly cursor: Cursor;
  /** Readings that the device dropped before they arrived. */
  readonly lost: number;
}

export interface Admission extends Settlement {
  /** The part of the patch to merge into the twin. */
  readonly current: JsonObject;
  /** The part that newer readings have overtaken, which belongs in history only. */
  readonly late: JsonObject | undefined;
}

const BOOTS_KEPT = 4;
const MAX_AHEAD = 1024;
const MAX_TOUCHED = 256;
const EVERYTHING = '/';

export function withCursor(ledger: Ledger | undefined, cursor: Cursor): Ledger {
  const updated = [cursor];
  for (const other of ledger ?? []) {
    if (other.boot !== cursor.boot && updated.length < BOOTS_KEPT) updated.push(other);
  }
  return updated;
}

/** Gives up on the sequences below `floor`. When `lost` is 0 there is nothing to store. */
export function settle(ledger: Ledger | undefined, boot: string, floor: number): Settlement {
  const cursor = cursorOf(ledger, boot);
  if (floor <= cursor.next) return { cursor, lost: 0 };
  let lost = floor - cursor.next;
  for (const [first, last] of cursor.ahead ?? []) lost -= Math.max(0, Math.min(last + 1, floor) - first);
  return { cursor: tidy(boot, floor, cursor.ahead ?? [], cursor.touched ?? {}), lost };
}

export function isSettled({ next, ahead = [] }: Cursor, sequence: number): boolean {
  return sequence < next || ahead.some(([first, last]) => first <= sequence && sequence <= last);
}

/** Decides what a reading changes. Undefined means nothing: it is settled already, or too far ahead. */
export function admit(ledger: Ledger | undefined, entry: LedgerEntry): Admission | undefined {
  const { boot, sequence, patch } = entry;
  const { cursor, lost } = settle(ledger, boot, entry.floor);
  if (sequence === cursor.next && cursor.ahead === undefined) {
    return { cursor: { boot, next: sequence + 1 }, lost, current: patch, late: undefined };
  }
  if (isSettled(cursor, sequence) || sequence >= cursor.next + MAX_AHEAD) return undefined;

  const touched = { ...cursor.touched };
  const newer = Object.keys(touched).filter((path) => (touched[path] ?? 0) > sequence);
  const { current, late } = divide(patch, EVERYTHING, (path) => {
    touched[path] = Math.max(touched[path] ?? 0, sequence);
    return newer.some((other) => path.startsWith(other) || other.startsWith(path));
  });
  const runs: [number, number][] = [...(cursor.ahead ?? []), [sequence, sequence]];
  runs.sort((a, b) => a[0] - b[0]);
  return { cursor: tidy(boot, cursor.next, runs, touched), lost, current: current ?? {}, late };
}

function cursorOf(ledger: Ledger | undefined, boot: string): Cursor {
  const cursor = ledger?.find((known) => known.boot === boot) ?? { boot, next: 0 };
  if (cursor.ahead === undefined || cursor === ledger?.[0]) return cursor;
  // Another boot has spoken since, and may have written anything.
  return { ...cursor, touched: touchEverything(cursor.ahead) };
}

function touchEverything(ahead: [number, number][]): Record<string, number> {
  return { [EVERYTHING]: ahead.at(-1)?.[1] ?? 0 };
}

/** Joins runs that meet, and forgets what no late reading can need any more. */
function tidy(boot: string, from: number, runs: [number, number][], touched: Record<string, number>): Cursor {
  let next = from;
  const ahead: [number, number][] = [];
  for (const [first, last] of runs) {
    const previous = ahead.at(-1);
    if (first <= next) next = Math.max(next, last + 1);
    else if (previous?.[1] === first - 1) previous[1] = last;
    else ahead.push([first, last]);
  }
  if (ahead.length === 0) return { boot, next };
  const needed = Object.entries(touched).filter(([, sequence]) => sequence > next);
  const fits = needed.length <= MAX_TOUCHED;
  return { boot, next, ahead, touched: fits ? Object.fromEntries(needed) : touchEverything(ahead) };
}

/** Splits a patch leaf by leaf. Paths end in a slash, so that a prefix of the text is an ancestor. */
function divide(
  patch: JsonObject,
  parent: string,
  isLate: (path: string) => boolean,
): { current: JsonObject | undefined; late: JsonObject | undefined } {
  const entries = Object.entries(patch);
  const current: JsonObject = {};
  const late: JsonObject = {};
  // An empty map replaces a plain value, but disturbs no property inside a map.
  if (entries.length === 0) {
    return isLate(`${parent}~/`) ? { current: undefined, late } : { current, late: undefined };
  }
  for (const [key, value] of entries) {
    const path = `${parent}${key.replaceAll('~', '~0').replaceAll('/', '~1')}/`;
    if (isObject(value)) {
      const inner = divide(value, path, isLate);
      if (inner.current) setOwn(current, key, inner.current);
      if (inner.late) setOwn(late, key, inner.late);
    } else {
      setOwn(isLate(path) ? late : current, key, value);
    }
  }
  return { current: unlessEmpty(current), late: unlessEmpty(late) };
}

function unlessEmpty(object: JsonObject): JsonObject | undefined {
  return Object.keys(object).length > 0 ? object : undefined;
}
