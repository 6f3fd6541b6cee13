import { ApiError } from '../../base/errors.ts';

export const MAX_LONG_SEARCHES = 100;
export const MAX_LONG_SEARCHES_EACH = 25;
/** A user may always have this many, however many the others have. */
const ALWAYS_ALLOWED = 4;

/** Shares the server's time among long searches: one slice in each turn of the event loop, user by user. */
export class Turns {
  /** By user, in the order in which they are served. */
  readonly #waiting = new Map<string, (() => void)[]>();
  readonly #running = new Map<string, number>();
  #total = 0;

  /** Counts a search as long, or refuses it. Returns the way to say that it has ended. */
  admit(user: string): () => void {
    const own = this.#running.get(user) ?? 0;
    if (own >= MAX_LONG_SEARCHES_EACH || (own >= ALWAYS_ALLOWED && this.#total >= MAX_LONG_SEARCHES)) {
      throw new ApiError(
        429,
        'too.many.requests',
        `You have ${own} long searches running. Wait for one to end.`,
      );
    }
    this.#count(user, 1);
    return () => this.#count(user, -1);
  }

  isBusyWith(user: string): boolean {
    return this.#running.has(user);
  }

  next(user: string): Promise<void> {
    return new Promise((resolve) => {
      if (this.#waiting.size === 0) setImmediate(() => this.#serve());
      if (this.#waiting.get(user)?.push(resolve) === undefined) this.#waiting.set(user, [resolve]);
    });
  }

  #serve(): void {
    const [first] = this.#waiting;
    if (!first) return;
    const [user, queue] = first;
    this.#waiting.delete(user);
    queue.shift()?.();
    if (queue.length > 0) this.#waiting.set(user, queue);
    if (this.#waiting.size > 0) setImmediate(() => this.#serve());
  }

  #count(user: string, change: number): void {
    const own = (this.#running.get(user) ?? 0) + change;
    if (own > 0) this.#running.set(user, own);
    else this.#running.delete(user);
    this.#total += change;
  }
}
