import { Backlog } from '../backlog/backlog.ts';
import { toHex } from '../bytes.ts';
import type { Profile } from '../model.ts';
import type { JsonObject } from '../values.ts';
import { encodeCbor } from '../wire/cbor.ts';
import { counterOf } from '../wire/channel.ts';
import { type Downlink, decodeDownlink, type ReceivedDownlink } from '../wire/downlinks.ts';
import { type Address, DATA, frameType, HINT, WELCOME } from '../wire/frames.ts';
import { openHint } from '../wire/handshake.ts';
import { encodeNotice, encodePatch, type Notice } from '../wire/uplinks.ts';
import { answerCommand, answerDesired, answerOffer } from './answers.ts';
import { Delivery, type Send } from './delivery.ts';
import { Dialler } from './dialler.ts';
import type { DeviceExtension, SessionLink } from './extensions.ts';
import { Groups } from './groups.ts';
import type { DeviceHost, DeviceIdentity, DeviceOptions } from './host.ts';
import { Keyring } from './keyring.ts';
import { Outbox } from './outbox.ts';
import { Patience } from './patience.ts';
import { completeOptions, profileOf } from './profile.ts';
import type { Session } from './session.ts';

const HINT_JITTER_MS = 1000;
const NEVER = Number.POSITIVE_INFINITY;

/** A device's end of the link, from one cold start to the next. It sets no timers: call `tick` by `dueAt`. */
export class DeviceEnd {
  readonly groups: Groups;
  /** Frames that were not authentic or made no sense. */
  refused = 0;
  readonly #address: Address;
  readonly #options: Required<DeviceOptions>;
  readonly #profile: Profile;
  readonly #host: DeviceHost;
  readonly #keyring: Keyring;
  readonly #dialler: Dialler;
  readonly #outbox: Outbox;
  readonly #backlog: Backlog | undefined;
  readonly #patience = new Patience();
  readonly #extensions: readonly DeviceExtension[];
  readonly #byDownlink = new Map<number, DeviceExtension>();
  /** The latest established session, for the extensions. */
  #link: SessionLink | undefined;
  #isConnected = false;
  /** The session's counter when the broker last connected. */
  #connectedWith = 0;
  #session: Session | undefined;
  /** Defined while a session stands and no handshake is under way. */
  #delivery: Delivery | undefined;
  /** The delivery that silence alone has interrupted. A late ack resumes it. */
  #interrupted: Delivery | undefined;

  constructor({ handle, suite, keys }: DeviceIdentity, host: DeviceHost, options: DeviceOptions = {}) {
    this.#address = { handle, suite };
    this.#options = completeOptions(options);
    this.#host = host;
    this.#keyring = new Keyring(keys, host);
    this.#dialler = new Dialler(this.#address, this.#keyring, this.#patience, host);
    this.#outbox = new Outbox(this.#options.queueLimit);
    this.groups = new Groups(handle, this.#options.drift, this.#patience, host);
    this.#backlog =
      host.log &&
      new Backlog(host.log, {
        handle,
        outbox: this.#outbox,
        monotonic: () => host.monotonic(),
        random: (length) => host.random(length),
        link: () => (this.online ? 'online' : !this.#isConnected && this.#link ? 'lost' : 'connecting'),
        patience: () => this.#patience.listen,
        boot: () => toHex(this.#dialler.boot),
        timeKnown: () => this.groups.clock.lastSet,
      });
    this.#extensions = [...(host.extensions ?? []), ...(this.#backlog ? [this.#backlog] : [])];
    this.#profile = profileOf(this.#options, host, this.#extensions);
    for (const extension of this.#extensions)
      for (const type of extension.downlinks) this.#byDownlink.set(type, extension);
  }

  get online(): boolean {
    return this.#isConnected && this.#delivery !== undefined;
  }

  /** Readings that are not yet acknowledged. */
  get held(): number {
    const inLog = this.#backlog?.size ?? 0;
    return this.#outbox.size + Math.max(0, inLog - this.#outbox.loggedCount);
  }

  /** Whether to wait before `report`, which would push the oldest reading out, or into the log. */
  get full(): boolean {
    if (!this.#outbox.full) return false;
    return this.online || this.#outbox.exhausted || !this.#backlog?.relievesOutbox;
  }

  get keyVersion(): number {
    return this.#keyring.newest.version;
  }

  /** The monotonic time by which to call `tick`. Any other call may change it. */
  get dueAt(): number {
    const dueAt = this.#isConnected ? (this.#delivery?.dueAt ?? this.#dialler.dueAt) : undefined;
    const extensions = this.online ? this.#extensions.map((extension) => extension.dueAt) : [];
    return Math.min(
      dueAt ?? NEVER,
      this.groups.heldUntil ?? NEVER,
      this.#backlog?.keepAt ?? NEVER,
      ...extensions,
    );
  }

  /** Call once the broker has granted the subscription, each time. */
  connected(): void {
    this.#isConnected = true;
    this.#connectedWith = this.#session?.channel.counter ?? 0;
    this.groups.hold();
    if (this.#delivery) this.#delivery.askNow();
    else this.#dial();
    this.tick();
  }

  disconnected(): void {
    this.#isConnected = false;
  }

  /** Deadlines mean nothing once the clock has stood still or leapt, so the session ends. */
  clockJumped(): void {
    this.#backlog?.beginNewRun();
    this.#session = undefined;
    this.#dial();
  }

  /** Queues a merge patch of features. Throws, naming the cause, if it is too large or not JSON. */
  report(patch: JsonObject): void {
    if (this.#outbox.exhausted)
      throw new RangeError('No more readings fit until those held are acknowledged.');
    const encoded = encodePatch(patch);
    if (this.#outbox.full) this.#backlog?.keep();
    this.#outbox.add(encoded, this.#now());
    this.tick();
  }

  /** Writes the readings that it holds to the log now. Returns whether all would outlive a power cut. */
  keep(): boolean {
    return this.#backlog?.keep() ?? this.#outbox.size === 0;
  }

  /** Asks for an acknowledgement now. */
  flush(): void {
    this.#delivery?.askNow();
    this.tick();
  }

  tick(): void {
    if (this.#backlog && this.#host.monotonic() >= this.#backlog.keepAt) this.#backlog.keepDue();
    if (!this.#isConnected) return;
    const now = this.#now();
    const delivery = this.#delivery;
    if (delivery && this.#link) this.#backlog?.prepareCopies(this.#link);
    if (delivery?.run(now, this.refused) === false) {
      this.#dial();
      this.#interrupted = delivery;
    }
    if (this.#delivery && this.#link) for (const extension of this.#extensions) extension.tick(this.#link);
    if (this.#host.monotonic() < (this.#dialler.dueAt ?? NEVER)) return;
    if (this.#dialler.step(now) && this.#session) {
      const { listen } = this.#patience;
      const profile = encodeNotice(now, { type: 'profile', listen, profile: this.#profile });
      this.#host.publish(this.#session.channel.seal(profile, this.#session.terms));
    }
  }

  /** Takes whatever arrived on the device's down topic. */
  receive(frame: Uint8Array): void {
    const type = frameType(frame);
    const isGood =
      (type === DATA && this.#data(frame)) ||
      (type === WELCOME && this.#welcome(frame)) ||
      (type === HINT && this.#hint(frame));
    if (isGood) this.tick();
    else this.refused++;
  }

  #welcome(frame: Uint8Array): boolean {
    const welcome = this.#dialler.welcome(frame, this.#now());
    if (welcome === undefined) return false;
    this.#session = welcome.session;
    this.#interrupted = undefined;
    this.#connectedWith = 0;
    this.groups.clock.set(welcome.unixTime);
    this.#prolongHold();
    return true;
  }

  #hint(frame: Uint8Array): boolean {
    const hint = openHint(this.#address, this.#keyring.all, frame);
    if (hint === undefined) return false;
    const session = this.#session;
    const isForUs = session?.channel.isNamedIn(hint.session, 0) && session.sealedLately(hint.refusedTag);
    if (isForUs && this.#delivery) this.#dial(HINT_JITTER_MS);
    if (isForUs) this.#interrupted = undefined;
    return true;
  }

  #data(frame: Uint8Array): boolean {
    const session = this.#session;
    const plaintext = session?.channel.isNamedIn(frame) ? session.channel.open(frame) : undefined;
    if (session === undefined || plaintext === undefined) return false;
    if (!session.channel.accept(counterOf(frame))) return false;
    this.#prolongHold();
    if (!session.established) this.#establish(session);
    let message: ReceivedDownlink | undefined;
    try {
      message = decodeDownlink(plaintext, this.#byDownlink);
      if (message?.type === 'extension' && this.#link)
        this.#byDownlink.get(message.number)?.receive(this.#link, message);
    } catch {
      return false;
    }
    if (message) this.#obey(session, message);
    return true;
  }

  #establish(session: Session): void {
    session.established = true;
    this.#keyring.prove(session.key);
    this.#dialler.stop();
    const send: Send = (plaintext, askedAt) => this.#send(session, plaintext, askedAt);
    this.#delivery = new Delivery(session, this.#outbox, this.#options, this.#patience, this.#now(), send);
    const patience = this.#patience;
    this.#link = {
      get serverAbilities() {
        return session.serverAbilities;
      },
      get patience() {
        return patience.listen;
      },
      now: () => this.#now(),
      send: (type, items) => send(encodeCbor([type, this.#now(), ...items])),
    };
  }

  #obey(session: Session, message: ReceivedDownlink): void {
    const say = (notice: Notice): void => this.#send(session, encodeNotice(this.#now(), notice));
    switch (message.type) {
      case 'ack':
        this.#learnFrom(session, message);
        this.#acknowledged(message.counter, message.next);
        session.serverAbilities = message.abilities ?? 0;
        if (this.#link) for (const extension of this.#extensions) extension.acknowledged?.(this.#link);
        break;
      case 'command':
        answerCommand(session, message, this.#host, say);
        break;
      case 'desired':
        answerDesired(session, message, this.#host, say);
        break;
      case 'describe':
        for (const [index, item] of this.#options.declarations.entries())
          say({ type: 'declaration', index, item });
        break;
      case 'rotation-offer':
        if (this.#extensions.some((extension) => extension.holdsKeys)) break;
        answerOffer(session, message, this.#address.handle, this.#host, say);
        break;
      case 'rotation-commit': {
        const key = session.exchange?.key;
        const isDue = key?.version === message.keyVersion && key !== this.#keyring.newest;
        if (isDue && this.#keyring.add(key, session.key)) this.#dial();
        break;
      }
      case 'groups':
        if (message.version < session.groupsVersion) break;
        session.groupsVersion = message.version;
        this.groups.replace(message.memberships);
        this.#host.groupsChanged?.();
        say({ type: 'groups-result', version: message.version });
    }
  }

  /** The server is up, so its word on the seeds is worth waiting for. */
  #prolongHold(): void {
    if (this.groups.heldUntil !== undefined) this.groups.hold();
  }

  #learnFrom(session: Session, { counter, more, serverTime }: Extract<Downlink, { type: 'ack' }>): void {
    if (!more && counter >= this.#connectedWith) this.groups.release();
    // A new seed may have been lost on its way, and the server repeats it to a sleeper only when asked.
    if (this.groups.heldUntil !== undefined) this.#delivery?.askBy(this.#now() + this.#patience.listen);
    const askedAt = session.answered(counter);
    if (askedAt === undefined) return;
    const roundTrip = this.#now() - askedAt;
    this.#patience.observe(roundTrip);
    if (serverTime !== undefined) this.groups.clock.correct(serverTime, roundTrip);
  }

  #acknowledged(counter: number, next: number): void {
    if (this.#interrupted) {
      this.#dialler.stop();
      this.#delivery = this.#interrupted;
      this.#interrupted = undefined;
    }
    if (this.#delivery) this.#delivery.acknowledged(counter, next, this.#now());
    else this.#outbox.release(next);
    if (!this.#outbox.exhausted || this.#outbox.size > 0) return;
    // Sequences never repeat within a boot, so it takes a new one to go on.
    this.#dialler.boot = this.#host.random(8);
    this.#outbox.nextSequence = 0;
    this.#session = undefined;
    this.#dial();
  }

  #send(session: Session, plaintext: Uint8Array, askedAt?: number): void {
    if (session !== this.#session) return;
    this.#host.publish(session.sealData(plaintext, askedAt));
    if (!session.channel.exhausted) return;
    this.#session = undefined;
    this.#dial();
  }

  /** Starts a handshake. The session that stands is still heard until a welcome replaces it. */
  #dial(jitter = 0): void {
    this.#delivery = undefined;
    this.#interrupted = undefined;
    this.#dialler.restart(jitter);
  }

  #now(): number {
    return Math.floor(this.#host.monotonic());
  }
}
