import { randomUUID } from 'node:crypto';
import { describeMessage, downTopic, frameName, upTopic } from '@twinseal/envelope';
import type { Channel, Cluster } from '../cluster/cluster.ts';
import { stringifyJson } from '../json/text.ts';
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

type Direction = TappedFrame['direction'];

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
  readonly #plaintexts = new WeakMap<Uint8Array, Uint8Array>();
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

  holds(handle: string, frame: Uint8Array, plaintext: Uint8Array): void {
    if (this.#watchOf(handle)) this.#plaintexts.set(frame, plaintext);
  }

  /** Called last for each frame, when it is known what it held or why it was refused. */
  passed(handle: string, direction: Direction, bytes: Uint8Array): void {
    const refused = direction === 'up' ? this.#refusal : undefined;
    if (direction === 'up') this.#refusal = undefined;
    const watch = this.#watchOf(handle);
    if (!watch || watch.allowance-- <= 0) return;
    const frame = { ...this.#describe(handle, direction, bytes), refused };
    const announce = (): void => this.#cluster.publish(sightings, { handle, frame });
    // An answer passes before the frame that caused it does.
    if (direction === 'up') announce();
    else queueMicrotask(announce);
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

  #watchOf(handle: string): Watch | undefined {
    return this.#watches.size > 0 ? this.#watches.get(handle) : undefined;
  }

  #describe(handle: string, direction: Direction, bytes: Uint8Array): TappedFrame {
    const plaintext = this.#plaintexts.get(bytes);
    const message = plaintext && describeMessage(direction, plaintext);
    const fits = !message || stringifyJson(message.fields).length <= MAX_SHOWN_TEXT;
    return {
      id: randomUUID(),
      at: Date.now(),
      direction,
      topic: (direction === 'up' ? upTopic : downTopic)(this.#prefix, handle),
      type: frameName(bytes) ?? 'unknown',
      size: bytes.length,
      hex: Buffer.from(bytes.subarray(0, MAX_SHOWN_BYTES)).toString('hex'),
      message: message?.kind,
      plaintext: fits ? message?.fields : 'Too long to show.',
    };
  }
}
