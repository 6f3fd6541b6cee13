import { isDeepStrictEqual } from 'node:util';
import { readBigEndian } from '../../src/bytes.ts';
import { SUITES } from '../../src/cipher/suites.ts';
import { HINT, WELCOME } from '../../src/wire/frames.ts';
import { EPOCH } from './model-server.ts';
import { LAST_RELEASE, RELEASES } from './releases.ts';
import { World } from './world.ts';

/** Every name and value that the schedules send holds this word. */
export const PRIVATE = 'private';

const numberOf = ({ patch }) => patch[PRIVATE]?.number;

/** A world that checks the guarantees as things happen. Violations start with the guarantee's number. */
export class CheckedWorld extends World {
  /** Frames that have had their effect, at the server or at any boot of a device. */
  #spent = new Set();
  #onDisk = new Set();
  #sealedWith = new Set();

  check(guarantee, holds, what) {
    if (!holds) this.violations.push(`${guarantee}: ${what}, at ${this.time.now} ms`);
  }

  /** `pair` names a key and a nonce. */
  sealedWith(pair) {
    this.check('G2', !this.#sealedWith.has(pair), 'a key and nonce were used twice');
    this.#sealedWith.add(pair);
  }

  /** Watches every seal until the returned function is called. */
  watchNonces() {
    const originals = Object.values(SUITES).map((suite) => [suite, suite.seal]);
    for (const [suite, seal] of originals) {
      suite.seal = (key, counter, data, plaintext) => {
        // Keys are random, so their first bytes tell them apart.
        this.sealedWith(readBigEndian(key, 0, 6) + counter);
        return seal(key, counter, data, plaintext);
      };
    }
    return () => {
      for (const [suite, seal] of originals) suite.seal = seal;
    };
  }

  /** A packet is `forged` if it was altered, and `misplaced` if it was moved to another topic. */
  deliver(packet) {
    const { forged, misplaced, frame } = packet;
    const before = this.#effects();
    const recorded = this.broker.recording.length;
    const accepted = super.deliver(packet);
    const answers = this.broker.recording.slice(recorded).filter((answer) => answer.frame[0] !== HINT);
    const hadEffect = accepted !== undefined || this.#effects() !== before;
    if (forged || misplaced) {
      this.check(forged ? 'G1' : 'G5', !hadEffect && answers.length === 0, 'a bad frame was acted on');
    } else if (hadEffect) {
      this.check('G1', !this.#spent.has(frame), 'a frame took effect twice');
      this.#spent.add(frame);
    } else if (answers.some((answer) => answer.frame[0] === WELCOME)) {
      this.check('G6', packet.answeredBy !== this.server.end, 'one hello drew two welcomes');
      packet.answeredBy = this.server.end;
    }
    return accepted;
  }

  committed(handle, reading) {
    const device = this.devices.find((candidate) => candidate.handle === handle);
    const { history, twin } = this.server.data.get(handle);
    const number = numberOf(reading);
    const report = device.reports[number];
    this.check('G1', isDeepStrictEqual(report?.patch, reading.patch), 'a reading was never reported');
    if (report === undefined) return;
    this.#onDisk.add(report);
    const stored = history.filter((other) => !other.isCopy && numberOf(other) === number);
    this.check('G3', stored.length <= 1, 'a reading was applied twice');
    // What comes from a log has no sequence, and leaves the twin alone.
    const live = history.filter((other) => 'sequence' in other).sort((a, b) => numberOf(a) - numberOf(b));
    const expected = { [PRIVATE]: Object.assign({}, ...live.map(({ patch }) => patch[PRIVATE])) };
    const isInOrder = live.length === 0 || isDeepStrictEqual(twin, expected);
    this.check('G3', isInOrder, 'a late reading overwrote a newer value');
    // The anchor is at worst a confirm that was held for as long as a device waits to hear back.
    const allowed = (this.slowestFrame ?? 0) + (this.time.now * device.options.drift * 2) / 1e6 + 5;
    const error = Math.abs(reading.takenAt - EPOCH - report.at);
    this.check('G3', error <= allowed + (reading.uncertaintyMs ?? 0), 'a reading has the wrong time');
  }

  /** Call once every log has been delivered. A restore loses what it rolls back, and is not asked. */
  checkLosses(device) {
    const { lost } = this.recordOf(device);
    const { log, overflows } = device.options;
    const missing = device.reports.filter((report) => report.isKept && !this.#isInHistory(device, report));
    const pushedOut = device.reports.filter(({ isPushedOut }) => isPushedOut);
    if (log) this.check('G3', missing.length <= (overflows ? lost : 0), 'a kept reading is gone');
    else this.check('G3', lost <= pushedOut.length, 'more readings count as lost than were dropped');
  }

  #isInHistory(device, { patch }) {
    return this.recordOf(device).history.some(
      (kept) => !kept.isCopy && numberOf(kept) === numberOf({ patch }),
    );
  }

  /** Returns the release that a device has begun to run. */
  started(device, crc) {
    const release = [...RELEASES, LAST_RELEASE].find((candidate) => candidate.crc === crc);
    this.check('G10', release && !release.forbidden, 'a device runs an image that its key did not vouch for');
    const isOlder = device.installed.some((earlier) => earlier?.securityVersion > release?.securityVersion);
    this.check('G10', !isOlder, 'a device went back to an older security version');
    return release;
  }

  restartAcknowledged(name) {
    this.check('G3', this.server.restartsStored.has(name), 'a restart was acknowledged and is not on disk');
  }

  checkLines() {
    const { lines } = this.server;
    const said = this.devices.flatMap((device) => device.said);
    this.check('G1', new Set(lines).size === lines.length, 'a line of a log came twice');
    this.check(
      'G1',
      lines.every((line) => said.includes(line)),
      'a line was never logged',
    );
  }

  acknowledged(report) {
    this.check('G3', this.#onDisk.has(report), 'a reading was acknowledged and is not on disk');
  }

  checkCommands() {
    for (const { handle, payload, deadline, outcomes } of this.server.commands) {
      const runs = this.devices.flatMap((device) =>
        device.ran.filter((run) => run.payload?.id === payload.id).map((run) => ({ ...run, device })),
      );
      const states = outcomes.map(({ state }) => state).join();
      this.check('G4', runs.length <= 1, 'a command ran twice');
      this.check(
        'G4',
        runs.every(({ at }) => EPOCH + at <= deadline),
        'a command ran after its deadline',
      );
      this.check(
        'G5',
        runs.every(({ device }) => device.handle === handle),
        'a command ran on another device',
      );
      this.check('G4', !states.includes('replied') || runs.length > 0, 'a command is done and never ran');
      this.check(
        'G4',
        !states.includes('not-run') || runs.length === 0,
        'a command ran and is said not to have',
      );
      this.check(
        'G4',
        outcomes.every((o) => o.state !== 'replied' || o.payload?.id === payload.id),
        'a reply went astray',
      );
      this.check(
        'G4',
        outcomes.length < 2 || /^unknown,(replied|not-run)$/.test(states),
        'a command ended twice',
      );
    }
  }

  checkSecrecy() {
    const isExposed = Buffer.concat(this.broker.recording.map(({ frame }) => frame)).includes(PRIVATE);
    this.check('G8', !isExposed, 'the broker saw plaintext');
  }

  #effects() {
    return this.devices.reduce(
      (sum, { ran, applied, installed }) => sum + ran.length + applied.length + installed.length,
      this.server.effects,
    );
  }
}
