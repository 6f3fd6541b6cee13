import { fromHex, toHex } from '../bytes.ts';
import type { CborReader } from '../wire/cbor.ts';
import type { ExtensionMessage } from '../wire/extensions.ts';

export const BACKLOG = { deviceAbility: 1 << 4, serverAbility: 1 << 1, uplink: 11, ack: 10 } as const;

/** A moment of a run, in ms since it began, at which the Unix time was known. */
export type Anchor = readonly [uptime: number, unixTime: number];

/** Where logged readings come from. A run lasts from one cold start to the next. */
export interface Origin {
  readonly handle: string;
  readonly run: number;
  /** The log's clock when the run began. That clock counts through all runs, and stands still between them. */
  readonly start: number;
  /** Null until the run has said hello. */
  readonly boot: string | null;
  readonly anchor: Anchor | null;
}

export interface LogRecord {
  readonly uptime: number;
  /** Set if it was also sent as a reading of `Origin.boot`, which may have arrived. */
  readonly sequence: number | null;
  readonly patch: Uint8Array;
}

export interface BacklogMessage {
  /** Null while nothing was ever written. */
  readonly id: string | null;
  /** The first number that was given under the device's present handle. */
  readonly since: number;
  readonly run: number;
  /** The log's clock now. */
  readonly clock: number;
  /** The number that the next record will get. */
  readonly end: number;
  /** The number of the first record here. The device holds none below it. */
  readonly index: number;
  readonly batch?: { readonly origin: Origin; readonly records: readonly LogRecord[] };
}

export function backlogItems({ id, since, run, clock, end, index, batch }: BacklogMessage): unknown[] {
  const head = [id === null ? null : fromHex(id), since, run, clock, end, index];
  if (!batch) return head;
  const { handle, start, boot, anchor } = batch.origin;
  return [
    ...head,
    [fromHex(handle), batch.origin.run, start, boot === null ? null : fromHex(boot), anchor],
    batch.records.map(({ uptime, sequence, patch }) => [uptime, sequence, patch]),
  ];
}

/** Throws for anything malformed. */
export function readBacklog({ items, count }: ExtensionMessage): BacklogMessage {
  if (count < 6) throw new Error('too few items');
  const id = items.orNull(() => toHex(items.bytes(8)));
  const head = {
    id,
    since: items.count(),
    run: items.count(),
    clock: items.count(),
    end: items.count(),
    index: items.count(),
  };
  const batch = count < 8 ? undefined : { origin: readOrigin(items), records: readRecords(items) };
  if (head.index + (batch?.records.length ?? 0) > head.end) throw new Error('a record lies past the end');
  if (head.end > 0xffffffff) throw new Error('the end is out of range');
  return { ...head, batch };
}

function readOrigin(items: CborReader): Origin {
  return items.tuple(5, () => ({
    handle: toHex(items.bytes(8)),
    run: items.count(),
    start: items.count(),
    boot: items.orNull(() => toHex(items.bytes(8))),
    anchor: items.orNull(() => items.tuple(2, (): Anchor => [items.count(), items.count()])),
  }));
}

function readRecords(items: CborReader): LogRecord[] {
  return items.list(() =>
    items.tuple(3, () => ({
      uptime: items.count(),
      sequence: items.orNull(() => items.count()),
      patch: items.bytes(),
    })),
  );
}
