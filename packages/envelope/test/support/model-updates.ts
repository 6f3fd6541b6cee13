import { createHash } from 'node:crypto';
import { crc32 } from 'node:zlib';
import {
  chunkMessage,
  imageIdOf,
  offerMessage,
  REPORT_REQUEST,
  ReportOrder,
  readFirmwareReport,
  readPull,
  UPDATE_WIRE,
  Updater,
} from '../../src/index.ts';
import { BOARD, KEY_STEP, LAST_RELEASE, RELEASE_KEY, RELEASES } from './releases.ts';

const NOTHING = { attempt: 0, signed: new Uint8Array() };

export const releaseOf = (version) =>
  [...RELEASES, LAST_RELEASE].find((release) => release.version === version);

/** The real updater, on a model device's storage. */
export function updaterOn(device, write) {
  const { storage } = device;
  storage.slot ??= Buffer.alloc(20_000);
  const writeOrThrow = (name, act) => {
    if (!write(name, act)) throw new Error('The power is gone.');
  };
  return new Updater({
    board: BOARD,
    releaseKey: RELEASE_KEY,
    load: () => storage.update,
    save: (update) => writeOrThrow('saving the update', () => Object.assign(storage, { update })),
    write: (offset, bytes) => writeOrThrow('writing a chunk', () => storage.slot.set(bytes, offset)),
    hash: (size) => createHash('sha256').update(storage.slot.subarray(0, size)).digest('hex'),
    install: ({ size }) =>
      writeOrThrow('installing', () => device.install(crc32(storage.slot.subarray(0, size)))),
  });
}

/** The server's side of updates, as in its feature of that name, for one rollout a device. */
export function updateExtension(server, write) {
  const talks = new WeakMap();

  function decide(record, report) {
    const { rollout } = record;
    server.updateStates.add(report.state);
    const isOpen = () => ['waiting', 'loading', 'on-trial'].includes(rollout?.state);
    if (isOpen() && report.attempt === rollout.attempt && report.state !== 'idle')
      rollout.state = report.state;
    if (report.state === 'on-trial') return NOTHING;
    if (record.stepsKey && report.keyId === KEY_STEP.from) return { attempt: 0, signed: KEY_STEP.signed };
    if (!isOpen()) return NOTHING;
    const release = releaseOf(rollout.version);
    return { attempt: rollout.attempt, signed: release.signed, release };
  }

  function reported(peer, report, now) {
    const talk = talks.get(peer.session) ?? { order: new ReportOrder() };
    talks.set(peer.session, talk);
    if (!talk.order.take(peer, report, now)) return;
    write('report', () => decide(server.data.get(peer.device.handle), report)).then(
      ({ release, ...offer }) => {
        talk.release = release;
        peer.send(offerMessage({ serial: report.serial, ...offer }));
      },
      () => {},
    );
  }

  function pulled(peer, { imageId, offset, size, count }) {
    const { image, sha256 } = talks.get(peer.session)?.release ?? {};
    if (!image || imageId !== imageIdOf(sha256)) return peer.ask(REPORT_REQUEST);
    if (offset >= image.length || count === 0) throw new Error('the pull names no part of the image');
    for (let at = offset; at < Math.min(offset + count * size, image.length); at += size)
      peer.send(chunkMessage({ imageId, offset: at, bytes: image.subarray(at, at + size) }));
  }

  return {
    ...UPDATE_WIRE,
    uplinks: Object.values(UPDATE_WIRE.up),
    opened: (peer) => peer.ask(REPORT_REQUEST),
    receive(peer, { number, now, items }) {
      if (number === UPDATE_WIRE.up.pull) pulled(peer, readPull(items));
      else reported(peer, readFirmwareReport(items), now);
    },
  };
}

export function rollOut({ server, time }, handle, { version }, stepsKey) {
  const record = server.data.get(handle);
  record.rollout = { version, attempt: 1 + time.below(2 ** 31), state: 'waiting' };
  record.stepsKey ||= stepsKey;
  server.end?.peer(handle, UPDATE_WIRE.deviceAbility)?.ask(REPORT_REQUEST);
}
