import type { DeviceExtension } from './device/extensions.ts';
import type { ExtensionDownlink } from './wire/extensions.ts';

/** The bit with which a device asks to be told of readings that are acknowledged and not stored. */
export const LEFT_OUT_ABILITY = 1 << 6;
const DOWNLINK = 14;
/** Fits the smallest inbox. */
const MAX_REASON_BYTES = 200;

export function leftOutNotice(reason: string): ExtensionDownlink {
  const { read } = new TextEncoder().encodeInto(reason, new Uint8Array(MAX_REASON_BYTES));
  return { number: DOWNLINK, name: 'left out', items: [reason.slice(0, read)] };
}

/** Calls `listener` with the server's reason for each reading that it leaves out. */
export function hearLeftOut(listener: (reason: string) => void): DeviceExtension {
  return {
    ability: LEFT_OUT_ABILITY,
    downlinks: [DOWNLINK],
    dueAt: Number.POSITIVE_INFINITY,
    receive: (_link, { items }) => listener(items.text()),
    tick: () => {},
  };
}
