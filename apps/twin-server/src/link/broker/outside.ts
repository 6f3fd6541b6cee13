import { randomBytes } from 'node:crypto';
import type { Logger } from 'pino';
import { SetupError } from '../../base/errors.ts';
import { OutsideClient } from './outside-client.ts';
import { ReadRests } from './read-rests.ts';
import type { BrokerAccess, Receiver, Transport } from './transport.ts';

const PROTOCOLS = ['mqtt:', 'mqtts:', 'ws:', 'wss:'];
/** The most that AWS IoT allows. */
const FILTERS_PER_CONNECTION = 50;

export interface OutsideOptions extends Pick<BrokerAccess, 'url' | 'ca' | 'cert' | 'key'> {
  /** The topic filters that this server needs now. */
  filters(): readonly string[];
  /** How long frames may be left to gather in the sockets. */
  restMs?(): number;
}

/** Someone else's broker, through as many connections as the topic filters need. */
export class OutsideBroker implements Transport {
  readonly kind = 'outside';
  /** Its `url` is without the login, so that no message can leak it. */
  readonly localAccess: BrokerAccess;
  readonly #filters: OutsideOptions['filters'];
  readonly #receiver: Receiver;
  readonly #rests: ReadRests;
  readonly #log: Logger;
  /** The first one publishes, and stays when it has no filters. */
  readonly #clients: OutsideClient[] = [];
  /** The client id that the URL asks for. */
  readonly #name: string | null;

  constructor({ filters, restMs = () => 0, ...access }: OutsideOptions, receiver: Receiver, log: Logger) {
    const url = URL.canParse(access.url) ? new URL(access.url) : undefined;
    if (url === undefined || url.hostname === '' || !PROTOCOLS.includes(url.protocol)) {
      throw new SetupError(
        'TWINSEAL_BROKER_URL must look like mqtt://user:password@host:1883, with mqtt, mqtts, ws or wss.',
      );
    }
    const login = loginOf(url);
    url.username = url.password = '';
    this.#name = url.searchParams.get('clientId');
    // MQTT.js would give it to every client of this URL, and they would push each other out.
    if (this.#name !== null) url.searchParams.delete('clientId');
    this.localAccess = { ...access, url: url.href, ...login };
    this.#filters = filters;
    this.#receiver = receiver;
    this.#rests = new ReadRests(() => this.#clients.map(({ stream }) => stream), restMs);
    this.#log = log.child({ broker: `${url.protocol}//${url.host}` });
  }

  get connected(): boolean {
    return this.#clients.length > 0 && this.#clients.every(({ connected }) => connected);
  }

  /** Whether the broker refuses a subscription that this server needs. */
  get isRefused(): boolean {
    return this.#clients.some(({ isRefused }) => isRefused);
  }

  /** Waits for the first attempt only: the API serves while the broker is away. */
  async start(): Promise<void> {
    const first = this.#open([]);
    await Promise.all([first, this.resubscribe()]);
  }

  async stop(): Promise<void> {
    await Promise.all(this.#clients.splice(0).map((client) => client.close()));
  }

  publish(topic: string, payload: Uint8Array): void {
    this.#clients[0]?.publish(topic, payload);
  }

  /** Logins on an outside broker are its operator's; the link refuses a revoked device's frames. */
  kick(): void {}

  /** A filter stays on its connection, so that no frame is lost or comes twice while others move. */
  async resubscribe(): Promise<void> {
    if (this.#clients.length === 0) return;
    const wanted = new Set(this.#filters());
    const held = new Set(this.#clients.flatMap(({ filters }) => filters));
    const added = [...wanted].filter((filter) => !held.has(filter));
    const changes: Promise<void>[] = [];
    for (const [index, client] of this.#clients.splice(0).entries()) {
      const filters = client.filters.filter((filter) => wanted.has(filter));
      filters.push(...added.splice(0, FILTERS_PER_CONNECTION - filters.length));
      const stays = index === 0 || filters.length > 0;
      if (stays) this.#clients.push(client);
      changes.push(stays ? client.follow(filters) : client.close());
    }
    while (added.length > 0) changes.push(this.#open(added.splice(0, FILTERS_PER_CONNECTION)));
    await Promise.all(changes);
  }

  #open(filters: string[]): Promise<void> {
    const access = { ...this.localAccess, clientId: this.#nextClientId() };
    const client = new OutsideClient(access, filters, this.#receiver, this.#rests, this.#log);
    this.#clients.push(client);
    return client.tried;
  }

  #nextClientId(): string {
    if (this.#name === null) return `twinseal${randomBytes(7).toString('hex')}`;
    const taken = new Set(this.#clients.map(({ id }) => id));
    let id = this.#name;
    for (let number = 2; taken.has(id); number++) id = `${this.#name}-${number}`;
    return id;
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
