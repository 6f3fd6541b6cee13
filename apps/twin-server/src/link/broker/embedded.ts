import { isIPv6, type Server, type Socket } from 'node:net';
import { Aedes } from 'aedes';
import { Accounts } from './accounts.ts';
import { Connection, type ConnectionHost } from './connection.ts';
import { aedesHooks } from './hooks.ts';
import { type Endpoint, LOGIN_TIMEOUT_MS, listen } from './listen.ts';
import { MAX_PACKET_BYTES } from './packets.ts';
import type { BrokerAccess, BrokerRules, Receiver, Transport } from './transport.ts';

const WAKE_PERIOD_MS = 5;
const SWEEP_PERIOD_MS = 5000;

const ignore = (): void => {};

/** aedes, behind logins and limits. */
export class EmbeddedBroker implements Transport, ConnectionHost {
  readonly kind = 'embedded';
  readonly receiver: Receiver;
  readonly #rules: BrokerRules;
  readonly #endpoint: Endpoint;
  readonly #aedes: Aedes;
  readonly #accounts = new Accounts();
  readonly #stalled = new Set<Connection>();
  #server: Server | undefined;
  #sweeper: NodeJS.Timeout | undefined;

  constructor(endpoint: Endpoint, rules: BrokerRules, receiver: Receiver) {
    this.#endpoint = endpoint;
    this.#rules = rules;
    this.receiver = receiver;
    this.#aedes = new Aedes({
      // No limit: writes never wait, and a queue here would only delay acknowledgements.
      concurrency: 0,
      connectTimeout: LOGIN_TIMEOUT_MS,
      maxClientsIdLength: MAX_PACKET_BYTES,
      maxInflightInbound: 32,
      ...aedesHooks(rules, this.#accounts, receiver),
    });
  }

  get connected(): boolean {
    return !this.#aedes.closed;
  }

  get clients(): number {
    return this.#accounts.connections.size;
  }

  /** The port in use, which differs from the one asked for where that was 0. */
  get port(): number {
    const address = this.#server?.address();
    return typeof address === 'object' && address ? address.port : 0;
  }

  /** The socket is this process's own, and a user's certificate need not name its address. */
  get localAccess(): BrokerAccess {
    const { host, tls } = this.#endpoint;
    const address = host === '0.0.0.0' || host === '::' ? '127.0.0.1' : isIPv6(host) ? `[${host}]` : host;
    return { url: `${tls ? 'mqtts' : 'mqtt'}://${address}:${this.port}`, rejectUnauthorized: false };
  }

  async start(): Promise<void> {
    await this.#aedes.listen();
    this.#server = await listen(this.#endpoint, (socket) => this.#accept(socket));
    this.#sweeper = setInterval(() => {
      const now = performance.now();
      for (const connection of this.#accounts.connections) if (connection.isSilent(now)) connection.destroy();
    }, SWEEP_PERIOD_MS);
  }

  async stop(): Promise<void> {
    clearInterval(this.#sweeper);
    this.#server?.close();
    for (const connection of this.#accounts.connections) connection.destroy();
    await new Promise<void>((resolve) => this.#aedes.close(resolve));
  }

  publish(topic: string, payload: Uint8Array): void {
    const bytes = Buffer.from(payload.buffer, payload.byteOffset, payload.length);
    this.#aedes.publish({ cmd: 'publish', topic, payload: bytes, qos: 0, dup: false, retain: false }, ignore);
  }

  kick(username: string): void {
    this.#accounts.kick(username);
  }

  /** It hears every login's uplinks without subscribing. */
  async resubscribe(): Promise<void> {}

  oversized({ username, address }: Connection, size: number): void {
    const detail = `${address} announced an MQTT packet of ${size} bytes; the limit is ${MAX_PACKET_BYTES}.`;
    this.#rules.misbehaved(username, 'malformed', detail);
  }

  stalled(connection: Connection): void {
    if (this.#stalled.size === 0) setTimeout(() => this.#wake(), WAKE_PERIOD_MS);
    this.#stalled.add(connection);
  }

  /** Longest waiting first. One that stalls again goes to the back, so each gets its turn. */
  #wake(): void {
    if (!this.receiver.busy) {
      for (const connection of this.#stalled) if (connection.wake()) this.#stalled.delete(connection);
    }
    if (this.#stalled.size > 0) setTimeout(() => this.#wake(), WAKE_PERIOD_MS);
  }

  #accept(socket: Socket): void {
    const connection = new Connection(socket, this);
    if (this.#accounts.add(connection)) this.#aedes.handle(connection);
    else connection.destroy();
  }
}
