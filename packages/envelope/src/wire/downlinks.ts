import { SUITE_NAMES } from '../bundle.ts';
import { fromHex, toHex } from '../bytes.ts';
import type { Command, Membership } from '../model.ts';
import type { JsonObject } from '../values.ts';
import { CborReader, checkJson, encodeCbor } from './cbor.ts';
import type { ExtensionDownlink, ExtensionMessage } from './extensions.ts';

/** What a data frame of the largest size can hold. */
export const MAX_PLAINTEXT_BYTES = 4068;
export const MAX_GROUPS = 4;

type LinkDownlink =
  | { type: 'ack'; counter: number; next: number; more: boolean; serverTime?: number; abilities?: number }
  | { type: 'command'; number: number; deadline: number; command: Command }
  | { type: 'desired'; version: number; properties: JsonObject }
  | { type: 'describe' }
  | { type: 'rotation-offer'; keyVersion: number; serverPublic: Uint8Array }
  | { type: 'rotation-commit'; keyVersion: number }
  | { type: 'groups'; version: number; memberships: readonly Membership[] };

export type Downlink = LinkDownlink | ({ type: 'extension' } & ExtensionDownlink);
export type ReceivedDownlink = LinkDownlink | ExtensionMessage;

/** Throws if a user's value in the message cannot be sent. */
export function encodeDownlink(message: Downlink): Uint8Array {
  switch (message.type) {
    case 'ack': {
      const { counter, next, more, serverTime, abilities } = message;
      if (abilities) return encodeCbor([0, counter, next, more, serverTime ?? null, abilities]);
      return encodeCbor([0, counter, next, more, ...(serverTime === undefined ? [] : [serverTime])]);
    }
    case 'command': {
      const { subject, feature, payload } = message.command;
      checkJson(payload);
      return encodeCbor([1, message.number, message.deadline, subject, feature, payload]);
    }
    case 'desired':
      checkJson(message.properties);
      return encodeCbor([2, message.version, message.properties]);
    case 'describe':
      return encodeCbor([3]);
    case 'rotation-offer':
      return encodeCbor([4, message.keyVersion, message.serverPublic]);
    case 'rotation-commit':
      return encodeCbor([5, message.keyVersion]);
    case 'groups':
      return encodeCbor([6, message.version, message.memberships.slice(0, MAX_GROUPS).map(writeMembership)]);
    case 'extension':
      return encodeCbor([message.number, ...message.items]);
  }
}

/** How many items each type of downlink has at least. */
const LENGTHS = [4, 6, 3, 1, 3, 2, 3];

/** Undefined for a type that is neither the link's nor among `extensions`. Throws for anything malformed. */
export function decodeDownlink(
  plaintext: Uint8Array,
  extensions?: { has(type: number): boolean },
): ReceivedDownlink | undefined {
  const reader = new CborReader(plaintext);
  const length = reader.array(1);
  const type = reader.count();
  if (length < (LENGTHS[type] ?? 0)) throw new Error('too few items');
  switch (type) {
    case 0:
      return readAck(reader, length);
    case 1:
      return {
        type: 'command',
        number: reader.count(),
        deadline: reader.count(),
        command: readCommand(reader),
      };
    case 2:
      return { type: 'desired', version: reader.count(), properties: reader.map() };
    case 3:
      return { type: 'describe' };
    case 4:
      return { type: 'rotation-offer', keyVersion: reader.count(), serverPublic: reader.bytes(32) };
    case 5:
      return { type: 'rotation-commit', keyVersion: reader.count() };
    case 6:
      return { type: 'groups', version: reader.count(), memberships: readMemberships(reader) };
    default:
      if (!extensions?.has(type)) return undefined;
      return { type: 'extension', number: type, items: reader, count: length - 1 };
  }
}

function readAck(reader: CborReader, length: number): LinkDownlink {
  const [counter, next, more] = [reader.count(), reader.count(), reader.json() === true];
  const serverTime = length > 4 ? reader.json() : null;
  const abilities = length > 5 ? reader.json() : null;
  return {
    type: 'ack',
    counter,
    next,
    more,
    ...(typeof serverTime === 'number' && { serverTime }),
    ...(typeof abilities === 'number' && { abilities }),
  };
}

function readCommand(reader: CborReader): Command {
  const subject = reader.text();
  const feature = reader.json();
  if (feature !== null && typeof feature !== 'string') throw new Error('expected text or null');
  return { subject, feature, payload: reader.json() };
}

function writeMembership({ groupId, name, epoch, seed, expires, suite }: Membership): unknown[] {
  return [fromHex(groupId), name, epoch, seed, expires, SUITE_NAMES.indexOf(suite)];
}

function readMemberships(reader: CborReader): Membership[] {
  const memberships: Membership[] = [];
  for (let left = reader.array(0); left > 0; left--) {
    const length = reader.array(6);
    const groupId = toHex(reader.bytes(8));
    const group = { groupId, name: reader.text(), epoch: reader.count(), seed: reader.bytes(16) };
    const expires = reader.count();
    const suite = SUITE_NAMES[reader.count()];
    reader.skip(length - 6);
    if (suite !== undefined) memberships.push({ ...group, expires, suite });
  }
  return memberships;
}
