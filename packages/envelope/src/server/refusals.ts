import { toHex } from '../bytes.ts';
import { counterOf } from '../wire/channel.ts';
import { frameName, MAX_FRAME_BYTES } from '../wire/frames.ts';
import type { Hello } from '../wire/handshake.ts';
import { LISTEN_MS } from '../wire/uplinks.ts';
import type { KnownDevice, RefusalKind, ServerHost } from './host.ts';
import { DUPLICATE_MS } from './recent.ts';
import type { Session } from './session.ts';

/** How long after a new session the frames of older ones are still ordinary, on a fast link. */
const STALE_MS = 60_000;

type Reporter<Device extends KnownDevice> = Pick<ServerHost<Device>, 'refused' | 'monotonic'>;

/** Names each refusal, and tells ordinary life from what deserves an alarm. */
export class Refusals<Device extends KnownDevice> {
  readonly #host: Reporter<Device>;
  readonly #startedAt: number;
  #copiesExpectedUntil = Number.NEGATIVE_INFINITY;

  constructor(host: Reporter<Device>) {
    this.#host = host;
    this.#startedAt = host.monotonic();
  }

  expectCopies(): void {
    this.#copiesExpectedUntil = this.#host.monotonic() + DUPLICATE_MS;
  }

  unknownDevice(handle: string): void {
    this.#report('unknown-device', undefined, `No device has the handle ${handle}.`);
  }

  revoked(device: Device): void {
    this.#report('revoked', device, 'A frame arrived for a revoked device.');
  }

  clone(device: Device): void {
    this.#report('clone', device, 'Two devices take turns with one bundle. Give each a bundle of its own.');
  }

  notAnUplink(device: Device, frame: Uint8Array): void {
    const name = frameName(frame);
    let detail = `A payload of ${frame.length} bytes is not a frame.`;
    if (frame.length > MAX_FRAME_BYTES) detail = `A payload is over the limit of ${MAX_FRAME_BYTES} bytes.`;
    if (name !== undefined) detail = `A ${name} frame does not belong on a device's up topic.`;
    this.#report('malformed', device, detail);
  }

  badMessage(device: Device, problem: string): void {
    this.#report('malformed', device, `An authentic frame held no valid message: ${problem}.`);
  }

  badTag(device: Device, frame: Uint8Array): RefusalKind {
    return this.#report('auth-failure', device, `The tag of a ${frameName(frame)} frame does not verify.`);
  }

  repeatedHello(device: Device, age: number): void {
    this.copy(device, age <= DUPLICATE_MS);
  }

  copy(device: Device, isRecent: boolean): RefusalKind {
    return isRecent || this.#host.monotonic() < this.#copiesExpectedUntil
      ? this.#report('duplicate', device, 'A frame was delivered again.')
      : this.#report('replay', device, 'An old frame was sent again.');
  }

  /** A hello under a key that the server does not hold, so that nothing in it is verified. */
  keyVersion(device: Device, hello: Hello, latest: Session<unknown> | undefined): void {
    const { keyVersion, fallback } = hello;
    const current = device.key.version;
    const versions = `The device uses key version ${keyVersion}, and the server has version ${current}.`;
    const isAbandoned = keyVersion > current && keyVersion < (device.pendingKey?.version ?? 0);
    // A start forgets the sessions around a rotation. A device with an old bundle will say hello again.
    const mayBeForgotten =
      keyVersion < current && !latest?.previous && this.#host.monotonic() - this.#startedAt < DUPLICATE_MS;
    if (fallback || isAbandoned || mayBeForgotten || this.#isOvertaken(hello, latest)) {
      this.#report('stale-session', device, 'A hello used a key that a rotation has passed by.');
    } else if (keyVersion < current) {
      this.#report('outdated-key', device, `${versions} Download the current bundle and load it.`);
    } else {
      this.#report('auth-failure', device, `${versions} If the keys were restored, issue a new bundle.`);
    }
  }

  /** A confirm or data frame that belongs to no live session, and cannot start one. */
  outOfSession(device: Device, frame: Uint8Array, latest: Session<unknown> | undefined): RefusalKind {
    const ended = [latest, latest?.previous].find((session) => session?.channel.isNamedIn(frame));
    if (ended) {
      const counter = counterOf(frame);
      const now = this.#host.monotonic();
      if (ended.channel.open(frame) === undefined) return this.badTag(device, frame);
      if (!ended.channel.accept(counter)) return this.copy(device, ended.recent.includes(counter, now));
      ended.recent.note(counter, now);
    }
    return latest?.state !== 'live' || this.#isNew(latest)
      ? this.#report('stale-session', device, 'A frame named a session that the server no longer has.')
      : this.#report('replay', device, 'A frame named a session that ended over a minute ago, or never was.');
  }

  /** Whether the device said this hello just before it rotated. One with an old bundle has another boot. */
  #isOvertaken({ keyVersion, boot }: Hello, latest: Session<unknown> | undefined): boolean {
    if (latest?.previous?.keyVersion !== keyVersion || !this.#isNew(latest)) return false;
    return [latest.boot, latest.previous.boot].includes(toHex(boot));
  }

  #isNew(session: Session<unknown>): boolean {
    return this.#host.monotonic() - session.confirmedAt < STALE_MS + session.patience - LISTEN_MS;
  }

  #report(kind: RefusalKind, device: Device | undefined, detail: string): RefusalKind {
    this.#host.refused(kind, device, detail);
    return kind;
  }
}
