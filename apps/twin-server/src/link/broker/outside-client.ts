import { createConnection } from 'node:net';
import type { Readable } from 'node:stream';
import mqtt, { type IClientOptions, type MqttClient } from 'mqtt';
import type { Logger } from 'pino';
import { messageOf } from '../../base/errors.ts';
import type { ReadRests } from './read-rests.ts';
import type { BrokerAccess, Receiver } from './transport.ts';

/** AWS IoT closes a connection that asks for more in one packet. */
const FILTERS_PER_PACKET = 8;
const RETRY_MS = 1000;
const BUSY_POLL_MS = 5;
const FIRST_ATTEMPT_MS = 3000;
const MAX_UNSENT_BYTES = 8 * 1024 * 1024;

function packetsOf(filters: string[]): string[][] {
  return Array.from({ length: Math.ceil(filters.length / FILTERS_PER_PACKET) }, (_, index) =>
    filters.slice(index * FILTERS_PER_PACKET, (index + 1) * FILTERS_PER_PACKET),
  );
}

/** A paused socket goes on waking the process until its buffer is full, so these get none. */
function connect(url: URL, options: IClientOptions): MqttClient {
  const unbuffered = { highWaterMark: 1 };
  if (url.protocol === 'mqtts:') return mqtt.connect(url.href, { ...options, ...unbuffered });
  if (url.protocol !== 'mqtt:') return mqtt.connect(url.href, options);
  const address = { host: url.hostname.replace(/^\[|\]$/g, ''), port: Number(url.port || 1883) };
  return new mqtt.MqttClient(() => createConnection({ ...address, ...unbuffered }), options);
}

/**
 * One connection to an outside broker, and its subscriptions. It uses QoS 0 and a clean session,
 * because the link repeats what gets lost and has no use for what a broker kept from before a restart.
 */
export class OutsideClient {
  /** Resolves once the first attempt to connect and subscribe has ended, either way. */
  readonly tried: Promise<void>;
  readonly id: string;
  readonly #client: MqttClient;
  readonly #receiver: Receiver;
  readonly #log: Logger;
  readonly #subscriptions = new Map<string, 'asked' | 'refused'>();
  #filters: readonly string[];
  #retry: NodeJS.Timeout | undefined;
  #lastFault: string | undefined;

  constructor(
    { url, ...access }: BrokerAccess & { readonly clientId: string },
    filters: readonly string[],
    receiver: Receiver,
    rests: ReadRests,
    log: Logger,
  ) {
    this.id = access.clientId;
    this.#filters = filters;
    this.#receiver = receiver;
    this.#log = log;
    const client = connect(new URL(url), {
      ...access,
      keepalive: 15,
      connectTimeout: 10_000,
      reconnectPeriod: RETRY_MS,
      reconnectOnConnackError: true,
      resubscribe: false,
      queueQoSZero: false,
      writeCache: false,
      // Its debug log would print the login, and costs time on every packet.
      log: () => {},
    });
    this.#client = client;
    client.handleMessage = ({ topic, payload }, done) => {
      rests.noteFrame();
      if (typeof payload !== 'string') receiver.receive(topic, payload);
      this.#whenReady(done);
    };
    client.on('error', (error) => this.#fault(messageOf(error) || 'the connection failed'));
    client.on('offline', () => this.#fault(this.#lastFault ?? 'the connection closed'));
    this.tried = new Promise((resolve) => {
      setTimeout(resolve, FIRST_ATTEMPT_MS).unref();
      client.once('close', resolve);
      client.on('connect', () => this.#onConnect().then(resolve));
    });
  }

  get connected(): boolean {
    return this.#client.connected;
  }

  get stream(): Readable {
    return this.#client.stream as Readable;
  }

  get filters(): readonly string[] {
    return this.#filters;
  }

  get isRefused(): boolean {
    return [...this.#subscriptions.values()].includes('refused');
  }

  publish(topic: string, payload: Uint8Array): void {
    const client = this.#client;
    if (!client.connected || client.stream.writableLength > MAX_UNSENT_BYTES) return;
    client.publish(topic, Buffer.from(payload.buffer, payload.byteOffset, payload.length));
  }

  /** Makes these the connection's filters. Those that the broker refuses are asked for again. */
  async follow(filters: readonly string[]): Promise<void> {
    this.#filters = filters;
    if (!this.connected) return;
    const subscriptions = this.#subscriptions;
    const gone = [...subscriptions.keys()].filter((filter) => !filters.includes(filter));
    const added = filters.filter((filter) => !subscriptions.has(filter));
    for (const filter of gone) subscriptions.delete(filter);
    for (const filter of added) subscriptions.set(filter, 'asked');
    for (const packet of packetsOf(gone)) this.#client.unsubscribe(packet, () => undefined);
    await Promise.all(packetsOf(added).map((packet) => this.#subscribe(packet)));
  }

  async close(): Promise<void> {
    clearTimeout(this.#retry);
    await this.#client.endAsync(true);
  }

  async #subscribe(filters: string[]): Promise<void> {
    const wasRefused = this.isRefused;
    const isGranted = await this.#client.subscribeAsync(filters, { qos: 0 }).then(
      () => true,
      () => false,
    );
    // The next connection subscribes afresh.
    if (!this.connected || this.#client.disconnecting) return;
    const isFirstRefusal = !isGranted && !this.isRefused;
    for (const filter of filters) {
      if (this.#subscriptions.has(filter)) this.#subscriptions.set(filter, isGranted ? 'asked' : 'refused');
    }
    if (isFirstRefusal) {
      this.#log.error(
        { filters },
        'The broker refused a subscription, so some devices are not heard. Check its topic rules. Trying every second.',
      );
    }
    if (wasRefused && !this.isRefused) this.#log.info('The broker has granted the subscriptions.');
    if (!isGranted) this.#retry ??= setTimeout(() => this.#askAgain(), RETRY_MS);
  }

  #askAgain(): void {
    this.#retry = undefined;
    if (!this.connected) return;
    const refused = this.#filters.filter((filter) => this.#subscriptions.get(filter) === 'refused');
    for (const packet of packetsOf(refused)) void this.#subscribe(packet);
  }

  #onConnect(): Promise<void> {
    const { stream } = this.#client;
    this.#log.info('Connected to the broker.');
    // Nagle's algorithm would hold an acknowledgement back for up to 40 ms.
    if ('setNoDelay' in stream && typeof stream.setNoDelay === 'function') stream.setNoDelay(true);
    this.#lastFault = undefined;
    this.#subscriptions.clear();
    this.#receiver.reconnected();
    return this.follow(this.#filters);
  }

  /** MQTT.js reads no further until `done` is called. */
  #whenReady(done: () => void): void {
    if (this.#receiver.busy && !this.#client.disconnecting)
      setTimeout(() => this.#whenReady(done), BUSY_POLL_MS);
    else done();
  }

  #fault(reason: string): void {
    if (reason !== this.#lastFault) this.#log.warn(`No link to the broker (${reason}). Trying every second.`);
    this.#lastFault = reason;
  }
}
