/** A smaller difference between the two clocks is drift, and is followed at once. */
const DRIFT_MS = 1000;
/** A step of the system's clock is believed once it has lasted this long. */
export const STEP_SETTLES_MS = 60_000;
const REMEMBERED_STEPS = 8;
/** A system that tells a time before this program existed has not been told the time yet. */
const EARLIEST = Date.UTC(2025, 0, 1);

export interface Step {
  readonly from: number;
  readonly to: number;
}

/** Times that the clock told before a step. */
interface Stretch {
  readonly start: number;
  readonly end: number;
  /** Added to one of them, gives the monotonic time at which it was told. */
  readonly toMonotonic: number;
}

/**
 * The server's time. It runs on the monotonic clock and is set by the system's, so a short jump of
 * the system's clock changes nothing, and ages stay right when a lasting one is followed.
 */
export class Clock {
  /** Added to the monotonic time, gives the time of day. */
  #offset = Date.now() - performance.now();
  /** The offset before the last step or restart. A clock that returns to it was wrong in between. */
  #formerOffset: number | undefined;
  #doubt: { readonly offset: number; readonly since: number } | undefined;
  /** Set while it goes on from the last run's time, for want of a system clock. */
  #isGuessing = false;
  #told = 0;
  #start = Number.NEGATIVE_INFINITY;
  /** Newest first. */
  #stretches: Stretch[] = [];
  readonly #listeners = new Set<(step: Step) => void>();

  /** Unix time in ms, for all that is stored or shown. Use it in place of `Date.now()`. */
  now(): number {
    const monotonic = performance.now();
    const wall = Date.now();
    const offset = wall - monotonic;
    if (Math.abs(offset - this.#offset) <= DRIFT_MS) {
      this.#offset = offset;
      this.#doubt = undefined;
    } else if (this.#believes(offset, monotonic)) {
      this.#step(offset, monotonic);
    }
    const time = Math.round(monotonic + this.#offset);
    // Drift must not turn the time back.
    if (time > this.#told || time < this.#told - DRIFT_MS) this.#told = time;
    return this.#told;
  }

  /** The ms that have really passed since `now` gave `time`. Use it in place of `now() - time`. */
  since(time: number, now = this.now()): number {
    if (time >= this.#start && time <= now) return now - time;
    const stretch = this.#stretches.find(({ start, end }) => time >= start && time <= end);
    const stepped = stretch ? this.#offset + stretch.toMonotonic : 0;
    return Math.max(0, now - time - (Math.abs(stepped) > DRIFT_MS ? Math.round(stepped) : 0));
  }

  /** The ms left until a deadline that was set at `setAt`; zero or less once it has come. */
  until(deadline: number, setAt: number): number {
    return deadline - setAt - this.since(setAt);
  }

  /** Tells the clock the last time that the previous run stored. */
  resume(lastTime: number): void {
    this.#isGuessing = Date.now() < EARLIEST && lastTime >= EARLIEST;
    if (this.#isGuessing) this.#offset = lastTime - performance.now();
    const [now, monotonic] = [this.now(), performance.now()];
    this.#formerOffset = lastTime - monotonic;
    this.#start = now;
    // The time in between is taken for downtime, unless the clock has gone back.
    const toMonotonic = monotonic - Math.max(now, lastTime);
    this.#stretches = [{ start: Number.NEGATIVE_INFINITY, end: lastTime, toMonotonic }];
  }

  /** Calls `listener` after `now` has followed a step. Returns the way to stop. */
  onStep(listener: (step: Step) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  #believes(offset: number, monotonic: number): boolean {
    if (this.#isGuessing) return monotonic + offset >= EARLIEST;
    if (!this.#doubt || Math.abs(offset - this.#doubt.offset) > DRIFT_MS) {
      this.#doubt = { offset, since: monotonic };
      return false;
    }
    // The second look tells a step from a pause of the process between the readings of the two clocks.
    return this.#isCorrection(offset) || monotonic - this.#doubt.since >= STEP_SETTLES_MS;
  }

  #isCorrection(offset: number): boolean {
    const former = this.#formerOffset;
    return former !== undefined && Math.abs(offset - former) < Math.abs(this.#offset - former) / 2;
  }

  #step(offset: number, monotonic: number): void {
    const step = { from: Math.round(monotonic + this.#offset), to: Math.round(monotonic + offset) };
    const [previous, ...older] = this.#stretches;
    // What looked like a long downtime was a wrong clock.
    if (previous && this.#isCorrection(offset) && -previous.toMonotonic > offset + DRIFT_MS) {
      this.#stretches = [{ ...previous, toMonotonic: -offset }, ...older];
    }
    this.#stretches.unshift({ start: this.#start, end: step.from, toMonotonic: -this.#offset });
    this.#stretches.splice(REMEMBERED_STEPS);
    this.#formerOffset = this.#offset;
    this.#offset = offset;
    this.#start = step.to;
    this.#isGuessing = false;
    this.#doubt = undefined;
    for (const listener of this.#listeners) queueMicrotask(() => listener(step));
  }
}

export const clock = new Clock();
