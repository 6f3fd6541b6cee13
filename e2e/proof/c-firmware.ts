// Puts the C library on a model board, in place of the TypeScript device end.
import { encodeCbor } from '../../packages/envelope/src/wire/cbor.ts';
import { HELLO } from '../../packages/envelope/src/wire/frames.ts';
import { RELEASE_KEY } from '../../packages/envelope/test/support/releases.ts';
import type { Puppet, PuppetState } from '../firmware/puppet.ts';

const POLL_MS = 1000;
const CRASH_AFTER_MS = 2000;
/** About what a schedule's reading takes in the queue. */
const READING_BYTES = 48;

const hex = (bytes: Uint8Array) => Buffer.from(bytes).toString('hex');

/** One boot of the puppet, with as much of a device end's shape as a model board uses. */
class CEnd {
  #puppet: Puppet;
  #device;
  #host;
  #world;
  #state!: PuppetState;
  #polledAt = 0;
  #asleepSince: number | undefined;
  #hasPlannedCuts = false;
  /** The release that runs on trial. */
  #trial;

  constructor(puppet: Puppet, device, host, world) {
    this.#puppet = puppet;
    this.#device = device;
    this.#host = host;
    this.#world = world;
    this.#prepare();
  }

  get online() {
    return this.#state.online === 1 && !this.#state.onTrial;
  }

  get held() {
    return this.#state.held + this.#state.backlog;
  }

  get dueAt() {
    return this.#asleepSince === undefined ? this.#polledAt + POLL_MS : Number.POSITIVE_INFINITY;
  }

  connected() {
    if (this.#polledAt === 0) this.#boot();
    if (!this.#trial?.crashes) this.#call('connect');
  }

  /** A sleeper that may sleep does so deeply, and wakes for whatever comes next. */
  disconnected() {
    const sleepsDeeply = this.#device.options.sleeps && this.#state.maySleep === 1;
    if (this.#asleepSince !== undefined) return;
    this.#call(sleepsDeeply ? 'sleep' : 'disconnect');
    if (sleepsDeeply) this.#asleepSince = this.#now();
  }

  tick() {
    if (this.#asleepSince === undefined) this.#call('poll');
  }

  receive(frame: Uint8Array) {
    // A port drops what its inbox cannot hold.
    if (frame.length > this.#device.storage.inbox) return;
    if (this.#asleepSince === undefined && !this.#trial?.crashes) this.#call('down', hex(frame));
  }

  report(patch) {
    this.#call('patch', hex(encodeCbor(patch)));
  }

  keep() {
    this.#call('keep');
    return this.#state.kept === 1;
  }

  say(line: string) {
    this.#call('say', line);
  }

  /** Does by cable what has happened to the model board while it was off. */
  #prepare() {
    const { storage, keys, handle, suite, options } = this.#device;
    const { time } = this.#world;
    const cable = (verb: string, argument: string) => {
      this.#state = this.#puppet.call(0, verb, argument);
    };
    if (keys[0].version !== undefined) {
      const version = keys[0].version.toString(16).padStart(8, '0');
      const suiteByte = suite === 'ascon-aead128' ? '00' : '01';
      cable('provision', handle + suiteByte + hex(keys[0].bytes) + version + hex(time.random(8)));
    }
    if (!storage.isFormatted) {
      const sectors = options.log ? (options.overflows ? 2 : 32) : 0;
      cable('erase', `${sectors},${options.hasExtras ? hex(RELEASE_KEY) : ''}`);
      storage.isFormatted = true;
    }
    storage.inbox ??= time.pick([1200, 4096]);
    const queue = options.queueLimit * READING_BYTES;
    cable('fit', [options.drift, storage.inbox, queue, options.heartbeat, this.#host.bootName].join());
    this.#hasPlannedCuts = this.#world.isStormy;
    const cuts = [4, 100, 40].map((limit) => (this.#hasPlannedCuts ? time.below(limit) : -1));
    cable('cuts', cuts.join());
  }

  #boot() {
    const device = this.#device;
    this.#call('boot', Number(device.options.sleeps));
    if (this.#state.onTrial) this.#trial = this.#world.started(device, this.#state.onTrial);
    if (this.#trial?.crashes)
      this.#world.time.after(CRASH_AFTER_MS, () => void (device.end === this && device.reboot()));
  }

  #call(verb: string, argument?: string | number) {
    if (this.#device.end !== this) return;
    if (this.#hasPlannedCuts && !this.#world.isStormy) {
      this.#hasPlannedCuts = false;
      this.#puppet.call(this.#now(), 'cuts', '-1,-1,-1');
    }
    if (this.#asleepSince !== undefined) {
      const slept = this.#now() - this.#asleepSince;
      this.#asleepSince = undefined;
      this.#call('wake', slept);
      if (this.#device.end !== this) return;
    }
    const before = this.#state;
    this.#state = this.#puppet.call(this.#now(), verb, argument);
    if (verb !== 'down') this.#polledAt = this.#now() + 1;
    this.#tell(before, this.#state);
  }

  /** Passes on to the model board what one call has done. */
  #tell(before: PuppetState, after: PuppetState) {
    const [device, host] = [this.#device, this.#host];
    if (after !== before || device.keys[0].version !== undefined) {
      const newest = { bytes: Buffer.from(after.key, 'hex') };
      device.keys = after.olderVersion > 0 ? [newest, {}] : [newest];
    }
    if (after.runs > before.runs) host.command({ payload: { id: after.commandId } });
    if (after.applied > before.applied) host.desired({ config: { interval: after.interval } });
    if (after.restartsDelivered > before.restartsDelivered) host.restartDelivered();
    if (after.goodSlot !== before.goodSlot) device.installed.push(this.#trial);
    for (const text of after.frames) {
      const frame = Buffer.from(text, 'hex');
      // A hello's key follows from its challenge, and any other frame's from its session.
      this.#world.sealedWith(frame[0] === HELLO ? text.slice(28, 60) : text.slice(2, 24));
      host.publish(frame);
    }
    if (after.lostPower || after.restarts) device.reboot();
  }

  #now() {
    return Math.floor(this.#host.monotonic());
  }
}

export function cFirmware(puppet: Puppet) {
  return (device, host, _write, world) => new CEnd(puppet, device, host, world);
}
