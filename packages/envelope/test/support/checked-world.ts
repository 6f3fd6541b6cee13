import { isDeepStrictEqual } from 'node:util';
import { SUITES } from '../../src/cipher/suites.ts';
import { HINT, WELCOME } from '../../src/wire/frames.ts';
import { EPOCH, merged } from './model-server.ts';
import { World } from './world.ts';

/** Every name and value that the schedules send holds this word. */
export const PRIVATE = 'private';

/** A world that checks the guarantees as things happen. Violations start with the guarantee's number. */
export class CheckedWorld extends World {
  /** Frames that have had their effect, at the server or at any boot of a device. */
  #spent = new Set();
  #onDisk = new Set();
  #sealedWith = new Set();

  check(guarantee, holds, what) {
    if (!holds) this.violations.push(`${guarantee}: ${what}, at ${this.time.now} ms`);
  }

  /** Watches every seal until the returned function is called. */
  watchNonces() {
    const originals = Object.values(SUITES).map((suite) => [suite, suite.seal]);
    for (const [suite, seal] of originals) {
      suite.seal = (key, counter, data, plaintext) => {
        const pair = `${Buffer.from(key).toString('hex')}/${counter}`;
        this.check('G2', !this.#sealedWith.has(pair), 'a key and nonce were used twice');
        this.#sealedWith.add(pair);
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
    const number = (patch) => patch[PRIVATE]?.number;
    const report = device.reports[number(reading.patch)];
    this.check('G1', isDeepStrictEqual(report?.patch, reading.patch), 'a reading was never reported');
    if (report === undefined) return;
    this.#onDisk.add(report);
    const copies = history.filter(({ patch }) => number(patch) === number(reading.patch));
    this.check('G3', copies.length === 1, 'a reading was applied twice');
    const inOrder = history.map(({ patch }) => patch).sort((a, b) => number(a) - number(b));
    this.check(
      'G3',
      isDeepStrictEqual(twin, inOrder.reduce(merged, {})),
      'a late reading overwrote a newer value',
    );
    // The anchor is at worst a confirm that was held for as long as a device waits to hear back.
    const allowed = (this.slowestFrame ?? 0) + (this.time.now * device.options.drift * 2) / 1e6 + 5;
    this.check(
      'G3',
      Math.abs(reading.takenAt - EPOCH - report.at) <= allowed,
      'a reading has the wrong time',
    );
  }

  acknowledged(report) {
    this.check('G3', this.#onDisk.has(report), 'a reading was acknowledged and is not on disk');
  }

  checkCommands() {
    for (const { handle, subject, deadline, outcomes } of this.server.commands) {
      const runs = this.devices.flatMap((device) =>
        device.ran.filter((run) => run.subject === subject).map((run) => ({ ...run, device })),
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
        outcomes.every((o) => o.state !== 'replied' || o.payload === subject),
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
    const isExposed = this.broker.recording.some(({ frame }) => Buffer.from(frame).includes(PRIVATE));
    this.check('G8', !isExposed, 'the broker saw plaintext');
  }

  #effects() {
    return this.devices.reduce(
      (sum, { ran, applied }) => sum + ran.length + applied.length,
      this.server.effects,
    );
  }
}
