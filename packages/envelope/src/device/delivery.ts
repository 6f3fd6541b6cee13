import { encodeNotice, encodeReading } from '../wire/uplinks.ts';
import type { DeviceOptions } from './host.ts';
import type { Outbox } from './outbox.ts';
import type { Session } from './session.ts';

export const LISTEN_MS = 3000;
const ASKS_BEFORE_GIVING_UP = 3;
/** Keeps a server that settles nothing from being flooded with the same readings. */
const RESEND_PAUSE_MS = 250;
const NEVER = Number.POSITIVE_INFINITY;

export type Cadence = Required<Pick<DeviceOptions, 'heartbeat' | 'ackEvery' | 'ackAfter'>>;

/** Decides when readings go out, and when to ask for an acknowledgement. There is one for each session. */
export class Delivery {
  readonly #session: Session;
  readonly #outbox: Outbox;
  readonly #cadence: Cadence;
  readonly #send: (plaintext: Uint8Array) => void;
  #unasked = 0;
  #askedAt = Number.NEGATIVE_INFINITY;
  #askedWith = -1;
  /** When to ask with a status, unless a reading has asked by then. */
  #askBy: number;
  #answerBy = NEVER;
  #misses = 0;
  #pausedUntil = NEVER;

  constructor(
    session: Session,
    outbox: Outbox,
    cadence: Cadence,
    now: number,
    send: (plaintext: Uint8Array) => void,
  ) {
    this.#session = session;
    this.#outbox = outbox;
    this.#cadence = cadence;
    this.#send = send;
    this.#askBy = now + cadence.heartbeat;
    outbox.resend(NEVER);
  }

  get dueAt(): number {
    return Math.min(this.#askBy, this.#answerBy, this.#pausedUntil);
  }

  askNow(): void {
    this.#askBy = Number.NEGATIVE_INFINITY;
  }

  acknowledged(counter: number, next: number, now: number): void {
    const released = this.#outbox.release(next);
    this.#misses = 0;
    this.#answerBy = counter >= this.#askedWith ? NEVER : now + LISTEN_MS;
    if (!this.#outbox.resend(counter)) return;
    if (released === 0) this.#pausedUntil = Math.min(this.#pausedUntil, now + RESEND_PAUSE_MS);
    else this.askNow();
  }

  /** Sends what is due. False once the server has ignored so many requests that the session is in doubt. */
  run(now: number, refused: number): boolean {
    if (now >= this.#answerBy) {
      if (++this.#misses >= ASKS_BEFORE_GIVING_UP) return false;
      this.askNow();
    }
    if (now >= this.#pausedUntil) {
      this.#pausedUntil = NEVER;
      this.askNow();
    }
    if (this.#pausedUntil === NEVER) this.#sendReadings(now);
    if (now >= this.#askBy) {
      const { heartbeat } = this.#cadence;
      this.#noteRequest(now);
      this.#send(
        encodeNotice(now, {
          type: 'status',
          listen: LISTEN_MS,
          floor: this.#outbox.floor,
          heartbeat,
          refused,
        }),
      );
    }
    return true;
  }

  #sendReadings(now: number): void {
    const outbox = this.#outbox;
    const { ackEvery, ackAfter } = this.#cadence;
    for (let reading = outbox.nextToSend(); reading; reading = outbox.nextToSend()) {
      const isLast = reading.sequence === outbox.nextSequence - 1;
      const isTime = now - this.#askedAt >= ackAfter || now >= this.#askBy;
      const asks = ++this.#unasked >= ackEvery || outbox.stalled || (isLast && isTime);
      if (asks) this.#noteRequest(now);
      else this.#askBy = Math.min(this.#askBy, now + ackAfter);
      const { sequence, takenAt, patch } = reading;
      reading.sentWith = this.#session.channel.counter;
      const listen = asks ? LISTEN_MS : 0;
      this.#send(
        encodeReading({ now, listen, sequence, held: sequence - outbox.floor, age: now - takenAt }, patch),
      );
    }
  }

  #noteRequest(now: number): void {
    this.#unasked = 0;
    this.#askedAt = now;
    this.#askedWith = this.#session.channel.counter;
    this.#askBy = now + this.#cadence.heartbeat;
    if (this.#answerBy === NEVER || now >= this.#answerBy)
      this.#answerBy = now + LISTEN_MS * 2 ** this.#misses;
  }
}
