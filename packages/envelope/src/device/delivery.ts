import { encodeNotice, encodeReading, LISTEN_MS } from '../wire/uplinks.ts';
import type { DeviceOptions } from './host.ts';
import type { Outbox } from './outbox.ts';
import type { Patience } from './patience.ts';
import type { Session } from './session.ts';

const ASKS_BEFORE_GIVING_UP = 3;
/** Keeps a server that settles nothing from being flooded with the same readings. */
const RESEND_PAUSE_MS = 250;
const NEVER = Number.POSITIVE_INFINITY;

export type Cadence = Required<Pick<DeviceOptions, 'heartbeat' | 'ackEvery' | 'ackAfter'>>;
/** `askedAt` is given for a message that asks for an acknowledgement. */
export type Send = (plaintext: Uint8Array, askedAt?: number) => void;

/** Decides when readings go out, and when to ask for an acknowledgement. There is one for each session. */
export class Delivery {
  readonly #session: Session;
  readonly #outbox: Outbox;
  readonly #cadence: Cadence;
  readonly #patience: Patience;
  readonly #send: Send;
  #unasked = 0;
  #askedAt = Number.NEGATIVE_INFINITY;
  #askedWith = -1;
  /** When to ask with a status, unless a reading has asked by then. */
  #askBy: number;
  #answerBy = NEVER;
  #misses = 0;
  /** Since when an acknowledgement has been owed. */
  #owedSince = 0;
  #pausedUntil = NEVER;

  constructor(
    session: Session,
    outbox: Outbox,
    cadence: Cadence,
    patience: Patience,
    now: number,
    send: Send,
  ) {
    this.#patience = patience;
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

  askBy(time: number): void {
    this.#askBy = Math.min(this.#askBy, time);
  }

  acknowledged(counter: number, next: number, now: number): void {
    const released = this.#outbox.release(next);
    this.#misses = 0;
    this.#owedSince = now;
    this.#answerBy = counter >= this.#askedWith ? NEVER : now + this.#answerWait();
    if (!this.#outbox.resend(counter)) return;
    if (released === 0) this.#pausedUntil = Math.min(this.#pausedUntil, now + RESEND_PAUSE_MS);
    else this.askNow();
  }

  /** Sends what is due. False once the server has ignored so many requests that the session is in doubt. */
  run(now: number, refused: number): boolean {
    if (now >= this.#answerBy) {
      const isOverdue = now - this.#owedSince >= ASKS_BEFORE_GIVING_UP * this.#patience.listen;
      if (++this.#misses >= ASKS_BEFORE_GIVING_UP && isOverdue) return false;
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
      const { listen } = this.#patience;
      const { floor } = this.#outbox;
      this.#send(encodeNotice(now, { type: 'status', listen, floor, heartbeat, refused }), now);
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
      else this.askBy(now + ackAfter);
      const { sequence, takenAt, patch } = reading;
      reading.sentWith = this.#session.channel.counter;
      const listen = asks ? this.#patience.listen : 0;
      this.#send(
        encodeReading(
          { now, listen, sequence, held: sequence - outbox.floor, age: now - takenAt },
          patch,
          reading.logged === 'copy',
        ),
        asks ? now : undefined,
      );
    }
  }

  #noteRequest(now: number): void {
    this.#unasked = 0;
    this.#askedAt = now;
    this.#askedWith = this.#session.channel.counter;
    this.#askBy = now + this.#cadence.heartbeat;
    if (this.#answerBy === NEVER) this.#owedSince = now;
    if (this.#answerBy === NEVER || now >= this.#answerBy) this.#answerBy = now + this.#answerWait();
  }

  /** On a slow link this is less than a round trip, so that a lost request does not cost a whole one. */
  #answerWait(): number {
    const doublings = Math.min(this.#misses, ASKS_BEFORE_GIVING_UP - 1);
    return Math.max(LISTEN_MS * 2 ** doublings, this.#patience.listen / 3);
  }
}
