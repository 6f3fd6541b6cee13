import { isIPv6, type Server, type Socket } from 'node:net';
import { Accounts } from './accounts.ts';
import { Client, type Hub } from './client.ts';
import type { Connection } from './connection.ts';
import { type Endpoint, listen, MAX_CONNECTIONS } from './listen.ts';
import { Subscriptions } from './subscriptions.ts';
import type { BrokerAccess, BrokerRules, Receiver, Transport } from './transport.ts';

const WAKE_PERIOD_MS = 5;
const SWEEP_PERIOD_MS = 5000;

/** An MQTT broker for devices alone. It hands their uplinks straight to the link. */
export class EmbeddedBroker implements Transport, Hub {
  readonly kind = 'embedded';
  readonly rules: BrokerRules;
  readonly receiver: Receiver;
  readonly accounts = new Accounts();
  readonly subscriptions = new Subscriptions();
  readonly #endpoint: Endpoint;
  readonly #stalled = new Set<Connection>();
  #server: Server | undefined;
  #sweeper: NodeJS.Timeout | undefined;

  constructor(endpoint: Endpoint, rules: BrokerRules, receiver: Receiver) {
    this.#endpoint = endpoint;
    this.rules = rules;
    this.receiver = receiver;
  }

  get connected(): boolean {
    return this.#server?.listening === true;
  }

  get clients(): number {
    return this.accounts.members.size;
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
    this.#server = await listen(this.#endpoint, (socket) => this.#accept(socket));
    this.#sweeper = setInterval(() => {
      const now = performance.now();
      for (const { connection } of this.accounts.members) if (connection.isSilent(now)) connection.close();
    }, SWEEP_PERIOD_MS);
  }

  async stop(): Promise<void> {
    clearInterval(this.#sweeper);
    this.#server?.close();
    for (const { connection } of this.accounts.members) connection.close();
  }

  publish(topic: string, payload: Uint8Array): void {
    this.subscriptions.publish(topic, payload, 0);
  }

  kick(username: string): void {
    this.accounts.kick(username);
  }

  /** It hears every login's uplinks without subscribing. */
  async resubscribe(): Promise<void> {}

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
    const client = new Client(socket, this);
    if (!this.accounts.add(client) || this.clients > MAX_CONNECTIONS) client.connection.close();
  }
}
