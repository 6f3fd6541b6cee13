/** The most readings that may be sent and not acknowledged. */
const WINDOW = 256;
const LAST_SEQUENCE = 0xffffff00;

export interface HeldReading {
  readonly sequence: number;
  readonly takenAt: number;
  readonly patch: Uint8Array;
  /** The counter of the frame that last carried it, or undefined if it is to be sent. */
  sentWith: number | undefined;
}

/** One boot's readings, from when they are taken until the server has them on disk. */
export class Outbox {
  nextSequence = 0;
  readonly #held: HeldReading[] = [];
  readonly #limit: number;
  /** Everything before this index has been sent. */
  #scanned = 0;

  constructor(limit: number) {
    this.#limit = limit;
  }

  get size(): number {
    return this.#held.length;
  }

  get floor(): number {
    return this.nextSequence - this.#held.length;
  }

  /** The boot has used up its sequences. */
  get exhausted(): boolean {
    return this.nextSequence >= LAST_SEQUENCE;
  }

  get full(): boolean {
    return this.#held.length >= this.#limit || this.exhausted;
  }

  /** Whether nothing more can be sent, or taken in, without an acknowledgement. */
  get stalled(): boolean {
    return this.#scanned >= WINDOW || (this.full && this.#scanned >= this.#held.length);
  }

  /** When full, the oldest reading makes room, and the server will count it as lost. */
  add(patch: Uint8Array, takenAt: number): void {
    if (this.#held.length >= this.#limit) this.#drop(1);
    this.#held.push({ sequence: this.nextSequence++, takenAt, patch, sentWith: undefined });
  }

  nextToSend(): HeldReading | undefined {
    while (this.#scanned < Math.min(WINDOW, this.#held.length)) {
      const reading = this.#held[this.#scanned++];
      if (reading?.sentWith === undefined) return reading;
    }
    return undefined;
  }

  /** Lets go of everything below `next`, and returns how many readings that was. */
  release(next: number): number {
    const count = Math.min(Math.max(0, next - this.floor), this.#held.length);
    this.#drop(count);
    return count;
  }

  /** Marks for sending again what went out no later than frame `counter`. False if there was nothing. */
  resend(counter: number): boolean {
    const missed = this.#held
      .slice(0, WINDOW)
      .filter(({ sentWith }) => sentWith !== undefined && sentWith <= counter);
    for (const reading of missed) reading.sentWith = undefined;
    if (missed.length > 0) this.#scanned = 0;
    return missed.length > 0;
  }

  #drop(count: number): void {
    this.#held.splice(0, count);
    this.#scanned = Math.max(0, this.#scanned - count);
  }
}
