import { bigEndian, concat, fromHex, readBigEndian, sameBytes, toHex } from '../bytes.ts';
import { derive } from '../cipher/suites.ts';
import type { Environment, Membership } from '../model.ts';
import type { JsonObject } from '../values.ts';
import { CborReader, checkJson, encodeCbor } from '../wire/cbor.ts';
import {
  AMONG_GROUP,
  frameType,
  GROUP,
  LAST_COUNTER,
  openFrame,
  type Sealing,
  sealFrame,
  sealing,
} from '../wire/frames.ts';
import { MAX_PATCH_BYTES } from '../wire/uplinks.ts';
import { GroupClock } from './group-clock.ts';
import type { Patience } from './patience.ts';

const FRESH_MS = 60_000;
const SENDERS_KEPT = 256;
/** A smaller slack is not worth its bytes. */
const LEAST_SLACK_MS = 1000;
/** A server that stays silent for this many times `listen` is taken to be down. */
const SILENT_LISTENS = 3;

export interface GroupState {
  /** The group's name. */
  readonly group: string;
  /** The handle that the sender gave. Any member could have given it. */
  readonly sender: string;
  /** Unix ms. */
  readonly sentAt: number;
  readonly state: JsonObject;
}

interface Seat {
  readonly membership: Membership;
  own: { salt: Uint8Array; how: Sealing; counter: number } | undefined;
  /** By salt, the one heard longest ago first. */
  readonly senders: Map<string, { how: Sealing; counter: number; sentAt: number }>;
  /** The latest `sentAt` of a sender that was forgotten to make room. */
  forgottenUpTo: number;
}

/** Seals and opens the frames that members exchange without the server. */
export class Groups {
  readonly clock: GroupClock;
  readonly #handle: string;
  readonly #patience: Patience;
  readonly #environment: Environment;
  #seats: Seat[] = [];
  #heldUntil = Number.NEGATIVE_INFINITY;

  constructor(handle: string, driftPpm: number, patience: Patience, environment: Environment) {
    this.clock = new GroupClock(driftPpm, patience, environment);
    this.#handle = handle;
    this.#patience = patience;
    this.#environment = environment;
  }

  get memberships(): Pick<Membership, 'groupId' | 'name'>[] {
    return this.#seats.map(({ membership: { groupId, name } }) => ({ groupId, name }));
  }

  /** While sealing waits for the server's word on the seeds: the monotonic time at which it gives up. */
  get heldUntil(): number | undefined {
    const isHeld = this.#seats.length > 0 && this.#environment.monotonic() < this.#heldUntil;
    return isHeld ? this.#heldUntil : undefined;
  }

  /** A member may have left while the device could not hear, and would still read the seed that it has. */
  hold(): void {
    this.#heldUntil = this.#environment.monotonic() + SILENT_LISTENS * this.#patience.listen;
  }

  release(): void {
    this.#heldUntil = Number.NEGATIVE_INFINITY;
  }

  /** A seed that comes again keeps its counters, or each new session would reopen the door to replays. */
  replace(memberships: readonly Membership[]): void {
    this.release();
    this.#seats = memberships.map((membership) => {
      const { groupId, seed } = membership;
      const kept = this.#seats.find(
        (seat) => seat.membership.groupId === groupId && sameBytes(seat.membership.seed, seed),
      );
      const isSame =
        kept?.membership.epoch === membership.epoch && kept.membership.suite === membership.suite;
      return isSame
        ? { ...kept, membership }
        : { membership, own: undefined, senders: new Map(), forgottenUpTo: 0 };
    });
  }

  /** Undefined unless the device holds a live seed for the group of that name, and sealing is not held. */
  seal(name: string, state: JsonObject): { groupId: string; frame: Uint8Array } | undefined {
    checkJson(state);
    const seat = this.#seats.find(({ membership }) => membership.name === name);
    const { now, slack } = this.clock;
    if (seat === undefined || now >= seat.membership.expires) return undefined;
    const message = [now, fromHex(this.#handle), state];
    if (encodeCbor(message).length > MAX_PATCH_BYTES)
      throw new RangeError(`A group's state must fit ${MAX_PATCH_BYTES} bytes.`);
    if (this.heldUntil !== undefined) return undefined;
    if (seat.own === undefined || seat.own.counter >= LAST_COUNTER) {
      const salt = this.#environment.random(16);
      seat.own = { salt, how: senderSealing(seat.membership, salt), counter: 0 };
    }
    const { groupId, epoch } = seat.membership;
    const counter = seat.own.counter++;
    const header = concat(Uint8Array.of(GROUP), bigEndian(epoch, 4), seat.own.salt, bigEndian(counter, 4));
    const plaintext = encodeCbor(slack < LEAST_SLACK_MS ? message : [...message, slack]);
    return { groupId, frame: sealFrame(seat.own.how, counter, header, plaintext) };
  }

  /** Undefined for a frame that is not authentic, fresh and new, and for the device's own. */
  open(groupId: string, frame: Uint8Array): GroupState | undefined {
    const seat = this.#seats.find(({ membership }) => membership.groupId === groupId);
    const { now, slack } = this.clock;
    if (seat === undefined || frameType(frame) !== GROUP) return undefined;
    const { membership, senders } = seat;
    if (readBigEndian(frame, 1, 5) !== membership.epoch || now >= membership.expires) return undefined;
    const salt = toHex(frame.subarray(5, 21));
    const counter = readBigEndian(frame, 21, 25);
    const known = senders.get(salt);
    const how = known?.how ?? senderSealing(membership, fromHex(salt));
    const plaintext = openFrame(how, counter, frame);
    const message = plaintext && readState(plaintext);
    if (message === undefined || message.sender === this.#handle) return undefined;
    const { sentAt, sender, state } = message;
    if (known ? counter <= known.counter : sentAt <= seat.forgottenUpTo) return undefined;
    if (Math.abs(now - sentAt) > FRESH_MS + slack + message.slack) return undefined;

    senders.delete(salt);
    senders.set(salt, { how, counter, sentAt });
    for (const [oldest, forgotten] of senders) {
      if (senders.size <= SENDERS_KEPT) break;
      senders.delete(oldest);
      seat.forgottenUpTo = Math.max(seat.forgottenUpTo, forgotten.sentAt);
    }
    return { group: membership.name, sender, sentAt, state };
  }
}

function senderSealing({ groupId, epoch, seed, suite }: Membership, salt: Uint8Array): Sealing {
  const key = derive('group', [seed, fromHex(groupId), bigEndian(epoch, 4), salt]);
  return sealing({ handle: groupId, suite }, AMONG_GROUP, key);
}

function readState(plaintext: Uint8Array): (Omit<GroupState, 'group'> & { slack: number }) | undefined {
  try {
    const reader = new CborReader(plaintext);
    const length = reader.array(3);
    const message = { sentAt: reader.count(), sender: toHex(reader.bytes(8)), state: reader.map() };
    const slack = length > 3 ? reader.json() : 0;
    return { ...message, slack: typeof slack === 'number' ? slack : 0 };
  } catch {
    return undefined;
  }
}
