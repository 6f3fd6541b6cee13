import { type Bundle, type Declaration, Device, type JsonObject, keysInMemory } from '@twinseal/device';
import { isObject, setOwn } from '../../base/json/json.ts';
import { clock } from '../../base/time/clock.ts';
import type { Kind } from './kinds.ts';
import { MODELS, type Model } from './models.ts';

const INTERVAL = { min: 1, max: 3600 };
const INTERVAL_DECLARATION: Declaration = {
  feature: 'config',
  property: 'interval',
  label: 'Reporting interval',
  unit: 's',
  writable: true,
  ...INTERVAL,
};

/** A model behind the real Node client. Its interval is a desired property. */
export class SimulatedDevice {
  readonly device: Device;
  taken = 0;
  readonly #model: Model;
  readonly #usualInterval: number;
  #interval: number;
  #readAt = clock.now();
  #timer: NodeJS.Timeout | undefined;
  #isStopped = false;

  /** `interval` is in seconds. */
  constructor(bundle: Bundle, kind: Kind, interval: number) {
    this.#model = MODELS[kind](bundle.thingId);
    this.#usualInterval = interval;
    this.#interval = interval;
    this.device = new Device(bundle, {
      declarations: [...this.#model.declarations, INTERVAL_DECLARATION],
      queueLimit: 256,
      keyStore: keysInMemory(),
      onCommand: (command) => {
        const result = this.#model.obey(command);
        this.#read();
        return result;
      },
      onDesired: (properties) => this.#configure(properties),
    });
    // The first wait is random, so that a fleet does not report in step.
    this.device.once('online', () => this.#read(Math.random()));
  }

  /** Takes no more readings. Those held still go out until the device is closed. */
  stop(): void {
    this.#isStopped = true;
    clearTimeout(this.#timer);
  }

  #read(shareOfInterval = 1): void {
    if (this.#isStopped) return;
    const now = clock.now();
    const reading = this.#model.read(now, clock.since(this.#readAt, now));
    this.#readAt = now;
    this.taken++;
    this.device.sample({ ...reading, config: { interval: this.#interval } });
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#read(), this.#interval * 1000 * shareOfInterval);
  }

  #configure(properties: JsonObject): JsonObject {
    const refusals: JsonObject = {};
    let interval = this.#usualInterval;
    for (const [feature, values] of Object.entries(properties)) {
      const reasons: JsonObject = {};
      for (const [name, value] of Object.entries(isObject(values) ? values : {})) {
        if (feature !== 'config' || name !== 'interval')
          setOwn(reasons, name, 'This property cannot be set.');
        else if (typeof value === 'number' && value >= INTERVAL.min && value <= INTERVAL.max)
          interval = value;
        else reasons.interval = `The interval must be from ${INTERVAL.min} to ${INTERVAL.max} seconds.`;
      }
      if (Object.keys(reasons).length > 0) setOwn(refusals, feature, reasons);
    }
    if (interval !== this.#interval) {
      this.#interval = interval;
      this.#read();
    }
    return refusals;
  }
}
