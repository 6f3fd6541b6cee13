/** Virtual time and seeded chance: the same seed always tells the same story. */
export class Timeline {
  now = 0;
  #state;
  /** Latest first. */
  #events = [];

  constructor(seed) {
    this.#state = Math.imul(seed + 1, 0x9e3779b1);
  }

  /** From 0 up to 1. */
  chance() {
    this.#state = (this.#state + 0x9e3779b9) | 0;
    let mixed = Math.imul(this.#state ^ (this.#state >>> 16), 0x21f0aaad);
    mixed = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
    return ((mixed ^ (mixed >>> 15)) >>> 0) / 2 ** 32;
  }

  below(limit) {
    return Math.floor(this.chance() * limit);
  }

  pick(items) {
    return items[this.below(items.length)];
  }

  random = (length) => {
    const bytes = Buffer.alloc(length);
    for (let i = 0; i < length; i++) bytes[i] = this.below(256);
    return bytes;
  };

  after(delay, act) {
    const at = this.now + Math.max(0, delay);
    const events = this.#events;
    let index = events.length;
    for (; index > 0 && events[index - 1].at <= at; index--) events[index] = events[index - 1];
    events[index] = { at, act };
  }

  /** An event that returns true has settled a promise, whose reactions run before the next one. */
  async pass(duration, isDone = () => false) {
    const end = this.now + duration;
    while (this.#events.at(-1)?.at <= end) {
      const { at, act } = this.#events.pop();
      this.now = at;
      if (act() === true) for (let turn = 0; turn < 6; turn++) await undefined;
      if (isDone()) return;
    }
    this.now = end;
  }
}
