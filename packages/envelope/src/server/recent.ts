export const DUPLICATE_MS = 10_000;

/** Which of a session's counters arrived lately, in two numbers for each second that had any. */
export class RecentCounters {
  /** Pairs of the latest arrival and the lowest counter of one second, oldest first. */
  #marks: number[] = [];
  #next = 0;

  /** The counters that `arrived` passes over count as arriving with it: a burst can push them out of the window. */
  note(arrived: number, now: number): void {
    const counter = Math.min(arrived, this.#next);
    this.#next = Math.max(this.#next, arrived + 1);
    const marks = this.#marks;
    const last = marks.length - 2;
    const lastArrival = last < 0 ? Number.NEGATIVE_INFINITY : (marks[last] ?? 0);
    if (now - lastArrival > DUPLICATE_MS) {
      this.#marks = [now, counter];
    } else if (Math.floor(now / 1000) === Math.floor(lastArrival / 1000)) {
      marks[last] = now;
      marks[last + 1] = Math.min(counter, marks[last + 1] ?? counter);
    } else {
      let first = 0;
      while (now - (marks[first] ?? now) > DUPLICATE_MS) first += 2;
      // `push` would leave room for 16 more in every session.
      this.#marks = marks.slice(first).concat(now, counter);
    }
  }

  includes(counter: number, now: number): boolean {
    for (let i = 0; i < this.#marks.length; i += 2) {
      if (now - (this.#marks[i] ?? 0) <= DUPLICATE_MS && counter >= (this.#marks[i + 1] ?? 0)) return true;
    }
    return false;
  }
}

const GENERATION = 65_536;

/** When each of the latest hellos was answered. Forgetting one costs only a welcome that nobody takes. */
export class AnsweredHellos {
  #young = new Map<number, number>();
  #old = new Map<number, number>();

  answeredAt(id: number): number | undefined {
    return this.#young.get(id) ?? this.#old.get(id);
  }

  add(id: number, now: number): void {
    if (this.#young.size >= GENERATION) {
      this.#old = this.#young;
      this.#young = new Map();
    }
    this.#young.set(id, Math.floor(now));
  }
}
