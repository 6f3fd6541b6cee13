import type { Environment } from '../model.ts';
import type { Patience } from './patience.ts';

/** A device's reckoning of Unix time, which groups and the log of readings need. */
export class GroupClock {
  readonly #drift: number;
  readonly #patience: Patience;
  readonly #environment: Environment;
  #setTo = 0;
  #setAt = 0;

  constructor(driftPpm: number, patience: Patience, environment: Environment) {
    this.#drift = driftPpm / 1e6;
    this.#patience = patience;
    this.#environment = environment;
  }

  get now(): number {
    return Math.floor(this.#setTo + this.#environment.monotonic() - this.#setAt);
  }

  /** The monotonic and the Unix time at the last setting. */
  get lastSet(): [monotonic: number, unixTime: number] | undefined {
    return this.#setTo === 0 ? undefined : [Math.floor(this.#setAt), Math.floor(this.#setTo)];
  }

  /** How far off the reckoning may be, together with the delay of a slow link. */
  get slack(): number {
    return Math.floor(2 * this.#drift * (this.#environment.monotonic() - this.#setAt) + this.#patience.lag);
  }

  set(unixTime: number): void {
    this.#setTo = unixTime;
    this.#setAt = this.#environment.monotonic();
  }

  /** Moves no further than the answer proves, so that a broker cannot set the clock back by holding it. */
  correct(serverTime: number, roundTrip: number): void {
    this.set(Math.min(Math.max(this.now, serverTime), serverTime + roundTrip));
  }
}
