import { DeviceEnd } from '../../src/index.ts';

/** The real device end, on a model of a board: flash that outlives a power cut, and a clock of its own. */
export class ModelDevice {
  end;
  /** What it did, over all its boots. */
  reports = [];
  ran = [];
  applied = [];
  refusals = {};
  isAsleep = false;
  /** Called before and after each write to flash. */
  onWrite = () => {};
  #world;
  #wakeAt;
  /** This boot's reports that it still holds. */
  #held = [];

  constructor(world, handle, { clockStart = 0, clockRate = 1, ...options } = {}) {
    this.#world = world;
    Object.assign(this, { handle, clockStart, clockRate, options });
    this.flash();
  }

  /** Erases it, and loads the current bundle. */
  flash() {
    const { suite, key } = this.#world.server.vault.get(this.handle);
    Object.assign(this, { suite, keys: [key] });
  }

  cutPower() {
    this.end = undefined;
  }

  boot() {
    const { time, broker } = this.#world;
    const bootedAt = time.now;
    const isPowered = () => this.end === end;
    const host = {
      monotonic: () => this.clockStart + (time.now - bootedAt) * this.clockRate,
      random: time.random,
      publish: (frame) => isPowered() && broker.publish({ handle: this.handle, way: 'up', frame }),
      command: (command) => {
        this.ran.push({ ...command, at: time.now });
        return { status: 200, payload: command.subject };
      },
      desired: (properties) => this.applied.push(properties) && this.refusals,
      storeKeys: (keys) => {
        if (isPowered()) this.onWrite(`before storing ${keys.length}`);
        if (!isPowered()) return false;
        this.keys = keys;
        this.onWrite(`after storing ${keys.length}`);
        return true;
      },
      groupsChanged: () => {},
      log: this.options.log,
    };
    const end = new DeviceEnd(this, host, this.options);
    this.end = end;
    this.clock = host.monotonic;
    this.#held = [];
    this.#wakeAt = Number.POSITIVE_INFINITY;
    this.drive(() => end.connected());
  }

  report(patch) {
    this.drive((end) => {
      end.report(patch);
      const report = { patch, at: this.#world.time.now, end };
      this.reports.push(report);
      this.#held.push(report);
      if (this.#held.length > end.held) this.#held.shift().isPushedOut = true;
    });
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
