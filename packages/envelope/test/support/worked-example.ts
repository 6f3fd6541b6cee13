import { createCipheriv } from 'node:crypto';
import { encode } from 'cborg';
import { asconCxof, asconSeal } from '../../src/cipher/ascon.ts';
import { keyPairFrom, sharedSecret } from '../../src/cipher/rotation.ts';

// One conversation, worked from the text of docs/protocol.md with the bare primitives. It shares no
// framing code with the two ends, so that it can check them.

const run = (first, length) => Buffer.from(Array.from({ length }, (_, i) => first + i));
const join = (...parts) =>
  Buffer.concat(parts.map((part) => Buffer.from(typeof part === 'number' ? [part] : part)));
const integer = (value, length) => Buffer.from(value.toString(16).padStart(2 * length, '0'), 'hex');
const derive = (label, ...input) => asconCxof(Buffer.from(`twinseal/1/${label}`), join(...input), 16);
const cbor = (value) => encode(value, { float64: true, mapSorter: undefined });

export const SERVER_TIME = 1_800_000_000_000;

export const inputs = {
  handle: run(0xa0, 8),
  key: run(0, 16),
  keyVersion: integer(1, 4),
  boot: run(0xb0, 8),
  challenge: run(0xc0, 16),
  salt: run(0xd0, 16),
  session: run(0x50, 7),
  ticket: integer(1000, 8),
  upKey: run(0x10, 16),
  downKey: run(0x20, 16),
  serverTime: integer(SERVER_TIME, 8),
  serverPrivate: run(0x40, 32),
  devicePrivate: run(0x80, 32),
  groupId: run(0xe0, 8),
  groupEpoch: integer(3, 4),
  groupSeed: run(0x30, 16),
  groupSalt: run(0xf0, 16),
};

const { handle, key, keyVersion, boot, challenge, salt, session, ticket, upKey, downKey, serverTime } =
  inputs;
const { groupId, groupEpoch, groupSeed, groupSalt } = inputs;
const server = keyPairFrom(inputs.serverPrivate);
const [serverPublic, devicePublic] = [server.publicKey, keyPairFrom(inputs.devicePrivate).publicKey];
const shared = sharedSecret(server, devicePublic);

export const derived = {
  helloKey: derive('hello', key, challenge),
  welcomeKey: derive('welcome', key, challenge, salt),
  hintKey: derive('hint', key, salt),
  serverPublic,
  devicePublic,
  shared,
  rotatedKey: derive('rotate', key, handle, integer(2, 4), serverPublic, devicePublic, shared),
  groupKey: derive('group', groupSeed, groupId, groupEpoch, groupSalt),
  bundleKeyId: derive('stored', key, handle),
};

/** The device's clock stands at 1000 throughout. */
export const messages = {
  profile: cbor([7, 1000, 3000, 60_000, 6, 4068, 500, 0, asconCxof(Buffer.from('declarations'), join(), 8)]),
  desired: cbor([2, 1, { config: { interval: 30 } }]),
  desiredResult: cbor([4, 1000, 1, {}]),
  reading: cbor([0, 1000, 3000, 0, 0, 0, { climate: { temperature: 21.5 } }]),
  ack: cbor([0, 2, 1, false]),
  command: cbor([1, 1, 31_000, 'led', null, { on: true }]),
  reply: cbor([3, 1000, 1, 200, null]),
  groups: cbor([6, 1, [[groupId, 'weather', 3, groupSeed, SERVER_TIME + 86_400_000, 0]]]),
  groupsResult: cbor([6, 1000, 1]),
  rotationOffer: cbor([4, 2, serverPublic]),
  rotationAnswer: cbor([5, 1000, 2, devicePublic]),
  rotationCommit: cbor([5, 2]),
  groupState: cbor([SERVER_TIME, handle, { temperature: 7 }]),
};

function seal(suite, frameKey, counter, address, direction, header, plaintext = join()) {
  const data = join(address, direction, header);
  const nonce = join(Buffer.alloc(8), integer(counter, 4));
  if (suite === 'ascon-aead128')
    return join(header, asconSeal(frameKey, join(nonce, Buffer.alloc(4)), data, plaintext));
  const cipher = createCipheriv('aes-128-gcm', frameKey, nonce).setAAD(data);
  return join(header, cipher.update(plaintext), cipher.final(), cipher.getAuthTag());
}

/** In the order they are sent. The hint refuses the reading. */
export function frames(suite) {
  const data = (counter) => join(0x15, session, integer(counter, 4));
  const up = (counter, name) => seal(suite, upKey, counter, handle, 0, data(counter), messages[name]);
  const down = (counter, name) => seal(suite, downKey, counter, handle, 1, data(counter), messages[name]);
  const confirm = join(0x13, session, integer(0, 4), keyVersion, boot, ticket, challenge);
  const welcome = join(session, ticket, upKey, downKey, serverTime);
  const hint = join(0x14, keyVersion, salt, session, up(2, 'reading').subarray(-16));
  const group = join(0x16, groupEpoch, groupSalt, integer(0, 4));
  return {
    hello: seal(suite, derived.helloKey, 0, handle, 0, join(0x11, keyVersion, 0, boot, challenge)),
    welcome: seal(suite, derived.welcomeKey, 0, handle, 1, join(0x12, salt), welcome),
    confirm: seal(suite, upKey, 0, handle, 0, confirm, messages.profile),
    desired: down(0, 'desired'),
    desiredResult: up(1, 'desiredResult'),
    reading: up(2, 'reading'),
    ack: down(1, 'ack'),
    command: down(2, 'command'),
    reply: up(3, 'reply'),
    groups: down(3, 'groups'),
    groupsResult: up(4, 'groupsResult'),
    rotationOffer: down(4, 'rotationOffer'),
    rotationAnswer: up(5, 'rotationAnswer'),
    rotationCommit: down(5, 'rotationCommit'),
    hint: seal(suite, derived.hintKey, 0, handle, 1, hint),
    group: seal(suite, derived.groupKey, 0, groupId, 2, group, messages.groupState),
  };
}
