import type { Reply } from '../model.ts';
import type { KnownDevice, OutgoingCommand, ServerHost } from './host.ts';
import type { Questions } from './questions.ts';
import type { Session } from './session.ts';

const MISSED_DEADLINE = 408;

/** One command at a time for each session, marked as sent on disk before it leaves. */
export class Commands<Device extends KnownDevice, Outgoing extends OutgoingCommand> {
  readonly #host: ServerHost<Device, Outgoing>;
  readonly #questions: Questions<Device, Outgoing>;
  /** Sessions whose last `markSent` did not succeed, to be tried at the next tick. */
  readonly postponed = new Set<Session<Outgoing>>();

  constructor(host: ServerHost<Device, Outgoing>, questions: Questions<Device, Outgoing>) {
    this.#host = host;
    this.#questions = questions;
  }

  startNext(session: Session<Outgoing>, device: Device): void {
    const now = this.#host.monotonic();
    // A command that stays queued is known not to have run. One sent into silence is not.
    if (session.questions?.has('command') || !session.canHear(now) || session.isOffline(now)) return;
    const command = this.#host.nextCommand(device);
    if (command === undefined) return;
    this.#questions.reserve(session, 'command');
    session.sent = undefined;
    this.#markAndSend(session, device, command).catch((error) => this.#host.failed(error));
  }

  replied(session: Session<Outgoing>, number: number, { status, payload }: Reply): void {
    const { sent } = session;
    if (sent?.number !== number) return;
    session.sent = undefined;
    this.#questions.close(session, 'command');
    this.#host.commandEnded(
      sent.command,
      status === MISSED_DEADLINE
        ? { state: 'not-run', reason: 'expired' }
        : { state: 'replied', status, payload },
    );
  }

  /**
   * Stops waiting for a reply that is long overdue, or whose session has ended. Until then the command is
   * repeated even past its deadline, to draw out a 408 or a reply that was lost.
   */
  giveUpIfHopeless(session: Session<Outgoing>, now: number): void {
    const { sent } = session;
    if (sent === undefined || (session.state === 'live' && now < sent.deadline + session.patience)) return;
    if (!this.#questions.close(session, 'command')) return;
    this.#host.commandEnded(sent.command, { state: 'unknown' });
    this.postponed.add(session);
  }

  async #markAndSend(session: Session<Outgoing>, device: Device, command: Outgoing): Promise<void> {
    let isUnderWay = false;
    try {
      if (!(await this.#host.markSent(device, command))) return;
      const reason = this.#send(session, command);
      if (reason === undefined) isUnderWay = true;
      else this.#host.commandEnded(command, { state: 'not-run', reason });
    } finally {
      if (!isUnderWay) {
        this.#questions.close(session, 'command');
        this.postponed.add(session);
      }
    }
  }

  /** Returns why not, if it was not sent. */
  #send(
    session: Session<Outgoing>,
    command: Outgoing,
  ): 'session-ended' | 'expired' | 'too-large' | undefined {
    if (session.state !== 'live') return 'session-ended';
    const remaining = command.deadline - this.#host.now();
    if (remaining <= 0) return 'expired';
    const deadline = this.#host.monotonic() + remaining;
    const number = ++session.commandNumber;
    const deviceDeadline = Math.floor(session.clock.earliestDeviceTime(deadline));
    const message = { type: 'command', number, deadline: deviceDeadline, command } as const;
    if (!this.#questions.ask(session, 'command', message)) return 'too-large';
    session.sent = { command, number, deadline };
    return undefined;
  }
}
