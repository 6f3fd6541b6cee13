import type { Settings } from '../../base/settings/settings.ts';

/** How long after a user's last request the others still leave room for them. */
const ACTIVE_MS = 2000;
/** How far a user may run ahead of their share, and of their rate, before they are held back. */
const TIME_BURST_MS = 50;
const RATE_BURST_MS = 10_000;
const MAX_WAIT_MS = 10_000;
/** The cost of a user's requests is averaged over about this many. */
const AVERAGED = 64;
/** While others are at work. It holds back a flood of requests whose cost is not known yet. */
const STARTS_PER_TURN = 2;

interface Share {
  /** When their requests so far would be over, at their rate and at their share of the time. */
  rateUntil: number;
  timeUntil: number;
  requests: number;
  spentMs: number;
  /** In this turn of the event loop. */
  started: number;
  readonly waiting: (() => void)[];
}

/**
 * Divides the server's one thread between users. Alone, a user has all of it. While others are at
 * work, a user's requests are spaced out by what their recent ones cost, so that the others fit between.
 */
export class Shares {
  readonly #bySubject = new Map<string, Share>();
  readonly #msPerRequest: number;
  readonly #fraction: number;
  #lastSubject = '';
  #lastAt = Number.NEGATIVE_INFINITY;
  /** When someone other than `#lastSubject` last asked. */
  #otherAt = Number.NEGATIVE_INFINITY;
  #running: { readonly subject: string; readonly since: number } | undefined;

  constructor({ userRate, userShare }: Pick<Settings, 'userRate' | 'userShare'>) {
    this.#msPerRequest = 1000 / userRate;
    this.#fraction = userShare / 100;
  }

  /** Zero, or how long it is until the user may ask again. */
  refusedForMs(subject: string): number {
    const { rateUntil, timeUntil } = this.#shareOf(subject);
    const now = performance.now();
    return Math.max(0, rateUntil - now - RATE_BURST_MS, timeUntil - now - MAX_WAIT_MS);
  }

  /** Books a request, and returns how long it must wait for its turn. */
  book(subject: string): number {
    const share = this.#shareOf(subject);
    const now = performance.now();
    if (subject !== this.#lastSubject) [this.#lastSubject, this.#otherAt] = [subject, this.#lastAt];
    this.#lastAt = now;
    share.rateUntil = Math.max(share.rateUntil, now) + this.#msPerRequest;
    if (now - this.#otherAt > ACTIVE_MS) return 0;
    const start = Math.max(share.timeUntil, now);
    share.timeUntil = start + share.spentMs / Math.max(share.requests, 1) / this.#fraction;
    return Math.max(0, start - now - TIME_BURST_MS);
  }

  /** Starts a booked request, in this turn of the event loop or a later one. */
  start(subject: string, request: () => void): void {
    const share = this.#shareOf(subject);
    if (share.waiting.length === 0 && performance.now() - this.#otherAt > ACTIVE_MS) request();
    else {
      share.waiting.push(request);
      this.#startSome(share);
    }
  }

  /** Charges the user for what runs from now until the thread next waits, as the start of one request. */
  begin(subject: string): void {
    this.#end();
    const share = this.#shareOf(subject);
    if (++share.requests >= 2 * AVERAGED) [share.requests, share.spentMs] = [AVERAGED, share.spentMs / 2];
    const running = { subject, since: performance.now() };
    this.#running = running;
    // A tick that is asked for from a microtask comes after all other microtasks.
    void Promise.resolve().then(() => process.nextTick(() => this.#running === running && this.#end()));
  }

  /** Charges the user for work that a request has left for later, such as its transaction. */
  timed<Result>(subject: string, work: () => Result): Result {
    const since = performance.now();
    try {
      return work();
    } finally {
      this.charge(subject, performance.now() - since);
    }
  }

  charge(subject: string, ms: number): void {
    this.#shareOf(subject).spentMs += ms;
  }

  #startSome(share: Share): void {
    while (share.waiting.length > 0 && share.started < STARTS_PER_TURN) {
      if (share.started++ === 0) {
        setImmediate(() => {
          share.started = 0;
          this.#startSome(share);
        });
      }
      share.waiting.shift()?.();
    }
  }

  #end(): void {
    if (this.#running) this.charge(this.#running.subject, performance.now() - this.#running.since);
    this.#running = undefined;
  }

  #shareOf(subject: string): Share {
    let share = this.#bySubject.get(subject);
    if (share === undefined) {
      share = { rateUntil: 0, timeUntil: 0, requests: 0, spentMs: 0, started: 0, waiting: [] };
      this.#bySubject.set(subject, share);
    }
    return share;
  }
}
