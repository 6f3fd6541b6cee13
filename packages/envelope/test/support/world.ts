import { ModelDevice } from './model-device.ts';
import { ModelServer } from './model-server.ts';
import { Timeline } from './timeline.ts';

const QUIET = ['duplicate', 'stale-session'];

/** Records every packet. `route` says what becomes of each; by default it arrives after 10 ms. */
class ModelBroker {
  recording = [];
  route = (packet) => this.send(packet, 10);
  #world;

  constructor(world) {
    this.#world = world;
  }

  publish(packet) {
    this.recording.push(packet);
    this.route(packet);
  }

  send(packet, delay = 0) {
    this.#world.time.after(delay, () => this.#world.deliver(packet));
  }
}

/** A server, devices and a broker in virtual time. */
export class World {
  violations = [];
  devices = [];
  server = new ModelServer(this);
  broker = new ModelBroker(this);

  constructor(seed = 0, { takesBacklog = true } = {}) {
    this.takesBacklog = takesBacklog;
    this.time = new Timeline(seed);
    this.server.start();
  }

  /** Give `handle` to run a second device from the same bundle. */
  addDevice({ handle, suite = 'ascon-aead128', key = this.time.random(16), ...options } = {}) {
    const chosen = handle ?? this.time.random(8).toString('hex');
    if (handle === undefined) this.server.register(chosen, suite, key);
    const device = new ModelDevice(this, chosen, options);
    this.devices.push(device);
    device.boot();
    return device;
  }

  /** Returns the message, if the server accepted one. */
  deliver({ handle, way, frame }) {
    if (way === 'up') return this.server.end?.receive(handle, frame);
    for (const device of this.devices)
      if (device.handle === handle && !device.isAsleep) device.receive(frame);
    return undefined;
  }

  recordOf(device) {
    return this.server.data.get(device.handle);
  }

  get kinds() {
    return this.server.events.map(({ kind }) => kind);
  }

  get alarms() {
    return this.server.events.filter(({ kind }) => !QUIET.includes(kind));
  }

  pass(duration, isDone) {
    return this.time.pass(duration, isDone);
  }

  committed(_handle, _reading) {}

  acknowledged(_report) {}

  restartAcknowledged(_name) {}

  started(_device, _crc) {}
}

/** A world with one device that has opened its session. */
export async function connected(options) {
  const world = new World();
  const device = world.addDevice(options);
  await world.pass(1000);
  return { world, device, server: world.server, broker: world.broker, handle: device.handle };
}
