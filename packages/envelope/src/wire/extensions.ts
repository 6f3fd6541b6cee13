import type { CborReader } from './cbor.ts';

/** A message whose type belongs to an extension, which alone knows its items. */
export interface ExtensionMessage {
  readonly type: 'extension';
  readonly number: number;
  /** Stands after the type, and in an uplink after `now`. It can be read once. */
  readonly items: CborReader;
  /** How many items are left to read. */
  readonly count: number;
}

/** An extension's downlink on its way out. `name` is for people, and is not sent. */
export interface ExtensionDownlink {
  readonly number: number;
  readonly name: string;
  readonly items: readonly unknown[];
}

/** The bits of a profile's `abilities` that belong to the link itself. */
export const LINK_ABILITIES = 0b111;
