import { readBigEndian, toHex } from '../bytes.ts';
import type { VersionedKey } from '../model.ts';
import { partitionOf } from '../topics.ts';
import { Channel, counterOf } from '../wire/channel.ts';
import { CONFIRM, DATA, DOWN, frameType, HELLO, tagOf } from '../wire/frames.ts';
import { readHello, readTerms, sealHint, sealWelcome, verifyHello } from '../wire/handshake.ts';
import { decodeUplink, problemOf, type Uplink } from '../wire/uplinks.ts';
import { Conversation } from './conversation.ts';
import { DeviceClock } from './device-clock.ts';
import type { Peer, ServerExtension } from './extensions.ts';
import type { KnownDevice, OutgoingCommand, ServerHost } from './host.ts';
import { Profiles } from './profiles.ts';
import { AnsweredHellos } from './recent.ts';
import { Refusals } from './refusals.ts';
import { patienceFor, Session } from './session.ts';
import { Tickets } from './tickets.ts';

const DISPLACED_BOOTS_KEPT = 4;

/** The server's end of every device's link: it decides which frames are authentic and new. */
export class ServerEnd<Device extends KnownDevice, Outgoing extends OutgoingCommand = OutgoingCommand> {
  readonly #host: ServerHost<Device, Outgoing>;
  /** Each device's latest session. One that has ended stays, for its ticket is the device's highest. */
  readonly #sessions = new Map<string, Session<Outgoing>>();
  readonly #hellos = new AnsweredHellos();
  readonly #profiles = new Profiles();
  readonly #tickets: Tickets;
  readonly #refuse: Refusals<Device>;
  readonly #conversation: Conversation<Device, Outgoing>;

  constructor(host: ServerHost<Device, Outgoing>) {
    this.#host = host;
    this.#tickets = new Tickets(host);
    this.#refuse = new Refusals(host);
    this.#conversation = new Conversation(host);
  }

  /** Takes whatever arrived on a device's up topic. Returns the message, if it carried an acceptable one. */
  receive(handle: string, frame: Uint8Array): Uplink | undefined {
    const device = this.#host.device(handle);
    const type = frameType(frame);
    if (device === undefined) this.#refuse.unknownDevice(handle);
    else if (device.revoked) this.#refuse.revoked(device);
    else if (type === DATA) return this.#data(device, frame);
    else if (type === CONFIRM) return this.#confirm(device, frame);
    else if (type === HELLO) this.#hello(device, frame);
    else this.#refuse.notAnUplink(device, frame);
    return undefined;
  }

  /** Repeats what is unanswered. Call it a few times a second. */
  tick(): void {
    this.#conversation.tick(this.#host.monotonic());
  }

  /** Call when a command is queued, a rotation is wished, or the device is revoked, re-keyed or removed. */
  refresh(handle: string): void {
    this.#ifLive(handle, (session, device) => this.#conversation.startWork(session, device));
    // No handle comes back from revocation, so its ticket need not be remembered.
    if (this.#host.device(handle)?.revoked !== false) this.#sessions.delete(handle);
  }

  desiredChanged(handle: string): void {
    this.#ifLive(handle, (session, device) => this.#conversation.sendDesired(session, device));
  }

  groupsChanged(handle: string): void {
    this.#ifLive(handle, (session, device) => this.#conversation.sendGroups(session, device));
  }

  extend(extension: ServerExtension<Device>): void {
    this.#conversation.extensions.add(extension);
  }

  /** The device's live session, if it announced the extension with the bit `ability`. */
  peer(handle: string, ability: number): Peer<Device> | undefined {
    const device = this.#host.device(handle);
    const session = device && this.#current(device);
    if (!device || session?.state !== 'live' || !session.has(ability)) return undefined;
    return this.#conversation.extensions.peer(session, device);
  }

  /** A broker may now deliver frames again, however old. */
  brokerReconnected(): void {
    this.#refuse.expectCopies();
  }

  hasSession(handle: string): boolean {
    return this.#sessions.get(handle)?.state === 'live';
  }

  get sessionCount(): number {
    let count = 0;
    for (const session of this.#sessions.values()) if (session.state === 'live') count++;
    return count;
  }

  /** Ends the partitions' sessions and the handshakes under way. Call it on gaining or losing them. */
  resetPartitions(partitions: ReadonlySet<number>): void {
    for (const partition of partitions) this.#tickets.forget(partition);
    for (const [handle, session] of this.#sessions) {
      if (!partitions.has(partitionOf(handle))) continue;
      this.#conversation.end(session);
      this.#sessions.delete(handle);
    }
  }

  /** Ends every session, so that commands under way get their outcome. */
  close(): void {
    for (const session of this.#sessions.values()) this.#conversation.end(session);
  }

  #hello(device: Device, frame: Uint8Array): void {
    const hello = readHello(frame);
    const key = keyOf(device, hello.keyVersion);
    const now = this.#host.monotonic();
    // The tag covers the challenge and the handle, so part of it names this hello.
    const id = readBigEndian(tagOf(frame), 0, 6);
    const answeredAt = this.#hellos.answeredAt(id);
    if (key === undefined) {
      this.#refuse.keyVersion(device, hello, this.#sessions.get(device.handle));
    } else if (!verifyHello(device, key.bytes, frame)) {
      this.#refuse.badTag(device, frame);
    } else if (answeredAt !== undefined) {
      this.#refuse.repeatedHello(device, now - answeredAt);
    } else {
      this.#hellos.add(id, now);
      const ticket = this.#tickets.issue(now);
      const secrets = this.#tickets.secretsFor(device.handle, key.bytes, { ...hello, ticket });
      const welcome = { secrets, ticket, serverTime: Math.floor(this.#host.now()) };
      const salt = this.#host.random(16);
      this.#host.publish(device.handle, sealWelcome(device, key.bytes, hello.challenge, salt, welcome));
    }
  }

  #confirm(device: Device, frame: Uint8Array): Uplink | undefined {
    const latest = this.#current(device);
    if (latest?.state !== 'ended' && latest?.channel.isNamedIn(frame))
      return this.#inSession(latest, device, frame);

    const terms = readTerms(frame);
    const ticket = readBigEndian(terms.ticket);
    const now = this.#host.monotonic();
    const key = keyOf(device, terms.keyVersion);
    const channel =
      key && new Channel(device, DOWN, this.#tickets.secretsFor(device.handle, key.bytes, terms));
    // An id that today's secret does not give is from before a restart, and its tag cannot be judged.
    if (!channel?.isNamedIn(frame) || ticket <= (latest?.ticket ?? 0)) {
      this.#refuse.outOfSession(device, frame, latest);
      return undefined;
    }
    const plaintext = channel.open(frame);
    if (plaintext === undefined) this.#refuse.badTag(device, frame);
    const message = plaintext && this.#decode(device, frame, plaintext);
    if (message?.type !== 'profile') return undefined;
    if (!this.#tickets.isFresh(terms.ticket, now, patienceFor(message.listen))) {
      this.#refuse.outOfSession(device, frame, latest);
      return undefined;
    }

    const { handle } = device;
    const profile = this.#profiles.share(message.profile);
    const clock = new DeviceClock(profile.drift, message.now, now);
    const { keyVersion } = terms;
    const boot = toHex(terms.boot);
    const session = new Session<Outgoing>({ handle, channel, boot, ticket, keyVersion, profile, clock, now });
    const counter = counterOf(frame);
    channel.accept(counter);
    session.recent.note(counter, now);
    if (latest) this.#displace(latest, session, device);
    this.#sessions.set(handle, session);
    const begin = (current: Device): void => {
      this.#conversation.begin(session, current, message.listen);
      this.#conversation.hear(session, current, message, counter, now);
    };
    if (keyVersion === device.key.version) begin(device);
    else this.#promote(session, device, begin).catch((error) => this.#host.failed(error));
    return message;
  }

  #displace(old: Session<Outgoing>, session: Session<Outgoing>, device: Device): void {
    this.#conversation.end(old);
    session.previous = {
      channel: old.channel,
      recent: old.recent,
      keyVersion: old.keyVersion,
      boot: old.boot,
    };
    session.displacedBoots = old.displacedBoots;
    if (old.boot === session.boot) return;
    if (old.displacedBoots?.includes(session.boot)) this.#refuse.clone(device);
    const others = old.displacedBoots?.filter((boot) => boot !== session.boot) ?? [];
    session.displacedBoots = [old.boot, ...others].slice(0, DISPLACED_BOOTS_KEPT);
  }

  async #promote(session: Session<Outgoing>, device: Device, begin: (device: Device) => void): Promise<void> {
    try {
      const isPromoted = await this.#host.promote(device, session.keyVersion);
      const promoted = this.#host.device(device.handle);
      if (isPromoted && promoted && session.state === 'promoting' && session.isOpenTo(promoted))
        begin(promoted);
    } finally {
      if (session.state === 'promoting') this.#conversation.end(session);
    }
  }

  #data(device: Device, frame: Uint8Array): Uplink | undefined {
    const latest = this.#current(device);
    if (latest?.state === 'live' && latest.channel.isNamedIn(frame))
      return this.#inSession(latest, device, frame);
    if (this.#refuse.outOfSession(device, frame, latest) !== 'auth-failure') {
      this.#host.publish(device.handle, sealHint(device, device.key, this.#host.random(16), frame));
    }
    return undefined;
  }

  #inSession(session: Session<Outgoing>, device: Device, frame: Uint8Array): Uplink | undefined {
    const plaintext = session.channel.open(frame);
    if (plaintext === undefined) {
      this.#refuse.badTag(device, frame);
      return undefined;
    }
    const counter = counterOf(frame);
    const now = this.#host.monotonic();
    if (!session.channel.accept(counter)) {
      this.#refuse.copy(device, session.recent.includes(counter, now));
      return undefined;
    }
    session.recent.note(counter, now);
    const message = this.#decode(device, frame, plaintext);
    if (message && session.state === 'live') this.#conversation.hear(session, device, message, counter, now);
    return message;
  }

  #decode(device: Device, frame: Uint8Array, plaintext: Uint8Array): Uplink | undefined {
    try {
      const message = decodeUplink(plaintext, this.#conversation.extensions.byUplink);
      if ((frame[0] === CONFIRM) === (message?.type === 'profile')) return message;
      this.#refuse.badMessage(device, 'a profile belongs in a confirm, and nothing else does');
    } catch (error) {
      this.#refuse.badMessage(device, problemOf(error));
    }
    return undefined;
  }

  /** The device's latest session, ended first if its key or its counters are no longer good. */
  #current(device: Device): Session<Outgoing> | undefined {
    const session = this.#sessions.get(device.handle);
    if (session && (!session.isOpenTo(device) || session.channel.exhausted)) this.#conversation.end(session);
    return session;
  }

  #ifLive(handle: string, act: (session: Session<Outgoing>, device: Device) => void): void {
    const device = this.#host.device(handle);
    const session = device ? this.#current(device) : this.#sessions.get(handle);
    if (session?.state !== 'live') return;
    if (device) act(session, device);
    else this.#conversation.end(session);
  }
}

function keyOf({ key, pendingKey }: KnownDevice, version: number): VersionedKey | undefined {
  return [key, pendingKey].find((candidate) => candidate?.version === version);
}
