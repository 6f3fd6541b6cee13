import type { Profile } from '../model.ts';
import type { ExtensionDownlink, ExtensionMessage } from '../wire/extensions.ts';
import { problemOf } from '../wire/uplinks.ts';
import type { KnownDevice, OutgoingCommand, ServerHost } from './host.ts';
import type { Questions } from './questions.ts';
import type { Session } from './session.ts';

/** A device in one session. It may be kept: once the session has ended, it sends nothing. */
export interface Peer<Device> {
  readonly device: Device;
  /** The same object throughout the session, to key a WeakMap with. */
  readonly session: object;
  /** The boot id, in hex. */
  readonly boot: string;
  readonly profile: Profile;
  /** The Unix time at which the device's clock showed `deviceTime`, by the best estimate. */
  unixTime(deviceTime: number): number;
  /** Sends once. The caller keeps it within `profile.inbox`. */
  send(message: ExtensionDownlink): void;
  /** Sends until `answered`, in place of an open question of that type, and keeps a sleeper awake for it. */
  ask(message: ExtensionDownlink): void;
  /** Closes the open question of that downlink type, if there is one. */
  answered(type: number): void;
}

/** Messages beyond the link's own. An extension hears only of devices that announce `deviceAbility`. */
export interface ServerExtension<Device> {
  /** Masks of one bit each, in the profile's abilities and in the ack's. */
  readonly deviceAbility: number;
  readonly serverAbility: number;
  readonly uplinks: readonly number[];
  /** A session has begun, and the host has not been told yet. What is sent or asked here goes before its first ack. */
  opened?(peer: Peer<Device>): void;
  /** Gets authentic, new messages. A throw counts the message as malformed. */
  receive(peer: Peer<Device>, message: ExtensionMessage & { readonly now: number }): void;
}

/** Hands each extension its own uplinks, and the means to answer. */
export class Extensions<Device extends KnownDevice, Outgoing extends OutgoingCommand> {
  readonly byUplink = new Map<number, ServerExtension<Device>>();
  readonly #all: ServerExtension<Device>[] = [];
  readonly #host: ServerHost<Device, Outgoing>;
  readonly #questions: Questions<Device, Outgoing>;

  constructor(host: ServerHost<Device, Outgoing>, questions: Questions<Device, Outgoing>) {
    this.#host = host;
    this.#questions = questions;
  }

  add(extension: ServerExtension<Device>): void {
    this.#all.push(extension);
    for (const type of extension.uplinks) this.byUplink.set(type, extension);
    this.#questions.abilities |= extension.serverAbility;
  }

  begin(session: Session<Outgoing>, device: Device): void {
    for (const extension of this.#all)
      if (session.has(extension.deviceAbility)) extension.opened?.(this.peer(session, device));
  }

  hear(session: Session<Outgoing>, device: Device, message: ExtensionMessage & { now: number }): void {
    const extension = this.byUplink.get(message.number);
    if (!extension || !session.has(extension.deviceAbility)) return;
    try {
      extension.receive(this.peer(session, device), message);
    } catch (error) {
      const detail = `A message of type ${message.number} was not valid: ${problemOf(error)}`;
      this.#host.refused('malformed', device, detail);
    }
  }

  peer(session: Session<Outgoing>, device: Device): Peer<Device> {
    const [host, questions] = [this.#host, this.#questions];
    return {
      device,
      session,
      boot: session.boot,
      profile: session.profile,
      unixTime: (deviceTime) =>
        Math.round(host.now() - Math.max(0, host.monotonic() - session.clock.serverTime(deviceTime))),
      send: (message) => questions.send(session, { type: 'extension', ...message }),
      ask: (message) => questions.ask(session, message.number, { type: 'extension', ...message }),
      answered: (type) => questions.close(session, type) && questions.release(session),
    };
  }
}
