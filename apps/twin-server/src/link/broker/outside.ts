import { randomBytes } from 'node:crypto';
import type { MqttClient } from 'mqtt';
import type { Logger } from 'pino';
import { messageOf, SetupError } from '../../base/errors.ts';
import type { BrokerAccess, Receiver, Transport } from './transport.ts';

const PROTOCOLS = ['mqtt:', 'mqtts:', 'ws:', 'wss:'];
const RETRY_MS = 1000;
const BUSY_POLL_MS = 5;
const FIRST_ATTEMPT_MS = 3000;
const MAX_UNSENT_BYTES = 8 * 1024 * 1024;

export interface OutsideOptions {
  readonly url: string;
  /** PEM certificates to trust instead of the system's. */
  readonly ca?: string | undefined;
  /** The topic filters that this server needs now. */
  filters(): readonly string[];
}

/**
 * A client of someone else's broker. It uses QoS 0 and a clean session, because the link repeats
 * what gets lost and has no use for what a broker kept from before a restart.
 */
export class OutsideBroker implements Transport {
  readonly kind = 'outside';
  readonly #options: OutsideOptions;
  readonly #receiver: Receiver;
  readonly #log: Logger;
  /** Its `url` is without the login, so that no message can leak it. */
  readonly localAccess: BrokerAccess;
  #client: MqttClient | undefined;
  #subscribed: readonly string[] = [];
  #lastFault: string | undefined;

  constructor(options: OutsideOptions, receiver: Receiver, log: Logger) {
    const url = URL.canParse(options.url) ? new URL(options.url) : undefined;
    if (url === undefined || url.hostname === '' || !PROTOCOLS.includes(url.protocol)) {
      throw new SetupError(
        'TWINSEAL_BROKER_URL must look like mqtt://user:password@host:1883, with mqtt, mqtts, ws or wss.',
      );
    }
    const login = loginOf(url);
    url.username = url.password = '';
    this.localAccess = { url: url.href, ca: options.ca, ...login };
    this.#options = options;
    this.#receiver = receiver;
    this.#log = log.child({ broker: `${url.protocol}//${url.host}` });
  }

  get connected(): boolean {
    return this.#client?.connected ?? false;
  }

  /** Waits for the first attempt only: the API serves while the broker is away. */
  async start(): Promise<void> {
    const { default: mqtt } = await import('mqtt');
    const { url, ...credentials } = this.localAccess;
    const client = mqtt.connect(url, {
      ...credentials,
      clientId: `twinseal${randomBytes(7).toString('hex')}`,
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
      if (typeof payload !== 'string') this.#receiver.receive(topic, payload);
      this.#whenReady(done);
    };
    client.on('error', (error) => this.#fault(messageOf(error) || 'the connection failed'));
    client.on('offline', () => this.#fault(this.#lastFault ?? 'the connection closed'));
    await new Promise<void>((resolve) => {
      setTimeout(resolve, FIRST_ATTEMPT_MS).unref();
      client.once('close', resolve);
      client.on('connect', () => this.#onConnect(client).then(resolve));
    });
  }

  async stop(): Promise<void> {
    const client = this.#client;
    this.#client = undefined;
    await client?.endAsync(true);
  }

  publish(topic: string, payload: Uint8Array): void {
    const client = this.#client;
    if (!client?.connected || client.stream.writableLength > MAX_UNSENT_BYTES) return;
    client.publish(topic, Buffer.from(payload.buffer, payload.byteOffset, payload.length));
  }

  /** Logins on an outside broker are its operator's; the link refuses a revoked device's frames. */
  kick(): void {}

  async resubscribe(): Promise<void> {
    const client = this.#client;
    if (!client?.connected) return;
    const wanted = this.#options.filters();
    const gone = this.#subscribed.filter((filter) => !wanted.includes(filter));
    const added = wanted.filter((filter) => !this.#subscribed.includes(filter));
    this.#subscribed = wanted;
    try {
      await Promise.all([
        gone.length > 0 && client.unsubscribeAsync(gone),
        added.length > 0 && client.subscribeAsync(added, { qos: 0 }),
      ]);
    } catch (error) {
      this.#log.error(`The broker did not let this server subscribe to ${added[0]}: ${messageOf(error)}`);
    }
  }

  #onConnect({ stream }: MqttClient): Promise<void> {
    this.#log.info('Connected to the broker.');
    // Nagle's algorithm would hold an acknowledgement back for up to 40 ms.
    if ('setNoDelay' in stream && typeof stream.setNoDelay === 'function') stream.setNoDelay(true);
    this.#lastFault = undefined;
    this.#subscribed = [];
    this.#receiver.reconnected();
    return this.resubscribe();
  }

  /** MQTT.js reads no further until `done` is called. */
  #whenReady(done: () => void): void {
    if (this.#receiver.busy && this.#client) setTimeout(() => this.#whenReady(done), BUSY_POLL_MS);
    else done();
  }

  #fault(reason: string): void {
    if (reason !== this.#lastFault) this.#log.warn(`No link to the broker (${reason}). Trying every second.`);
    this.#lastFault = reason;
  }
}

function loginOf({ username, password }: URL): { username?: string; password?: string } {
  try {
    return {
      ...(username && { username: decodeURIComponent(username) }),
      ...(password && { password: decodeURIComponent(password) }),
    };
  } catch {
    throw new SetupError('The login in TWINSEAL_BROKER_URL is not percent-encoded: write % as %25.');
  }
}
