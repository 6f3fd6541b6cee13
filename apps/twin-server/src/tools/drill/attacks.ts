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
import type { DrillAttack, DrillReport } from './schemas.ts';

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

  async run(): Promise<Pick<DrillReport, 'honest' | 'attacks' | 'stillWorks'>> {
    const { probe, signal } = this.#target;
    if (!(await this.#until(() => this.#frames() && probe.end.online))) throw stuck('open a session');
    const plaintext = { door: { open: false } };
    const honest = this.#seal(plaintext);
    if (!(await this.#until(() => probe.end.held === 0))) throw stuck('deliver a reading');
    const replayAt = performance.now() + REPLAY_AFTER_MS;

    const attacks = [
      await this.#publish('forged', forge(honest)),
      await this.#publish('reflected', probe.heard.at(-1) ?? honest),
      await this.#alter(),
      await this.#holdBack(),
    ];
    await sleep(Math.max(0, replayAt - performance.now()), undefined, { signal });
    attacks.unshift(await this.#publish('replayed', honest));

    const revision = this.#revision();
    this.#seal(plaintext);
    const stillWorks =
      (await this.#until(() => probe.end.held === 0 && this.#revision() > revision)) === true;
    return { honest: { topic: probe.up, hex: honest.toString('hex'), plaintext }, attacks, stillWorks };
  }

  async #publish(attack: DrillAttack['attack'], frame: Buffer): Promise<DrillAttack> {
    const { probe } = this.#target;
    const hex = frame.toString('hex');
    await this.#parts.data.catchUp?.();
    const revision = this.#revision();
    const earlier = new Set(this.#frames());
    probe.publish(frame);
    const seen = await this.#until(() =>
      this.#frames().find((item) => item.hex === hex && item.direction === 'up' && !earlier.has(item)),
    );
    // An empty transaction ends after any reading that the frame might have caused.
    await this.#parts.data.transact(() => {});
    const refused = seen?.refused !== undefined && this.#revision() === revision;
    return finding(attack, {
      topic: probe.up,
      hex,
      refused,
      refusedBy: 'server',
      verdict: seen?.refused ?? 'none',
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
    await this.#until(() => probe.end.held === 0);
    return result;
  }

  async #holdBack(): Promise<DrillAttack> {
    const { commands, transport, data } = this.#parts;
    const { principal, bundle, probe, signal } = this.#target;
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
    const stateNow = (): string => data.get(commandRecords, id)?.state ?? 'none';
    // Only the device's sealed reply can turn an unknown command into an expired one.
    await this.#until(() => stateNow() !== 'unknown');
    const verdict = stateNow();
    const refused = sent !== undefined && verdict === 'expired' && probe.ran.length === 0;
    return finding('held-back', { topic: probe.down, hex, refused, refusedBy: 'device', verdict });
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

  #revision(): number {
    return findThing(this.#parts.data, this.#target.bundle.thingId)?.revision ?? 0;
  }

  /** What `look` finds, or undefined if it finds nothing in time. */
  async #until<Found>(look: () => Found): Promise<Found | undefined> {
    const giveUpAt = performance.now() + PATIENCE_MS;
    for (let found = look(); performance.now() < giveUpAt; found = look()) {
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
