import { type Cursor, isSettled, type Ledger } from '../ledger.ts';
import type { BacklogMessage, LogRecord, Origin } from './messages.ts';
import { type Contact, type DeviceFacts, type TakenTime, timeOf } from './times.ts';

const BOOTS_KEPT = 64;

type Boot = Contact & {
  readonly boot: string;
  /** Which of its readings arrived live. The twin's own ledger forgets that after four boots. */
  readonly settled?: Cursor;
};

/** What the server knows of a device's log. A stored format: later releases only add fields. */
export interface LogLedger {
  readonly id: string | null;
  /** Every record below this number was stored or counted as lost. */
  readonly next: number;
  /** The device's end, as it last stated it. */
  readonly end: number;
  /** Those that opened a session since the log was last empty, oldest first. */
  readonly boots: readonly Boot[];
}

/** The session in which a backlog message came. */
export interface BacklogContext extends DeviceFacts {
  readonly boot: string;
  /** When the message was sealed, in Unix ms. */
  readonly sealedAt: number;
  /** Every handle that the thing has had. A board that moves to another thing brings its log along. */
  readonly handles: readonly string[];
  /** The twin's ledger. */
  readonly live?: Ledger | null | undefined;
}

export interface BacklogAdmission {
  readonly ledger: LogLedger;
  readonly lost: number;
  /** The records that are new, oldest first. */
  readonly readings: (TakenTime & Pick<LogRecord, 'uptime' | 'patch'>)[];
}

const EMPTY: LogLedger = { id: null, next: 0, end: 0, boots: [] };

/** Call when a session opens, with the twin's ledger and last sign of life from before it. */
export function withBoot(
  ledger: LogLedger | undefined,
  boot: string,
  before: { readonly ledger: Ledger | null; readonly lastSeen: number | null },
): LogLedger {
  const known = ledger ?? EMPTY;
  const last = known.boots.at(-1);
  if (last?.boot === boot) return known;
  const ended = new Map(known.boots.map((earlier) => [earlier.boot, earlier]));
  // If another boot's readings came last, the sign of life may be from one that a failed write left out.
  const isLastToSpeak = (before.ledger?.[0] ?? last)?.boot === last?.boot;
  if (last && isLastToSpeak) ended.set(last.boot, { ...last, heardUntil: before.lastSeen ?? undefined });
  // Every cursor is copied, since the write that should have noted its boot may have failed.
  for (const settled of before.ledger ?? [])
    ended.set(settled.boot, { ...ended.get(settled.boot), boot: settled.boot, settled });
  ended.delete(boot);
  return { ...known, boots: [...ended.values(), { boot }].slice(-BOOTS_KEPT) };
}

/** Decides which records of a message are new, and when they were taken. Store `ledger` with them. */
export function admitBacklog(
  stored: LogLedger | undefined,
  message: BacklogMessage,
  context: BacklogContext,
): BacklogAdmission {
  // This changes nothing, unless the write at the session's start failed.
  const known = withBoot(stored, context.boot, { ledger: context.live ?? null, lastSeen: null });
  const { ledger, lost } = followLog(known, message, context.boot);
  const { index, batch, run, clock } = message;
  const end = Math.max(ledger.end, message.end);
  const present = { boot: context.boot, stated: { run, clock, end, at: context.sealedAt } };
  const earlier = ledger.boots
    .filter(({ boot }) => boot !== context.boot)
    .map((boot) => renumbered(boot, message));
  const boots = [...earlier, present];

  const readings = (batch?.records ?? []).flatMap((record, offset) => {
    const number = index + offset;
    if (!batch || number < ledger.next || !context.handles.includes(batch.origin.handle)) return [];
    if (cameLive(record, batch.origin, earlier, context.boot)) return [];
    const { uptime, patch } = record;
    // Keys that follow a spread would give each reading a hidden class of its own.
    const time = timeOf({ number, uptime, ...batch.origin }, boots, context);
    return [{ uptime, patch, ...time, takenAt: Math.min(time.takenAt, context.sealedAt) }];
  });
  const next = Math.max(ledger.next, index + (batch?.records.length ?? 0));
  return {
    ledger: { id: ledger.id, next, end, boots: next >= end ? [present] : boots },
    lost: lost + Math.max(0, index - ledger.next),
    readings,
  };
}

/** A run that writes nothing passes its number on to the next, whose records give that away. */
function renumbered(known: Boot, { index, batch }: BacklogMessage): Boot {
  const { stated, boot } = known;
  if (!stated || stated.run !== batch?.origin.run || stated.end > index || boot === batch.origin.boot)
    return known;
  return { ...known, stated: { ...stated, run: stated.run - 1 } };
}

/** Notices a log that was erased, or put back from a copy. */
function followLog(
  ledger: LogLedger,
  { id, since, index, end }: BacklogMessage,
  boot: string,
): { ledger: LogLedger; lost: number } {
  // Within a boot, a message that says less than an earlier one has only been overtaken.
  const hasSpoken = ledger.boots.some((known) => known.boot === boot && known.stated);
  if (id === ledger.id || (hasSpoken && id === null))
    return { ledger: hasSpoken ? ledger : { ...ledger, next: Math.min(ledger.next, end), end }, lost: 0 };
  // The numbers and the clock of another log say nothing about this one.
  const boots = ledger.id === null ? ledger.boots : ledger.boots.map(({ stated, ...rest }) => rest);
  return { ledger: { id, next: Math.min(since, index), end, boots }, lost: ledger.end - ledger.next };
}

/** A device sends no backlog while it holds such an original, so one of the present boot is settled. */
function cameLive({ sequence }: LogRecord, { boot }: Origin, earlier: Boot[], presentBoot: string): boolean {
  if (sequence === null) return false;
  const settled = earlier.find((known) => known.boot === boot)?.settled;
  return boot === presentBoot || (settled !== undefined && isSettled(settled, sequence));
}
