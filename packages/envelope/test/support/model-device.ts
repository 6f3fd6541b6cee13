import { DeviceEnd, Diagnostics } from '../../src/index.ts';
import { updaterOn } from './model-updates.ts';

/** The real device end, with its optional parts if `options.hasExtras`. */
function typeScriptFirmware(device, host, write) {
  const { log, hasExtras } = device.options;
  const restart = { reason: 'power-on', version: host.bootName, build: null, crash: null };
  const diagnostics = new Diagnostics({ ...host, restart });
  const parts = {
    storeKeys: (keys) => write(`storing ${keys.length}`, () => Object.assign(device, { keys })),
    log: log && {
      load: () => log.load(),
      append: (entries) => write('appending', () => log.append(entries)),
      replace: (stored) => write('replacing the log', () => log.replace(stored)),
    },
    extensions: hasExtras ? [updaterOn(device, write), diagnostics] : [],
  };
  const end = new DeviceEnd(device, { ...host, ...parts }, device.options);
  return Object.assign(end, { say: (line) => diagnostics.log(line) });
}

/** A model of a board: storage that outlives a power cut, and a clock of its own. */
export class ModelDevice {
  end;
  /** What it did, over all its boots. */
  reports = [];
  ran = [];
  applied = [];
  said = [];
  /** The releases that it took for good, since it was last erased. */
  installed = [];
  refusals = {};
  storage = {};
  isAsleep = false;
  /** Called before and after each write to storage. */
  onWrite = () => {};
  #world;
  #firmware;
  #boots = 0;
  #wakeAt;
  /** This boot's reports that it still holds. With a log there is no telling which those are. */
  #held = [];

  constructor(
    world,
    handle,
    { clockStart = 0, clockRate = 1, firmware = typeScriptFirmware, ...options } = {},
  ) {
    this.#world = world;
    this.#firmware = firmware;
    Object.assign(this, { handle, clockStart, clockRate, options });
    this.flash();
  }

  get bootName() {
    return `${this.handle}-${this.#boots}`;
  }

  /** Loads the current bundle in place of its keys. */
  flash() {
    const { suite, key } = this.#world.server.vault.get(this.handle);
    Object.assign(this, { suite, keys: [key] });
  }

  /** Loses its log and its updates. */
  erase() {
    Object.assign(this, { storage: {}, installed: [], wasErased: true });
    this.options.log?.erase();
    for (const report of this.reports) report.isKept = false;
  }

  cutPower() {
    this.end = undefined;
  }

  /** Cuts the power for a moment. */
  reboot() {
    const { time } = this.#world;
    this.cutPower();
    time.after(time.below(3000), () => void (this.end || this.boot()));
  }

  boot() {
    const world = this.#world;
    const { time, broker } = world;
    const bootedAt = time.now;
    const isPowered = () => this.end === end;
    this.#boots++;
    const host = {
      bootName: this.bootName,
      monotonic: () => this.clockStart + (time.now - bootedAt) * this.clockRate,
      random: time.random,
      publish: (frame) => isPowered() && broker.publish({ handle: this.handle, way: 'up', frame }),
      command: (command) => {
        this.ran.push({ ...command, at: time.now });
        return { status: 200, payload: command.payload ?? command.subject };
      },
      desired: (properties) => this.applied.push(properties) && this.refusals,
      groupsChanged: () => {},
      restartDelivered: () => world.restartAcknowledged(host.bootName),
    };
    const write = (name, act) => {
      if (isPowered()) this.onWrite(`before ${name}`);
      if (!isPowered()) return false;
      act();
      this.onWrite(`after ${name}`);
      return true;
    };
    const end = this.#firmware(this, host, write, world);
    this.end = end;
    this.clock = host.monotonic;
    this.#held = [];
    this.#wakeAt = Number.POSITIVE_INFINITY;
    this.drive(() => end.connected());
  }

  report(patch) {
    this.drive((end) => {
      const report = { patch, at: this.#world.time.now, end };
      end.report(patch);
      this.reports.push(report);
      if (!this.options.log) this.#held.push(report);
      while (this.#held.length > end.held) this.#held.shift().isPushedOut = true;
    });
  }

  keep() {
    this.drive((end) => {
      if (!end.keep() || this.end !== end) return;
      for (const report of this.reports) if (report.end === end) report.isKept = true;
    });
  }

  say(line) {
    this.said.push(line);
    this.drive((end) => end.say(line));
  }

  /** The image with this checksum is to run from now on. */
  install(crc) {
    this.installed.push(this.#world.started(this, crc));
  }

  receive(frame) {
    this.drive((end) => {
      end.receive(frame);
      for (const report of this.#held.splice(0, this.#held.length - end.held))
        this.#world.acknowledged(report);
    });
  }

  sleep() {
    this.isAsleep = true;
    this.end?.disconnected();
  }

  wake() {
    this.isAsleep = false;
    this.drive((end) => end.connected());
  }

  drive(act) {
    const { end } = this;
    const { time } = this.#world;
    if (end === undefined) return;
    act(end);
    const wakeAt = time.now + Math.max(1, Math.ceil((end.dueAt - this.clock()) / this.clockRate));
    if (this.end !== end || wakeAt >= this.#wakeAt) return;
    this.#wakeAt = wakeAt;
    time.after(wakeAt - time.now, () => {
      if (this.end !== end || this.#wakeAt !== wakeAt) return;
      this.#wakeAt = Number.POSITIVE_INFINITY;
      this.drive(() => end.tick());
    });
  }
}
