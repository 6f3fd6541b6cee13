import { randomUUID } from 'node:crypto';
import { type Downlink, downTopic, frameName, type Uplink, upTopic } from '@twinseal/envelope';
import { stringifyJson } from '../../base/json/text.ts';
import { clock } from '../../base/time/clock.ts';
import type { Channel, Cluster } from '../../storage/contract/cluster.ts';
import type { TappedFrame } from './schemas.ts';

/** A device stays watched for this long after the last look. */
const WATCH_MS = 15_000;
const MAX_WATCHED = 64;
const FRAMES_KEPT = 40;
const MAX_FRAMES_PER_SECOND = 20;
// These two keep a frame within what one message between servers can carry.
const MAX_SHOWN_BYTES = 512;
const MAX_SHOWN_TEXT = 1500;

const looks: Channel<{ handle: string }> = { name: 'tap-looks' };
const sightings: Channel<{ handle: string; frame: TappedFrame }> = { name: 'tap-frames' };

interface Watch {
  until: number;
  allowance: number;
  readonly frames: TappedFrame[];
}

/**
 * "What the broker sees": a device's recent frames beside what they hold. Nothing is recorded until
 * someone looks. The device's owner then tells every server, so any of them can answer.
 */
export class Tap {
  readonly #cluster: Cluster;
  readonly #prefix: string;
  readonly #watches = new Map<string, Watch>();
  #refusal: string | undefined;

  constructor(cluster: Cluster, topicPrefix: string) {
    this.#cluster = cluster;
    this.#prefix = topicPrefix;
    cluster.subscribe(looks, ({ handle }) => this.#watch(handle));
    cluster.subscribe(sightings, ({ handle, frame }) => {
      const frames = this.#watches.get(handle)?.frames ?? [];
      frames.unshift(frame);
      frames.splice(FRAMES_KEPT);
    });
  }

  /** Newest first. Starts or prolongs the recording. */
  look(handle: string): readonly TappedFrame[] {
    this.#cluster.publish(looks, { handle });
    return this.#watches.get(handle)?.frames ?? [];
  }

  /** Marks the frame that is being received. */
  refused(kind: string): void {
    this.#refusal = kind;
  }

  received(handle: string, bytes: Uint8Array, message: Uplink | undefined): void {
    const refused = this.#refusal;
    this.#refusal = undefined;
    if (this.#admits(handle))
      this.#announce(handle, { ...this.#describe(handle, 'up', bytes, message), refused });
  }

  sent(handle: string, bytes: Uint8Array, message: Downlink | undefined): void {
    if (!this.#admits(handle)) return;
    const frame = this.#describe(handle, 'down', bytes, message);
    // An answer is sent before `received` hears of the frame that caused it.
    queueMicrotask(() => this.#announce(handle, frame));
  }

  /** Called once a second. */
  tidy(): void {
    for (const [handle, watch] of this.#watches) {
      watch.allowance = MAX_FRAMES_PER_SECOND;
      if (watch.until < performance.now()) this.#watches.delete(handle);
    }
  }

  #watch(handle: string): void {
    const watch = this.#watches.get(handle) ?? { until: 0, allowance: MAX_FRAMES_PER_SECOND, frames: [] };
    watch.until = performance.now() + WATCH_MS;
    if (this.#watches.size < MAX_WATCHED) this.#watches.set(handle, watch);
  }

  #admits(handle: string): boolean {
    const watch = this.#watches.size > 0 ? this.#watches.get(handle) : undefined;
    return watch !== undefined && watch.allowance-- > 0;
  }

  #announce(handle: string, frame: TappedFrame): void {
    this.#cluster.publish(sightings, { handle, frame });
  }

  #describe(
    handle: string,
    direction: 'up' | 'down',
    bytes: Uint8Array,
    message?: Uplink | Downlink,
  ): TappedFrame {
    const plaintext = message && shown(message);
    return {
      id: randomUUID(),
      at: clock.now(),
      direction,
      topic: (direction === 'up' ? upTopic : downTopic)(this.#prefix, handle),
      type: frameName(bytes) ?? 'unknown',
      size: bytes.length,
      hex: hex(bytes.subarray(0, MAX_SHOWN_BYTES)),
      message: message && 'name' in message ? message.name : message?.type,
      plaintext:
        plaintext && stringifyJson(plaintext).length > MAX_SHOWN_TEXT ? 'Too long to show.' : plaintext,
    };
  }
}

/** Lists every type, so that a new message cannot be shown before someone has looked for secrets in it. */
function shown(message: Uplink | Downlink): object {
  const { type: _type, ...fields } = message;
  switch (message.type) {
    case 'extension':
      return { number: message.number };
    case 'reading':
      return { sequence: message.sequence, age: message.age, patch: message.patch };
    case 'command': {
      const { subject, feature, payload } = message.command;
      return { number: message.number, deadline: message.deadline, subject, feature, payload };
    }
    case 'groups':
      return { groups: message.memberships.map(({ name, epoch, expires }) => ({ name, epoch, expires })) };
    case 'rotation-offer':
      return { keyVersion: message.keyVersion, serverPublic: hex(message.serverPublic) };
    case 'rotation-answer':
      return { keyVersion: message.keyVersion, devicePublic: hex(message.devicePublic) };
    case 'ack':
    case 'declaration':
    case 'describe':
    case 'desired':
    case 'desired-result':
    case 'groups-result':
    case 'profile':
    case 'reply':
    case 'rotation-commit':
    case 'status':
      return fields;
  }
}

function hex(bytes: Uint8Array): string {
  return Buffer.from(bytes).toString('hex');
}
