import { randomBytes } from 'node:crypto';
import { partitionOf } from '@twinseal/envelope';
import { messageOf } from '../../base/errors.ts';
import type { JsonObject } from '../../base/json/json.ts';
import { quote } from '../../base/json/keys.ts';
import { stringifyJson } from '../../base/json/text.ts';
import { clock } from '../../base/time/clock.ts';
import { type LegacyRecord, legacyKeyPurpose } from '../../core/devices/legacy-record.ts';
import type { SecurityEvents } from '../../core/events/events.ts';
import type { Secrets } from '../../core/keys/wrapping.ts';
import { LEGACY_BOOT } from '../../core/twins/provenance.ts';
import { applyReading, type ReadingOutcome } from '../../core/twins/readings.ts';
import { findThing } from '../../core/twins/record.ts';
import type { Foundation } from '../../storage/foundation.ts';
import type { Transport } from '../broker/transport.ts';
import type { Dispatcher, Outgoing } from '../commands/dispatcher.ts';
import type { Ending } from '../commands/record.ts';
import type { Intake } from '../intake/intake.ts';
import { type LegacyKey, openLegacy, sealLegacy } from './cipher.ts';
import type { LegacyDevices } from './devices.ts';
import { FairQueue } from './fair-queue.ts';
import { MAX_MESSAGE_BYTES, readMessage, readPatch, writeMessage } from './message.ts';
import { isSpent, markOf, spend } from './nonces.ts';

const DUPLICATE_MS = 10_000;
const UNCONFIRMED: Ending = { state: 'unknown', reason: 'It was sent. A legacy device does not reply.' };

export interface GatewayParts extends Pick<Foundation, 'vault' | 'cluster'> {
  readonly devices: LegacyDevices;
  readonly secrets: Secrets;
  readonly events: SecurityEvents;
  readonly intake: Intake;
  readonly dispatcher: Dispatcher;
  readonly transport: Transport;
  failed(error: unknown): void;
}

interface Arrival {
  readonly device: LegacyRecord;
  readonly sealed: Buffer;
  readonly nonce: Buffer;
  readonly at: number;
}

/** Speaks the legacy format. Its cipher is slow, so messages wait their turn to be opened. */
export class LegacyGateway {
  readonly #parts: GatewayParts;
  readonly #queue: FairQueue<Arrival>;
  /** When the marks of the last few seconds were spent, oldest first, to tell a redelivery from a replay. */
  readonly #recent = new Map<string, number>();

  constructor(parts: GatewayParts) {
    this.#parts = parts;
    this.#queue = new FairQueue((arrival) => this.#open(arrival).catch(parts.failed));
  }

  /** Every server hears the shared topics. The device's owner acts, and the leader reports what has no device. */
  receive(topic: string, payload: Uint8Array): void {
    const { devices, events, cluster } = this.#parts;
    const message = readMessage(payload);
    const device = message && devices.byThingId(message.tid);
    if (!message || device?.topic !== topic) {
      if (!cluster.leads) return;
      if (message)
        events.report('unknown-device', undefined, `No legacy device ${quote(message.tid)} uses ${topic}.`);
      else
        events.report(
          'malformed',
          undefined,
          `A payload on ${topic} is not JSON with a tid, of at most ${MAX_MESSAGE_BYTES} bytes.`,
        );
      return;
    }
    if (!cluster.partitions.has(partitionOf(device.handle))) return;
    const { sealed } = message;
    const nonce = device.fixedNonce === undefined ? message.nonce : Buffer.from(device.fixedNonce, 'hex');
    if (!sealed)
      events.report('malformed', device, 'The payload field is not hex of a ciphertext and its tag.');
    else if (!nonce)
      events.report('malformed', device, 'The nonce field is missing, or is not 32 hex digits.');
    else if (!this.#queue.add(device.thingId, { device, sealed, nonce, at: clock.now() })) {
      events.report('lost', device, 'Messages in its name came faster than they can be opened.');
    }
  }

  /** Sends the device's queued commands, if it is this server's. */
  async sendCommands(handle: string): Promise<void> {
    const { devices, dispatcher, cluster } = this.#parts;
    const device = devices.byHandle(handle);
    if (!device || !cluster.partitions.has(partitionOf(handle))) return;
    for (let command = dispatcher.next(handle); command; command = dispatcher.next(handle)) {
      if (!(await dispatcher.markSent(command))) return;
      dispatcher.end(command.id, await this.#send(device, command));
    }
  }

  stop(): void {
    this.#queue.clear();
  }

  async #open({ device, sealed, nonce, at }: Arrival): Promise<void> {
    const { devices, events, intake } = this.#parts;
    if (devices.byThingId(device.thingId) !== device) return;
    const key = this.#keyOf(device);
    const plaintext = openLegacy(key, nonce, sealed);
    if (!plaintext)
      return events.report('auth-failure', device, 'The tag of a legacy message does not verify.');
    if (device.fixedNonce === undefined && !(await this.#isFresh(device, key, nonce))) return;
    const patch = readPatch(plaintext, device);
    if (!patch)
      return events.report('malformed', device, 'An authentic message does not hold a JSON object.');
    intake.account(device, await this.#store(device, patch, at));
  }

  /** The nonce is on disk before the reading, so a crash can lose a reading but never repeat one. */
  async #isFresh(device: LegacyRecord, { key }: LegacyKey, nonce: Buffer): Promise<boolean> {
    const { vault, events } = this.#parts;
    const spent = markOf(device.thingId, key, nonce);
    const isKnown = await vault.read((reader) => isSpent(reader, spent));
    const fresh = !isKnown && (await vault.transact((transaction) => spend(transaction, spent)));
    const now = performance.now();
    for (const [mark, at] of this.#recent) {
      if (now - at <= DUPLICATE_MS) break;
      this.#recent.delete(mark);
    }
    if (fresh) this.#recent.set(spent.mark, now);
    else
      events.report(this.#recent.has(spent.mark) ? 'duplicate' : 'replay', device, 'A nonce was used again.');
    return fresh;
  }

  #store(device: LegacyRecord, patch: JsonObject, takenAt: number): Promise<ReadingOutcome> {
    return this.#parts.intake.commit(device, (transaction) => {
      const ledger = findThing(transaction, device.thingId)?.ledger;
      const sequence = ledger?.find(({ boot }) => boot === LEGACY_BOOT)?.next ?? 0;
      const reading = { boot: LEGACY_BOOT, sequence, floor: sequence, patch, takenAt, hasFaults: false };
      return applyReading(transaction, device.thingId, reading);
    });
  }

  async #send(device: LegacyRecord, { subject, feature, payload }: Outgoing): Promise<Ending> {
    const { vault, transport } = this.#parts;
    const key = this.#keyOf(device);
    const nonce = randomBytes(16);
    const plaintext = Buffer.from(stringifyJson({ subject, feature: feature ?? undefined, payload }));
    const message = writeMessage(device.thingId, sealLegacy(key, nonce, plaintext), nonce);
    if (message.length > MAX_MESSAGE_BYTES)
      return { state: 'failed', reason: 'It is too large for a legacy message.' };
    try {
      // The format has no direction, so the nonce is recorded as used: else the command could be replayed as a reading.
      await vault.transact((transaction) => spend(transaction, markOf(device.thingId, key.key, nonce)));
    } catch (error) {
      return { state: 'failed', reason: `It was not sent: ${messageOf(error)}` };
    }
    transport.publish(device.commandTopic, message);
    return UNCONFIRMED;
  }

  #keyOf({ thingId, handle, variant, key }: LegacyRecord): LegacyKey {
    const bytes = this.#parts.secrets.unwrap(legacyKeyPurpose(handle), key);
    return { variant, key: bytes, associatedData: Buffer.from(thingId) };
  }
}
