import { BACKLOG } from '../backlog/messages.ts';
import { type Downlink, encodeDownlink, MAX_PLAINTEXT_BYTES } from '../wire/downlinks.ts';
import type { KnownDevice, OutgoingCommand, ServerHost } from './host.ts';
import type { Session, Subject } from './session.ts';

const FIRST_RETRY_MS = 1000;
const LONGEST_RETRY_MS = 8000;
/** After this many, a question rests until the device is heard again. */
const MAX_TRIES = 10;

/** Sends downlinks, and repeats those that need an answer. Only sessions in `busy` cost time in a tick. */
export class Questions<Device extends KnownDevice, Outgoing extends OutgoingCommand> {
  readonly busy = new Set<Session<Outgoing>>();
  /** The server's, as the ack announces them to devices that have an extension. */
  abilities = 0;
  readonly #host: ServerHost<Device, Outgoing>;

  constructor(host: ServerHost<Device, Outgoing>) {
    this.#host = host;
  }

  /** Replaces the open question on `subject`. False, with none left open, if the device cannot take it. */
  ask(session: Session<Outgoing>, subject: Subject, message: Downlink): boolean {
    if (!fits(message, session.profile.inbox)) {
      this.close(session, subject);
      return false;
    }
    this.#open(session, subject, message);
    this.repeat(session, this.#host.monotonic());
    return true;
  }

  /** Keeps `subject` open, with nothing to send yet. */
  reserve(session: Session<Outgoing>, subject: Subject): void {
    this.#open(session, subject, undefined);
  }

  /** False if no such question was open. */
  close(session: Session<Outgoing>, subject: Subject): boolean {
    const wasOpen = session.questions?.delete(subject) ?? false;
    if (session.questions?.size === 0) session.questions = undefined;
    return wasOpen;
  }

  /** The device was heard, so it is worth asking again. */
  revive(session: Session<Outgoing>, now: number, justWoke: boolean): void {
    for (const question of session.questions?.values() ?? []) {
      question.tries = Math.min(question.tries, 1);
      question.dueAt = Math.min(question.dueAt, justWoke ? now : now + retryWait(session, 0));
    }
    this.busy.add(session);
    this.repeat(session, now);
  }

  /** Sends what is due. False if there will be nothing to send until the device is heard again. */
  repeat(session: Session<Outgoing>, now: number): boolean {
    if (!session.canHear(now)) return false;
    let waiting = false;
    for (const question of session.questions?.values() ?? []) {
      if (question.message === undefined || question.tries >= MAX_TRIES) continue;
      waiting = true;
      if (now < question.dueAt) continue;
      question.dueAt = now + retryWait(session, question.tries++);
      this.send(session, question.message);
    }
    return waiting;
  }

  acknowledge(session: Session<Outgoing>, counter: number, next: number): void {
    const more = session.questions !== undefined;
    session.keptAwake = more && session.profile.sleeps ? { counter, next } : undefined;
    const abilities = session.profile.extensions && this.abilities;
    const ack = { type: 'ack', counter, next, more, ...(abilities && { abilities }) } as const;
    const needsTime = session.isInGroup || session.has(BACKLOG.deviceAbility);
    this.send(session, needsTime ? { ...ack, serverTime: Math.floor(this.#host.now()) } : ack);
  }

  /** Lets a sleeper go back to sleep as soon as it has answered everything. */
  release(session: Session<Outgoing>): void {
    const { keptAwake, questions } = session;
    if (keptAwake && questions === undefined) this.acknowledge(session, keptAwake.counter, keptAwake.next);
  }

  send(session: Session<Outgoing>, message: Downlink): void {
    if (session.state !== 'live' || session.channel.exhausted) return;
    this.#host.publish(session.handle, session.channel.seal(encodeDownlink(message)), message);
    // A sleeper that is told there is no more may sleep at once.
    if (message.type === 'ack' && !message.more) session.listensUntil = 0;
  }

  #open(session: Session<Outgoing>, subject: Subject, message: Downlink | undefined): void {
    session.questions ??= new Map();
    session.questions.set(subject, { message, dueAt: Number.NEGATIVE_INFINITY, tries: 0 });
    this.busy.add(session);
  }
}

/** A slow link carries about four copies in a round trip, however long that is. */
function retryWait({ patience }: Session<unknown>, tries: number): number {
  return Math.max(Math.min(FIRST_RETRY_MS * 2 ** tries, LONGEST_RETRY_MS), patience / 8);
}

function fits(message: Downlink, inbox: number): boolean {
  try {
    return encodeDownlink(message).length <= Math.min(inbox, MAX_PLAINTEXT_BYTES);
  } catch {
    return false;
  }
}
