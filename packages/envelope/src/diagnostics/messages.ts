import type { CborReader } from '../wire/cbor.ts';
import type { ExtensionMessage } from '../wire/extensions.ts';

export const DIAGNOSTICS = {
  deviceAbility: 1 << 5,
  serverAbility: 1 << 2,
  restart: 12,
  lines: 13,
  restartAck: 11,
  logSwitch: 12,
} as const;

export const MAX_LINE_BYTES = 160;
const MAX_TEXT_LENGTH = 160;
const MAX_FRAMES = 16;
const MAX_REGISTERS = 48;

export interface Crash {
  /** The id of the build that crashed. */
  readonly build: string | null;
  readonly cause: string;
  /** Innermost first: addresses, or for a runtime that has them, names. */
  readonly backtrace: readonly (number | string)[];
  readonly registers: Readonly<Record<string, number>>;
}

export interface Restart {
  readonly reason: string;
  readonly version: string | null;
  readonly build: string | null;
  readonly crash: Crash | null;
}

export interface LogLines {
  /** Names the latest switch message that the device has obeyed. */
  readonly switchId: number;
  /** Lines that found no room since the last message. */
  readonly dropped: number;
  readonly lines: readonly { readonly time: number; readonly text: string }[];
}

export function restartItems({ reason, version, build, crash }: Restart): unknown[] {
  const frames = crash?.backtrace.slice(0, MAX_FRAMES).map((at) => (typeof at === 'string' ? cut(at) : at));
  return [reason, version, build, crash && [crash.build, cut(crash.cause), frames, crash.registers]];
}

/** Throws for anything malformed. What is too long is cut short, since a crash report is worth having. */
export function readRestart({ items, count }: ExtensionMessage): Restart {
  if (count < 4) throw new Error('too few items');
  return {
    reason: cut(items.text()),
    version: items.orNull(() => cut(items.text())),
    build: items.orNull(() => cut(items.text())),
    crash: items.orNull(() => readCrash(items)),
  };
}

function readCrash(items: CborReader): Crash {
  return items.tuple(4, () => ({
    build: items.orNull(() => cut(items.text())),
    cause: cut(items.text()),
    backtrace: items.list(() => readFrame(items)).slice(0, MAX_FRAMES),
    registers: Object.fromEntries(
      Object.entries(items.map())
        .flatMap(([name, value]) => (typeof value === 'number' ? [[name.slice(0, 16), value] as const] : []))
        .slice(0, MAX_REGISTERS),
    ),
  }));
}

function readFrame(items: CborReader): number | string {
  const frame = items.json();
  if (typeof frame === 'string') return cut(frame);
  if (typeof frame === 'number') return frame;
  throw new Error('a backtrace holds addresses or text');
}

export function readLogLines({ items, count }: ExtensionMessage): LogLines {
  if (count < 3) throw new Error('too few items');
  const readLine = (): LogLines['lines'][number] => ({
    time: items.count(),
    text: Buffer.from(items.bytes()).toString('utf8', 0, MAX_LINE_BYTES),
  });
  return {
    switchId: items.count(),
    dropped: items.count(),
    lines: items.list(() => items.tuple(2, readLine)),
  };
}

function cut(text: string): string {
  return [...text].slice(0, MAX_TEXT_LENGTH).join('');
}
