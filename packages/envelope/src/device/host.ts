import type { LogStorage } from '../backlog/reading-log.ts';
import type { Bundle } from '../bundle.ts';
import { fromHex, toHex } from '../bytes.ts';
import { derive } from '../cipher/suites.ts';
import type { Command, Declaration, Environment, Reply, VersionedKey } from '../model.ts';
import type { JsonObject } from '../values.ts';
import type { DeviceExtension } from './extensions.ts';

/** The world around the device end. */
export interface DeviceHost extends Environment {
  /** Puts a frame on the device's up topic. It may be dropped. */
  publish(frame: Uint8Array): void;
  /** Runs a command. A throw is answered with 500. Without it, every command gets 404. */
  command?(command: Command): Reply | Promise<Reply>;
  /** Applies the desired properties, and returns a reason for each value that it did not take. */
  desired?(properties: JsonObject): JsonObject;
  /** Replaces the stored keys, newest first, all or nothing; false if it could not. Without it, no rotation. */
  storeKeys?(keys: readonly VersionedKey[]): boolean;
  /** The device's groups were dealt anew. Without it, the device joins none. */
  groupsChanged?(): void;
  readonly extensions?: readonly DeviceExtension[];
  /** Keeps readings through an outage and a power cut. Without it, they wait in memory only. */
  readonly log?: LogStorage;
}

/** Times are in ms. */
export interface DeviceOptions {
  readonly declarations?: readonly Declaration[];
  /** The longest that the device stays silent. Default 60,000. */
  readonly heartbeat?: number;
  /** How many readings it holds until they are acknowledged. Default 1,024. */
  readonly queueLimit?: number;
  /** It asks for an acknowledgement after this many readings. Default 64. */
  readonly ackEvery?: number;
  /** It asks for an acknowledgement at the latest this long after a reading. Default 5,000. */
  readonly ackAfter?: number;
  /** The worst error of its clock, in parts per million. Default 500. */
  readonly drift?: number;
  /** Whether it hears only for a while after it asks for an acknowledgement. */
  readonly sleeps?: boolean;
}

export interface DeviceIdentity extends Pick<Bundle, 'handle' | 'suite'> {
  /** Newest first. There are two only in the middle of a rotation. */
  readonly keys: readonly [VersionedKey, ...VersionedKey[]];
}

export function identityOf({ handle, suite, keyVersion, key }: Bundle): DeviceIdentity {
  return { handle, suite, keys: [{ version: keyVersion, bytes: fromHex(key) }] };
}

/** Names a bundle's key without revealing it, so that stored keys are used only with the bundle they came from. */
export function bundleKeyId({ key, handle }: Bundle): string {
  return toHex(derive('stored', [fromHex(key), fromHex(handle)]));
}
