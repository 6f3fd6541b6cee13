import { isIPv6, type Server, type Socket } from 'node:net';
import { Aedes, type AedesOptions, type Client } from 'aedes';
import { Connection, type ConnectionHost, type Shortcut, shortcutFor } from './connection.ts';
import { type Endpoint, LOGIN_TIMEOUT_MS, listen } from './listen.ts';
import { MAX_PACKET_BYTES } from './packets.ts';
import type { BrokerAccess, Receiver, Transport } from './transport.ts';

export const MAX_CONNECTIONS_PER_LOGIN = 8;
const MAX_STRANGERS_PER_ADDRESS = 1024;
const WAKE_PERIOD_MS = 5;
const SWEEP_PERIOD_MS = 5000;
/** No login may read it. */
const NOWHERE = '$discarded';
const OFF_TOPIC = 'Its broker login published on a topic that is not meant for it.';

/** Who may connect and which topics they reach. It is asked each time, so a change holds at once. */
export interface BrokerRules {
  /** Returns the topic on which this login talks to the server, or undefined for a wrong login. */
  logIn(username: string, password: string, address: string): string | undefined;
  /** `deny` closes the connection, which is the only refusal that MQTT 3.1.1 has. */
  onPublish(username: string, topic: string): 'allow' | 'discard' | 'deny';
  mayRead(username: string, topic: string): boolean;
  misbehaved(username: string | undefined, kind: 'malformed' | 'denied', detail: string): void;
}

interface Account {
  readonly shortcut: Shortcut;
  readonly connections: Connection[];
}

const ignore = (): void => {};

/** aedes as a relay for logged-in devices: it keeps no retained message, will or offline queue. */
export class EmbeddedBroker implements Transport, ConnectionHost {
  readonly kind = 'embedded';
  readonly receiver: Receiver;
  readonly #rules: BrokerRules;
  readonly #endpoint: Endpoint;
  readonly #aedes: Aedes;
  readonly #connections = new Set<Connection>();
  readonly #accounts = new Map<string, Account>();
  /** Connections that have not logged in, counted by address. */
  readonly #strangers = new Map<string, number>();
  readonly #stalled = new Set<Connection>();
  #server: Server | undefined;
  #sweeper: NodeJS.Timeout | undefined;

  constructor(endpoint: Endpoint, rules: BrokerRules, receiver: Receiver) {
    this.#endpoint = endpoint;
    this.#rules = rules;
    this.receiver = receiver;
    this.#aedes = new Aedes({
      concurrency: 0,
      connectTimeout: LOGIN_TIMEOUT_MS,
      maxClientsIdLength: MAX_PACKET_BYTES,
      maxInflightInbound: 32,
      ...this.#hooks(),
    });
  }

  get connected(): boolean {
    return !this.#aedes.closed;
  }

  get clients(): number {
    return this.#connections.size;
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
      for (const connection of this.#connections) if (connection.isSilent(now)) connection.destroy();
    }, SWEEP_PERIOD_MS);
  }

  async stop(): Promise<void> {
    clearInterval(this.#sweeper);
    this.#server?.close();
    for (const connection of this.#connections) connection.destroy();
    await new Promise<void>((resolve) => this.#aedes.close(resolve));
  }

  publish(topic: string, payload: Uint8Array): void {
    const bytes = Buffer.from(payload.buffer, payload.byteOffset, payload.length);
    this.#aedes.publish({ cmd: 'publish', topic, payload: bytes, qos: 0, dup: false, retain: false }, ignore);
  }

  kick(username: string): void {
    for (const connection of this.#accounts.get(username)?.connections ?? []) connection.destroy();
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
    this.#connections.add(connection);
    connection.once('close', () => this.#release(connection));
    if (this.#countStranger(connection, 1) > MAX_STRANGERS_PER_ADDRESS) connection.destroy();
    else this.#aedes.handle(connection);
  }

  #countStranger({ address }: Connection, change: number): number {
    const count = (this.#strangers.get(address) ?? 0) + change;
    if (count > 0) this.#strangers.set(address, count);
    else this.#strangers.delete(address);
    return count;
  }

  #admit(connection: Connection, username: string, uplink: string): void {
    const account = this.#accounts.get(username) ?? { shortcut: shortcutFor(uplink), connections: [] };
    this.#accounts.set(username, account);
    this.#countStranger(connection, -1);
    connection.username = username;
    connection.shortcut = account.shortcut;
    // The oldest goes, since a device that reboots leaves dead connections behind.
    account.connections.push(connection);
    account.connections.at(-1 - MAX_CONNECTIONS_PER_LOGIN)?.destroy();
  }

  #release(connection: Connection): void {
    this.#connections.delete(connection);
    if (connection.username === undefined) {
      this.#countStranger(connection, -1);
      return;
    }
    const connections = this.#accounts.get(connection.username)?.connections ?? [];
    connections.splice(connections.indexOf(connection), 1);
    if (connections.length === 0) this.#accounts.delete(connection.username);
  }

  #hooks(): AedesOptions {
    const rules = this.#rules;
    return {
      preConnect: (client, packet, done) => {
        if (packet.keepalive) connectionOf(client).allowedSilence = packet.keepalive * 1500;
        // Client ids are scoped to the login, so that nobody can take over another's connection.
        if (packet.clientId !== '') packet.clientId = `${packet.username}/${packet.clientId}`;
        Object.assign(packet, { keepalive: 0, clean: true, will: undefined });
        done(null, true);
      },
      authenticate: (client, username = '', password, done) => {
        const connection = connectionOf(client);
        if (connection.destroyed) return done(null, false);
        const uplink = rules.logIn(username, password?.toString() ?? '', connection.address);
        if (uplink !== undefined) this.#admit(connection, username, uplink);
        done(null, uplink !== undefined);
      },
      authorizePublish: (client, packet, done) => {
        const username = client ? connectionOf(client).username : undefined;
        packet.retain = false;
        const verdict = username === undefined ? 'deny' : rules.onPublish(username, packet.topic);
        if (verdict === 'discard') packet.topic = NOWHERE;
        if (verdict === 'deny') rules.misbehaved(username, 'denied', OFF_TOPIC);
        done(verdict === 'deny' ? new Error(OFF_TOPIC) : null);
      },
      authorizeSubscribe: (client, subscription, done) => {
        const { username, shortcut } = connectionOf(client);
        const allowed = username !== undefined && rules.mayRead(username, subscription.topic);
        if (allowed && subscription.topic === shortcut?.topic) shortcut.open = false;
        done(null, allowed ? subscription : null);
      },
      authorizeForward: (client, packet) =>
        rules.mayRead(connectionOf(client).username ?? '', packet.topic) ? packet : null,
      published: ({ topic, payload }, client, done) => {
        const isUplink = client && topic === connectionOf(client).shortcut?.topic;
        if (isUplink && typeof payload !== 'string') this.receiver.receive(topic, payload);
        done();
      },
    };
  }
}

function connectionOf(client: Client): Connection {
  return client.conn as Connection;
}
