import { type Json, refuseAll } from '../values.ts';
import { readDeclaration } from '../wire/declarations.ts';
import type { ReadingMessage, Uplink } from '../wire/uplinks.ts';
import { Commands } from './commands.ts';
import { Extensions } from './extensions.ts';
import type { KnownDevice, OutgoingCommand, ServerHost } from './host.ts';
import { Questions } from './questions.ts';
import { Rotations } from './rotations.ts';
import type { Session } from './session.ts';

/** What is said inside sessions. Every message that reaches it is authentic and new. */
export class Conversation<Device extends KnownDevice, Outgoing extends OutgoingCommand> {
  readonly extensions: Extensions<Device, Outgoing>;
  readonly #host: ServerHost<Device, Outgoing>;
  readonly #questions: Questions<Device, Outgoing>;
  readonly #commands: Commands<Device, Outgoing>;
  readonly #rotations: Rotations<Device, Outgoing>;

  constructor(host: ServerHost<Device, Outgoing>) {
    this.#host = host;
    this.#questions = new Questions(host);
    this.#commands = new Commands(host, this.#questions);
    this.#rotations = new Rotations(host, this.#questions);
    this.extensions = new Extensions(host, this.#questions);
  }

  begin(session: Session<Outgoing>, device: Device, listen: number): void {
    const { profile } = session;
    session.state = 'live';
    session.listen = listen;
    session.listensUntil = this.#host.monotonic() + listen;
    this.extensions.begin(session, device);
    const notBefore = this.extensions.peer(session, device).unixTime(0);
    this.#host.opened(device, profile, { boot: session.boot, notBefore });
    this.sendDesired(session, device);
    this.sendGroups(session, device);
    if (this.#host.knownDigest(device) === profile.digest) return;
    if (profile.itemCount === 0) {
      this.#host.declared(device, profile.digest, []);
    } else {
      session.declarations = new Map();
      this.#questions.ask(session, 'describe', { type: 'describe' });
    }
  }

  end(session: Session<Outgoing>): void {
    session.state = 'ended';
    this.#commands.giveUpIfHopeless(session, this.#host.monotonic());
    this.#questions.busy.delete(session);
  }

  hear(session: Session<Outgoing>, device: Device, message: Uplink, counter: number, now: number): void {
    session.clock.observe(message.now, now);
    const listen = 'listen' in message ? message.listen : 0;
    const isAnswer = !('listen' in message);
    const justWoke = listen > 0 && !session.canHear(now);
    const isBack = session.isOffline(now);
    session.heardAt = now;
    if (listen > 0) session.listen = listen;
    if (listen > 0 || isAnswer) session.listensUntil = now + session.listen;

    const floor = this.#take(session, device, message, counter);
    if (session.questions !== undefined) this.#questions.revive(session, now, justWoke);
    if (listen > 0 || isAnswer || isBack) this.startWork(session, device);
    if (isAnswer) this.#questions.release(session);
    else if (message.type === 'profile') this.#questions.acknowledge(session, counter, 0);
    else if (listen > 0) this.#acknowledgeOnceSettled(session, device, counter, floor);
  }

  startWork(session: Session<Outgoing>, device: Device): void {
    this.#commands.startNext(session, device);
    this.#rotations.offerIfWanted(session, device);
  }

  sendDesired(session: Session<Outgoing>, device: Device): void {
    const properties = this.#host.desired(device);
    const version = ++session.desiredVersion;
    if (this.#questions.ask(session, 'desired', { type: 'desired', version, properties })) return;
    const reason = `The desired properties are too large or too deep for the device's ${session.profile.inbox}-byte inbox.`;
    this.#host.desiredAnswered(device, refuseAll(properties, reason));
  }

  sendGroups(session: Session<Outgoing>, device: Device): void {
    if (!session.profile.joinsGroups) return;
    const memberships = this.#host.memberships(device);
    const version = ++session.groupsVersion;
    session.isInGroup = memberships.length > 0;
    // Four groups with long names overflow the smallest inbox; fewer is better than old seeds.
    for (let count = memberships.length; count >= 0; count--) {
      const message = { type: 'groups', version, memberships: memberships.slice(0, count) } as const;
      if (this.#questions.ask(session, 'groups', message)) return;
    }
  }

  tick(now: number): void {
    for (const session of this.#questions.busy) {
      this.#commands.giveUpIfHopeless(session, now);
      const isWaiting = this.#questions.repeat(session, now) || session.questions?.has('command');
      if (!isWaiting) this.#questions.busy.delete(session);
    }
    const postponed = [...this.#commands.postponed];
    this.#commands.postponed.clear();
    for (const session of postponed) {
      const device = this.#host.device(session.handle);
      if (device && session.isOpenTo(device)) this.#commands.startNext(session, device);
    }
  }

  /** Acts on a message, and returns the floor that it states, if any. */
  #take(session: Session<Outgoing>, device: Device, message: Uplink, counter: number): number {
    switch (message.type) {
      case 'reading':
        this.#takeReading(session, device, message);
        return message.sequence - message.held;
      case 'status':
        if (counter > session.statusCounter) {
          session.statusCounter = counter;
          session.heartbeat = message.heartbeat;
          this.#host.status(device, message);
        }
        return message.floor;
      case 'declaration':
        this.#takeDeclaration(session, device, message.index, message.item);
        break;
      case 'reply':
        if (message.problem !== undefined)
          this.#host.refused('malformed', device, `The payload of a reply was left out: ${message.problem}`);
        this.#commands.replied(session, message.number, message);
        break;
      case 'desired-result':
        if (message.version === session.desiredVersion && this.#questions.close(session, 'desired')) {
          this.#host.desiredAnswered(device, message.refusals);
        }
        break;
      case 'rotation-answer':
        this.#rotations.answered(session, device, message.keyVersion, message.devicePublic);
        break;
      case 'groups-result':
        if (message.version === session.groupsVersion) this.#questions.close(session, 'groups');
        break;
      case 'extension':
        this.extensions.hear(session, device, message);
        break;
    }
    return 0;
  }

  #takeReading(session: Session<Outgoing>, device: Device, message: ReadingMessage): void {
    const { sequence, held, patch, hasFaults, problem, isCopy } = message;
    if (problem !== undefined) this.#host.refused('malformed', device, `A reading was not valid: ${problem}`);
    const takenAt = this.#takenAt(session, message);
    const floor = sequence - held;
    this.#host.reading(device, { boot: session.boot, sequence, floor, patch, hasFaults, takenAt, isCopy });
  }

  #takeDeclaration(session: Session<Outgoing>, device: Device, index: number, item: Json): void {
    const { declarations, profile } = session;
    if (declarations === undefined || index >= profile.itemCount || declarations.has(index)) return;
    const declaration = readDeclaration(item);
    if (declaration === undefined)
      this.#host.refused('malformed', device, `Declaration ${index} is not valid.`);
    declarations.set(index, declaration);
    if (declarations.size < profile.itemCount) return;
    session.declarations = undefined;
    this.#questions.close(session, 'describe');
    const inOrder = Array.from({ length: profile.itemCount }, (_, at) => declarations.get(at) ?? []).flat();
    this.#host.declared(device, profile.digest, inOrder);
  }

  #acknowledgeOnceSettled(session: Session<Outgoing>, device: Device, counter: number, floor: number): void {
    this.#host.settle(device, session.boot, floor).then(
      (next) => this.#questions.acknowledge(session, counter, next),
      (error) => this.#host.failed(error),
    );
  }

  #takenAt(session: Session<Outgoing>, { now: sealedAt, age, sequence }: ReadingMessage): number {
    const unixNow = this.#host.now();
    const delay = Math.max(0, this.#host.monotonic() - session.clock.serverTime(sealedAt));
    const sentAt = Math.round(unixNow - delay);
    // A better anchor moves the estimates back, which must not put a reading before an earlier one.
    const earliest = sequence > session.lastSequence ? Math.min(session.lastTakenAt, unixNow) : 0;
    session.lastSequence = sequence;
    session.lastTakenAt = Math.max(sentAt - age, earliest);
    return session.lastTakenAt;
  }
}
