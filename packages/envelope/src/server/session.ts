import type { KeyPair } from '../cipher/rotation.ts';
import type { Declaration, Profile } from '../model.ts';
import type { Channel } from '../wire/channel.ts';
import type { Downlink } from '../wire/downlinks.ts';
import { LISTEN_MS, MAX_LISTEN_MS } from '../wire/uplinks.ts';
import type { DeviceClock } from './device-clock.ts';
import type { KnownDevice } from './host.ts';
import { RecentCounters } from './recent.ts';

const SILENCE_GRACE_MS = 5000;

/** The kinds of downlink that wait for an answer. At most one of each is under way. An extension's go by type. */
export type Subject = 'desired' | 'describe' | 'groups' | 'rotation' | 'command' | number;

export interface Question {
  /** Undefined while a durable step must finish first. */
  readonly message: Downlink | undefined;
  dueAt: number;
  tries: number;
}

export interface SentCommand<Outgoing> {
  readonly command: Outgoing;
  readonly number: number;
  /** On the monotonic clock. */
  readonly deadline: number;
}

export interface SessionStart {
  readonly handle: string;
  readonly channel: Channel;
  readonly boot: string;
  readonly ticket: number;
  readonly keyVersion: number;
  readonly profile: Profile;
  readonly clock: DeviceClock;
  readonly now: number;
}

/** A device states a longer `listen` on a slower link, and the server's own waits grow with it. */
export function patienceFor(listen: number): number {
  return Math.min(Math.max(listen, LISTEN_MS), MAX_LISTEN_MS);
}

/** One lost heartbeat is ordinary; a device is offline once it has missed two. */
export function silenceLimit(heartbeat: number): number {
  return 2 * heartbeat + SILENCE_GRACE_MS;
}

/** All that the server remembers of a connected device. What only a busy session needs is left undefined. */
export class Session<Outgoing> {
  readonly handle: string;
  readonly channel: Channel;
  readonly recent = new RecentCounters();
  readonly boot: string;
  readonly ticket: number;
  readonly keyVersion: number;
  readonly profile: Profile;
  readonly clock: DeviceClock;
  readonly confirmedAt: number;

  /** `promoting` until the key that opened it is the device's only one; nothing is sent before then. */
  state: 'promoting' | 'live' | 'ended' = 'promoting';
  /** The session that this one replaced, kept to tell what its late frames are. */
  previous: Pick<Session<Outgoing>, 'channel' | 'recent' | 'keyVersion' | 'boot'> | undefined;
  displacedBoots: string[] | undefined;

  /** When the device was last heard, and the heartbeat that it last stated. */
  heardAt: number;
  heartbeat: number;
  /** Of the latest status, which one that it has overtaken must not undo. */
  statusCounter = -1;

  /** How long the device listens after a frame, and when a sleeper will stop. */
  listen = 0;
  listensUntil = 0;
  /** The last ack, if it told a sleeper to stay awake. */
  keptAwake: { counter: number; next: number } | undefined;

  /** The reading that came last, and the Unix time that it was given. */
  lastSequence = -1;
  lastTakenAt = 0;

  questions: Map<Subject, Question> | undefined;
  desiredVersion = 0;
  groupsVersion = 0;
  /** Members of a group need the time. */
  isInGroup = false;
  commandNumber = 0;
  /** The latest command that has no reply, even if the wait for one has been given up. */
  sent: SentCommand<Outgoing> | undefined;
  declarations: Map<number, Declaration | undefined> | undefined;
  offeredVersion = 0;
  offer: KeyPair | undefined;

  constructor(start: SessionStart) {
    this.handle = start.handle;
    this.channel = start.channel;
    this.boot = start.boot;
    this.ticket = start.ticket;
    this.keyVersion = start.keyVersion;
    this.profile = start.profile;
    this.clock = start.clock;
    this.confirmedAt = start.now;
    this.heardAt = start.now;
    this.heartbeat = start.profile.heartbeat;
  }

  get patience(): number {
    return patienceFor(this.listen);
  }

  /** Whether the device announced the extension with this bit. */
  has(ability: number): boolean {
    return ((this.profile.extensions ?? 0) & ability) !== 0;
  }

  canHear(now: number): boolean {
    return this.state === 'live' && (!this.profile.sleeps || now < this.listensUntil);
  }

  isOffline(now: number): boolean {
    return now - this.heardAt > silenceLimit(this.heartbeat);
  }

  /** False once the device is revoked or its key replaced. */
  isOpenTo(device: KnownDevice): boolean {
    if (device.revoked) return false;
    return device.key.version === this.keyVersion || device.pendingKey?.version === this.keyVersion;
  }
}
