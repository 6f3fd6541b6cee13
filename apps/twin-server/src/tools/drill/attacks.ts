import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { asconSeal, type Bundle } from '@twinseal/envelope';
import { ApiError } from '../../base/errors.ts';
import type { Principal } from '../../core/identity/principal.ts';
import { findThing } from '../../core/twins/record.ts';
import type { Transport } from '../../link/broker/transport.ts';
import type { Commands } from '../../link/commands/commands.ts';
import { commandRecords } from '../../link/commands/record.ts';
import type { TappedFrame } from '../../link/sealed/schemas.ts';
import type { Tap } from '../../link/sealed/tap.ts';
import type { Store } from '../../storage/contract/collection.ts';
import type { Probe } from './probe.ts';
import type { DrillAttack, DrillReport, TwinState } from './schemas.ts';

const PATIENCE_MS = 8000;
/** Until then a copy is taken for the broker's own redelivery, which is refused without an alarm. */
const REPLAY_AFTER_MS = 10_300;
const COMMAND_TIMEOUT_MS = 2000;
const HEADER_BYTES = 12;
const TAG_BYTES = 16;
/** `[0, 0, 0, 100, 0, 0, {door: {open: true}}]` in CBOR. */
const FORGED_READING = Buffer.from('8700000018640000a164646f6f72a1646f70656ef5', 'hex');

const SCRIPT = {
  altered: {
    description: 'Caught a new reading on its way, flipped one bit of the ciphertext, and published it.',
    explanation: 'The tag covers every bit, so the frame did not open.',
  },
  forged: {
    description: 'Copied a header, raised its counter, and sealed a reading of its own under a guessed key.',
    explanation: "Only the session's key gives a tag that verifies.",
  },
  reflected: {
    description: "Published one of the server's own frames on the device's up topic.",
    explanation: 'Each direction has its own key, and the direction is part of what the tag covers.',
  },
  'held-back': {
    description: 'Kept a command with a two-second deadline from the device, and delivered it late.',
    explanation:
      "The deadline is sealed in the command, in the device's own time. The device replied 408 and did nothing.",
  },
  replayed: {
    description: 'Published the first reading again, unchanged, ten seconds later.',
    explanation: 'Its tag is good, but the server had already accepted its counter.',
  },
};

export interface AttackParts {
  readonly data: Store;
  readonly commands: Commands;
  readonly tap: Tap;
  readonly transport: Transport;
}

interface Target {
  readonly principal: Principal;
  readonly bundle: Bundle;
  readonly probe: Probe;
  readonly signal: AbortSignal;
}

/** Each verdict is read from what the server or the device then did; none is assumed. */
export class Attacks {
  readonly #parts: AttackParts;
  readonly #target: Target;

  constructor(parts: AttackParts, target: Target) {
    this.#parts = parts;
    this.#target = target;
  }

  async run(): Promise<Pick<DrillReport, 'honest' | 'attacks' | 'twin' | 'stillWorks'>> {
    const { probe, signal } = this.#target;
    if (!(await this.#until(() => this.#frames() && probe.end.online))) throw stuck('open a session');
    const plaintext = { door: { open: false } };
    const honest = this.#seal(plaintext);
    if (!(await this.#until(() => probe.end.held === 0))) throw stuck('deliver a reading');
    const replayAt = performance.now() + REPLAY_AFTER_MS;
    const before = await this.#twin();

    const forged = await this.#publish('forged', forge(honest));
    const reflected = await this.#publish('reflected', probe.heard.at(-1) ?? honest);
    const heldBack = await this.#holdBack();
    await sleep(Math.max(0, replayAt - performance.now()), undefined, { signal });
    const replayed = await this.#publish('replayed', honest);
    // Last, since the genuine reading that it starts from then reaches the twin.
    const altered = await this.#alter();
    const attacks = [replayed, forged, reflected, altered, heldBack];

    const { after } = altered;
    const stillWorks =
      (await this.#until(
        async () => probe.end.held === 0 && (await this.#twin()).revision > after.revision,
      )) === true;
    return {
      honest: { topic: probe.up, hex: honest.toString('hex'), plaintext },
      attacks,
      twin: { before, after },
      stillWorks,
    };
  }

  async #publish(attack: DrillAttack['attack'], frame: Buffer): Promise<DrillAttack> {
    const { probe } = this.#target;
    const hex = frame.toString('hex');
    const before = await this.#twin();
    const earlier = new Set(this.#frames());
    probe.publish(frame);
    const seen = await this.#until(() =>
      this.#frames().find((item) => item.hex === hex && item.direction === 'up' && !earlier.has(item)),
    );
    // An empty transaction ends after any reading that the frame might have caused.
    await this.#parts.data.transact(() => {});
    const after = await this.#twin();
    const refused = seen?.refused !== undefined && after.revision === before.revision;
    return finding(attack, {
      topic: probe.up,
      hex,
      refused,
      refusedBy: 'server',
      verdict: seen?.refused ?? 'none',
      before,
      after,
    });
  }

  async #alter(): Promise<DrillAttack> {
    const { probe } = this.#target;
    probe.holds.up = true;
    const genuine = this.#seal({ door: { open: true } });
    const altered = Buffer.from(genuine);
    const last = altered.length - TAG_BYTES - 1;
    altered.writeUInt8(altered.readUInt8(last) ^ 1, last);
    const result = await this.#publish('altered', altered);
    probe.holds.up = false;
    probe.publish(genuine);
    return result;
  }

  async #holdBack(): Promise<DrillAttack> {
    const { commands, transport, data } = this.#parts;
    const { principal, bundle, probe, signal } = this.#target;
    const before = await this.#twin();
    probe.holds.down = true;
    const { id } = await commands.send(principal, bundle.thingId, {
      subject: 'unlock',
      timeoutMs: COMMAND_TIMEOUT_MS,
    });
    const sent = await this.#until(() => this.#frames().findLast(({ message }) => message === 'command'));
    // The server stops repeating it first, so that the late copy is the only one the device gets.
    await commands.outcome(id, signal);
    probe.holds.down = false;
    const hex = sent?.hex ?? '';
    if (sent) transport.publish(probe.down, Buffer.from(hex, 'hex'));
    const stateNow = (): Promise<string> =>
      data.read((reader) => reader.get(commandRecords, id)?.state ?? 'none');
    // Only the device's sealed reply can turn an unknown command into an expired one.
    await this.#until(async () => (await stateNow()) !== 'unknown');
    const verdict = await stateNow();
    const after = await this.#twin();
    const refused = sent !== undefined && verdict === 'expired' && probe.ran.length === 0;
    return finding('held-back', {
      topic: probe.down,
      hex,
      refused,
      refusedBy: 'device',
      verdict,
      before,
      after,
    });
  }

  #seal(patch: { door: { open: boolean } }): Buffer {
    const { probe } = this.#target;
    const before = probe.sealed.length;
    probe.end.report(patch);
    const frame = probe.sealed[before];
    if (!frame) throw stuck('keep its session');
    return frame;
  }

  #frames(): readonly TappedFrame[] {
    return this.#parts.tap.look(this.#target.bundle.handle);
  }

  /** As the database has it now, whichever server the device talks to. */
  async #twin(): Promise<TwinState> {
    const { data } = this.#parts;
    await data.catchUp?.();
    const twin = await data.read((reader) => findThing(reader, this.#target.bundle.thingId));
    return { revision: twin?.revision ?? 0, features: twin?.thing.features ?? {} };
  }

  /** What `look` finds, or undefined if it finds nothing in time. */
  async #until<Found>(look: () => Found | Promise<Found>): Promise<Found | undefined> {
    const giveUpAt = performance.now() + PATIENCE_MS;
    for (let found = await look(); performance.now() < giveUpAt; found = await look()) {
      if (found) return found;
      await sleep(25, undefined, { signal: this.#target.signal });
    }
    return undefined;
  }
}

function forge(genuine: Buffer): Buffer {
  const header = Buffer.from(genuine.subarray(0, HEADER_BYTES));
  header.writeUInt32BE(header.readUInt32BE(HEADER_BYTES - 4) + 100, HEADER_BYTES - 4);
  return Buffer.concat([header, asconSeal(randomBytes(16), randomBytes(16), header, FORGED_READING)]);
}

function finding(
  attack: DrillAttack['attack'],
  facts: Omit<DrillAttack, 'attack' | 'description' | 'explanation'>,
): DrillAttack {
  const { description, explanation } = SCRIPT[attack];
  return {
    attack,
    description,
    ...facts,
    explanation: facts.refused ? explanation : 'No refusal was observed.',
  };
}

function stuck(step: string): ApiError {
  return new ApiError(
    503,
    'drill:device.stuck',
    `The drill's device could not ${step}.`,
    "Check the broker, and that it lets this server's login use device topics.",
  );
}
