import { clock } from '../../base/time/clock.ts';

/** A longer gap between two checks that passed is a time in which the server could not listen. */
const DEAF_AFTER_MS = 3000;

/** When this server's devices were last heard, and since when it has been able to hear them. */
export class Hearing {
  readonly #heardAt = new Map<string, number>();
  /** How many of the rules' silences a thing has passed, where it has passed any. */
  readonly #passed = new Map<string, number>();
  #listeningSince = performance.now();
  #checkedAt = performance.now();

  get listeningMs(): number {
    const now = performance.now();
    return now - this.#checkedAt > DEAF_AFTER_MS ? 0 : now - this.#listeningSince;
  }

  /** Call it each time that the broker and the database were found in reach. */
  confirm(): void {
    if (performance.now() - this.#checkedAt > DEAF_AFTER_MS) this.interrupt();
    this.#checkedAt = performance.now();
  }

  interrupt(): void {
    this.#listeningSince = performance.now();
  }

  heard(thingId: string, at: number): void {
    this.#heardAt.set(thingId, at);
    if (this.#passed.size > 0) this.#passed.delete(thingId);
  }

  /** For a thing that was read from the store, which may be behind the change feed. */
  recall(thingId: string, lastSeen: number): void {
    if (!this.#heardAt.has(thingId)) this.#heardAt.set(thingId, lastSeen);
  }

  rulesChanged(): void {
    this.#passed.clear();
  }

  /** The things that have passed another of these silences. One that has passed them all is forgotten. */
  takeSilent(silencesMs: readonly number[]): string[] {
    const [shortest = 0] = silencesMs;
    const now = clock.now();
    const silent: string[] = [];
    for (const [thingId, at] of this.#heardAt) {
      const silence = clock.since(at, now);
      if (silence < shortest) continue;
      const passed = silencesMs.findLastIndex((ms) => silence >= ms) + 1;
      if (passed > (this.#passed.get(thingId) ?? 0)) silent.push(thingId);
      this.#passed.set(thingId, passed);
      if (passed < silencesMs.length) continue;
      this.#heardAt.delete(thingId);
      this.#passed.delete(thingId);
    }
    return silent;
  }
}
