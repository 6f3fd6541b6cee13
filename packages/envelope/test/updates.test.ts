import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { chunkMessage, offerMessage, openStatement, readReleaseKey, Updater } from '../src/index.ts';
import { keyObjectOf } from '../src/update/release-key.ts';
import { CborReader, encodeCbor } from '../src/wire/cbor.ts';
import { rollOut } from './support/model-updates.ts';
import { RELEASES } from './support/releases.ts';
import { World } from './support/world.ts';

const page = readFileSync(new URL('../../../docs/protocol.md', import.meta.url), 'utf8');
const vector = (name: string) =>
  Buffer.from(new RegExp(`^${name} += ((?:\\s*[0-9a-f]+\\n)+)`, 'm').exec(page)[1].replace(/\s/g, ''), 'hex');
const [releaseKey, signed] = [vector('releaseKey'), vector('signed')];
const sha256 = createHash('sha256').update('hello').digest('hex');

/** An updater in one session, with a server that the test plays. */
function start(more = {}) {
  const [sent, installed] = [[], []];
  let image = Buffer.alloc(0);
  const link = {
    serverAbilities: 1,
    patience: 3000,
    time: 0,
    now: () => link.time,
    send: (...message) => sent.push(message),
  };
  const updater = new Updater({
    board: 'node',
    releaseKey,
    load: () => undefined,
    save: () => {},
    write: (_offset, bytes) => {
      image = Buffer.from(bytes);
    },
    hash: () => createHash('sha256').update(image).digest('hex'),
    install: ({ version }) => installed.push(version),
    ...more,
  });
  const tell = ({ number, items }) => {
    const reader = new CborReader(encodeCbor(items));
    updater.receive(link, { type: 'extension', number, count: reader.array(0), items: reader });
    updater.tick(link);
  };
  updater.acknowledged(link);
  updater.tick(link);
  const state = () => sent.findLast(([type]) => type === 8)[1][7];
  return { updater, link, sent, installed, tell, state };
}

const offer = offerMessage({ serial: 1, attempt: 7, signed });
const chunk = (text: string) =>
  chunkMessage({ imageId: sha256.slice(0, 16), offset: 0, bytes: Buffer.from(text) });

test("the protocol's manifest verifies, and with any byte changed it does not", () => {
  const manifest = { board: 'node', version: '1.2.0', securityVersion: 3, size: 5, sha256 };
  expect(openStatement(signed, releaseKey)).toEqual({ kind: 'manifest', manifest });
  for (const [at, byte] of signed.entries())
    expect(openStatement(signed.with(at, byte ^ 1), releaseKey)).toBe('bad-signature');
});

test('a key file reads the same with a byte order mark and Windows line ends', () => {
  const pem = String(keyObjectOf(releaseKey).export({ type: 'spki', format: 'pem' }));
  expect(readReleaseKey(`\uFEFF${pem.replaceAll('\n', '\r\n')}`)).toEqual(releaseKey);
  expect(() => readReleaseKey(pem.slice(0, 100))).toThrow('not a release key');
});

test.each([
  ['the image', {}, 'hello', 3, ['1.2.0']],
  ['other bytes', {}, 'jello', 11, []],
  ["another board's release", { board: 'pi' }, 'hello', 8, []],
  ['more than the disk takes', { write: () => expect.unreachable() }, 'hello', 12, []],
])('a server that sends %s', (_name, more, text, state, installed) => {
  const device = start(more);
  device.tell(offer);
  device.tell(chunk(text));
  expect([device.state(), device.installed]).toEqual([state, installed]);
});

test('a report is repeated ever more slowly until its own offer comes', () => {
  const { updater, link, sent, tell } = start();
  const times = [1, 2, 3].map(() => {
    link.time = updater.dueAt;
    tell(offerMessage({ serial: 99, attempt: 7, signed }));
    return link.time;
  });
  expect([times, sent.length, updater.isSettled]).toEqual([[1000, 3000, 7000], 4, false]);
  tell(offerMessage({ serial: 1, attempt: 0, signed: new Uint8Array() }));
  expect(updater.isSettled).toBe(true);
});

test('a rollout reaches a device though its request is lost and an old repeat of a report arrives', async () => {
  const world = new World();
  const { broker, server } = world;
  const device = world.addDevice({ hasExtras: true });
  const [offers, repeats] = [[], []];
  broker.route = (packet) => {
    if (packet.message?.name === 'firmware-offer') offers.push(packet);
    else broker.send(packet, 10);
  };
  await world.pass(500);
  broker.route = (packet) => repeats.push(packet);
  await world.pass(1000);
  expect(repeats).toHaveLength(1);
  for (const packet of offers) world.deliver(packet);

  broker.route = () => {};
  rollOut(world, device.handle, RELEASES[0], false);
  broker.route = (packet) => broker.send(packet, 10);
  world.deliver(repeats[0]);
  await world.pass(60_000);
  expect(server.data.get(device.handle).rollout.state).toBe('installed');
});
