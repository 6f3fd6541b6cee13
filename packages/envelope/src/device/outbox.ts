import { isObject } from '../values.ts';
import { CborReader } from '../wire/cbor.ts';

/** The most readings that may be sent and not acknowledged. */
const WINDOW = 256;
const LAST_SEQUENCE = 0xffffff00;

export interface HeldReading {
  sequence: number;
  readonly takenAt: number;
  readonly patch: Uint8Array;
  /** The counter of the frame that last carried it, or undefined if it is to be sent. */
  sentWith: number | undefined;
  wasSent: boolean;
  /** Set once it is in the log: as an `original` if it had been sent by then, else as a `copy`. */
  logged: 'original' | 'copy' | undefined;
}

/** One boot's readings, from when they are taken until the server has them on disk. */
export class Outbox {
  nextSequence = 0;
  maySendCopies = false;
  #held: HeldReading[] = [];
  readonly #limit: number;
  /** Everything before this index has been sent. */
  #scanned = 0;
  readonly #logged = { original: 0, copy: 0 };
  #hasNewCopies = false;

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

  get isHalfFull(): boolean {
    return 2 * this.#held.length > this.#limit;
  }

  get oldestTakenAt(): number {
    return this.#held[0]?.takenAt ?? Number.POSITIVE_INFINITY;
  }

  get loggedCount(): number {
    return this.#logged.original + this.#logged.copy;
  }

  get hasUnlogged(): boolean {
    return this.loggedCount < this.#held.length;
  }

  get hasCopies(): boolean {
    return this.#logged.copy > 0;
  }

  get hasLoggedOriginals(): boolean {
    return this.#logged.original > 0;
  }

  /** When full, a copy makes room, or else the oldest reading, which the server will count as lost. */
  add(patch: Uint8Array, takenAt: number): void {
    if (this.#held.length >= this.#limit && this.hasCopies) this.#dropACopy();
    // An original in the log can only arrive from here, so one more reading may wait beside a queue of those.
    const room = this.#held[0]?.logged === 'original' ? this.#limit + 1 : this.#limit;
    if (this.#held.length >= room) this.#drop(1);
    const sequence = this.nextSequence++;
    this.#held.push({ sequence, takenAt, patch, sentWith: undefined, wasSent: false, logged: undefined });
  }

  /** Copies hold the present values, so they go before the originals that are older. */
  nextToSend(): HeldReading | undefined {
    if (this.hasCopies && !this.maySendCopies) return undefined;
    const copy = this.hasCopies ? this.#held.slice(0, WINDOW).find(isUnsentCopy) : undefined;
    const reading = copy ?? this.#nextInOrder();
    if (reading) reading.wasSent = true;
    return reading;
  }

  #nextInOrder(): HeldReading | undefined {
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

  unlogged(): HeldReading[] {
    return this.#held.filter(({ logged }) => logged === undefined);
  }

  markLogged(readings: readonly HeldReading[]): void {
    for (const reading of readings) {
      reading.logged = reading.wasSent ? 'original' : 'copy';
      this.#logged[reading.logged]++;
      this.#hasNewCopies ||= !reading.wasSent;
    }
  }

  /** Makes ordinary readings of all that it holds. */
  forgetLog(): void {
    for (const reading of this.#held) reading.logged = undefined;
    this.#logged.original = this.#logged.copy = 0;
  }

  /** Of the unsent copies that name the same properties, only the newest stays. */
  dropCoveredCopies(): void {
    if (!this.#hasNewCopies) return;
    this.#hasNewCopies = false;
    const copies = this.#held.filter(isUnsentCopy);
    const newest = new Set(new Map(copies.map((copy) => [namesOf(copy.patch), copy])).values());
    this.#remove((reading) => isUnsentCopy(reading) && !newest.has(reading));
  }

  #dropACopy(): void {
    this.dropCoveredCopies();
    const oldest = this.#held.length >= this.#limit && this.#held.find(isUnsentCopy);
    if (oldest) this.#remove((reading) => reading === oldest);
  }

  /** For copies that were never sent, whose sequences pass to the readings after them. */
  #remove(isRemoved: (reading: HeldReading) => boolean): void {
    const { floor, size } = this;
    this.#held = this.#held.filter((reading) => !isRemoved(reading));
    this.#logged.copy -= size - this.#held.length;
    this.nextSequence = floor;
    for (const reading of this.#held) reading.sequence = this.nextSequence++;
  }

  #drop(count: number): void {
    for (const { logged } of this.#held.splice(0, count)) if (logged) this.#logged[logged]--;
    this.#scanned = Math.max(0, this.#scanned - count);
  }
}

function isUnsentCopy({ logged, wasSent }: HeldReading): boolean {
  return logged === 'copy' && !wasSent;
}

function namesOf(patch: Uint8Array): string {
  return JSON.stringify(new CborReader(patch).map(), (_name, value) => (isObject(value) ? value : 0));
}
