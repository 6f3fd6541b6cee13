export const RATE_PERIOD_MS = 2000;
const SAMPLES_KEPT = (5 * 60_000) / RATE_PERIOD_MS;
const SAMPLES_AVERAGED = 3;

/** Readings a second, over the last five minutes. */
export class RateMeter {
  readonly samples: [at: number, perSecond: number][] = [];
  #count = 0;
  #since = Date.now();

  count(): void {
    this.#count++;
  }

  sample(now: number): void {
    if (now > this.#since) this.samples.push([now, round((this.#count * 1000) / (now - this.#since))]);
    if (this.samples.length > SAMPLES_KEPT) this.samples.shift();
    this.#count = 0;
    this.#since = now;
  }

  get current(): number {
    const latest = this.samples.slice(-SAMPLES_AVERAGED);
    return round(latest.reduce((sum, [, rate]) => sum + rate / latest.length, 0));
  }
}

function round(rate: number): number {
  return Math.round(rate * 10) / 10;
}
