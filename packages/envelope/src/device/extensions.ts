import type { ExtensionMessage } from '../wire/extensions.ts';

/** One session, as an extension sees it. A new session is a new object, and the old one sends nothing. */
export interface SessionLink {
  /** The bits that the server's acks announce. 0 until the first, and from a server without extensions. */
  readonly serverAbilities: number;
  /** How long an answer may take, in ms. */
  readonly patience: number;
  /** The device's clock, as uplinks state it. */
  now(): number;
  /** Sends `[type, now, ...items]`, once. */
  send(type: number, items: readonly unknown[]): void;
}

/** Messages beyond the link's own. */
export interface DeviceExtension {
  /** A mask of its bits in the profile's abilities. */
  readonly ability: number;
  readonly downlinks: readonly number[];
  /** The monotonic time by which it wants `tick`. Read only while the device is online. */
  readonly dueAt: number;
  /** While true, the device starts no key rotation. */
  readonly holdsKeys?: boolean;
  /** An ack has come, so `link.serverAbilities` is known. */
  acknowledged?(link: SessionLink): void;
  /** A throw counts the frame as refused. */
  receive(link: SessionLink, message: ExtensionMessage): void;
  /** Sends what is due. Called while the device is online, after every frame and by `dueAt`. */
  tick(link: SessionLink): void;
}
