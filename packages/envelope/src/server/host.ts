import type { SuiteName } from '../bundle.ts';
import type { LedgerEntry } from '../ledger.ts';
import type {
  Command,
  Declaration,
  Environment,
  Membership,
  Profile,
  Reply,
  VersionedKey,
} from '../model.ts';
import type { JsonObject } from '../values.ts';
import type { Downlink } from '../wire/downlinks.ts';

/** What the server end needs of a device. Extend it: callbacks get the same object back. */
export interface KnownDevice {
  readonly handle: string;
  readonly suite: SuiteName;
  readonly revoked: boolean;
  /** Its version must rise whenever the key is replaced. */
  readonly key: VersionedKey;
  readonly pendingKey?: VersionedKey | undefined;
}

export interface Reading extends LedgerEntry {
  /** Whether `patch` holds a NaN, which stands for a sensor fault. It never holds an infinity. */
  readonly hasFaults: boolean;
  /** An estimate in Unix ms, never later than the frame's arrival. */
  readonly takenAt: number;
  /** It is for the twin alone: its original comes from the device's log. */
  readonly isCopy?: boolean;
}

export interface DeviceStatus {
  readonly heartbeat: number;
  /** Frames that the device has refused since it booted. */
  readonly refused: number;
}

export interface OutgoingCommand extends Command {
  /** Unix ms. */
  readonly deadline: number;
}

export type CommandOutcome =
  | ({ readonly state: 'replied' } & Reply)
  /** It certainly did not run. */
  | { readonly state: 'not-run'; readonly reason: 'expired' | 'too-large' | 'session-ended' }
  /** It was sent and no reply came. */
  | { readonly state: 'unknown' };

export type RefusalKind =
  | 'duplicate'
  | 'stale-session'
  | 'replay'
  | 'auth-failure'
  | 'malformed'
  | 'unknown-device'
  | 'revoked'
  | 'outdated-key'
  | 'clone';

/** The cold start that a session belongs to. */
export interface Start {
  readonly boot: string;
  /** The Unix time at which the device's clock showed 0. It did not start before that. */
  readonly notBefore: number;
}

/**
 * The world around the server end. Steps that return a promise are durable: they resolve once on
 * disk, and take effect in the order of the calls. Nothing may call back into the server end
 * synchronously.
 */
export interface ServerHost<Device extends KnownDevice, Outgoing extends OutgoingCommand = OutgoingCommand>
  extends Environment {
  /** Unix time in ms. */
  now(): number;
  /** Called for every frame, so it must be quick. */
  device(handle: string): Device | undefined;
  /** Puts a frame on the device's down topic. It may be dropped. `message` is what a data frame holds. */
  publish(handle: string, frame: Uint8Array, message?: Downlink): void;
  /** `detail` is a sentence for people. */
  refused(kind: RefusalKind, device: Device | undefined, detail: string): void;
  /** A durable step was rejected. The server end tries again, or the device does. */
  failed(error: unknown): void;

  opened(device: Device, profile: Profile, start: Start): void;
  status(device: Device, status: DeviceStatus): void;

  /** Starts committing a reading through the ledger's `admit`. The same one may come again. */
  reading(device: Device, reading: Reading): void;
  /** Runs the ledger's `settle` after every earlier reading, and resolves with the cursor's `next`. */
  settle(device: Device, boot: string, floor: number): Promise<number>;

  /** The digest that came with the declarations on record. */
  knownDigest(device: Device): string | undefined;
  declared(device: Device, digest: string, declarations: Declaration[]): void;

  /** All of the twin's desired properties, by feature. */
  desired(device: Device): JsonObject;
  /**
   * `refusals` has the shape of the properties, with a reason for each value that was not taken. It is
   * no sign of life: the server end itself refuses what the device's inbox cannot hold.
   */
  desiredAnswered(device: Device, refusals: JsonObject): void;

  /** The oldest command that waits. Asked only while the device can hear. */
  nextCommand(device: Device): Outgoing | undefined;
  /** Takes the command off the queue for good. False if it no longer waits; it is then not sent. */
  markSent(device: Device, command: Outgoing): Promise<boolean>;
  /** Once for each command marked sent, and once more if a reply turns up after `unknown`. */
  commandEnded(command: Outgoing, outcome: CommandOutcome): void;

  /** Must turn false when `promote` succeeds. */
  wantsRotation(device: Device): boolean;
  /** Replaces a pending key of a lower version. False for any other, or unless the current key has version `basis`. */
  storePendingKey(device: Device, key: VersionedKey, basis: number): Promise<boolean>;
  /** Makes the pending key the only one. True if the device's key now has that `version`. */
  promote(device: Device, version: number): Promise<boolean>;

  /** The device's groups, at most four. */
  memberships(device: Device): readonly Membership[];
}
