import type { Socket } from 'node:net';
import type { Accounts, Login } from './accounts.ts';
import { Connection, type Peer } from './connection.ts';
import { LOGIN_TIMEOUT_MS } from './listen.ts';
import * as mqtt from './mqtt.ts';
import { MAX_PACKET_BYTES } from './packets.ts';
import type { Subscriptions } from './subscriptions.ts';
import type { BrokerRules, Receiver } from './transport.ts';

/** Messages at QoS 2 that a client may leave half done. */
export const MAX_UNRELEASED = 32;
const OFF_TOPIC = 'Its broker login published on a topic that is not meant for it.';

/** What the clients of one broker share. */
export interface Hub {
  readonly rules: BrokerRules;
  readonly receiver: Receiver;
  readonly accounts: Accounts;
  readonly subscriptions: Subscriptions;
  stalled(connection: Connection): void;
}

/** The broker's side of one MQTT session. Each is clean, and keeps no retained message or will. */
export class Client implements Peer {
  readonly connection: Connection;
  login: Login | undefined;
  readonly #hub: Hub;
  #loginTimer: NodeJS.Timeout | undefined;
  /** While its login is being checked: the packets that it sent without waiting for the answer. */
  #early: [type: number, body: mqtt.Body][] | undefined;
  /** The ids of its messages at QoS 2 that it may yet send again. */
  #unreleased: Set<number> | undefined;
  #lastId = 0;

  constructor(socket: Socket, hub: Hub) {
    this.#hub = hub;
    this.connection = new Connection(socket, this);
    this.#loginTimer = setTimeout(() => this.connection.close(), LOGIN_TIMEOUT_MS);
  }

  get busy(): boolean {
    return this.#early !== undefined || this.#hub.receiver.busy;
  }

  packet(bytes: Buffer, start: number, body: number, end: number): void {
    this.#take(bytes[start] ?? 0, new mqtt.Body(bytes, body, end));
  }

  oversized(size: number): void {
    const detail = `${this.connection.address} announced an MQTT packet of ${size} bytes; the limit is ${MAX_PACKET_BYTES}.`;
    this.#hub.rules.misbehaved(this.login?.username, 'malformed', detail);
  }

  stalled(): void {
    this.#hub.stalled(this.connection);
  }

  closed(): void {
    clearTimeout(this.#loginTimer);
    this.#hub.subscriptions.removeAll(this);
    this.#hub.accounts.release(this);
  }

  /** Nothing is kept to send again, since only a session that outlives its connection would need it (4.4). */
  deliver(topic: string, payload: Uint8Array, qos: number): void {
    if (!this.login || !this.#hub.rules.mayRead(this.login.username, topic)) return;
    if (qos > 0) this.#lastId = (this.#lastId % 0xffff) + 1;
    this.connection.send(mqtt.publishPacket(topic, payload, qos, this.#lastId));
  }

  #take(type: number, body: mqtt.Body): void {
    try {
      if (this.login) this.#serve(type, body, this.login);
      else if (this.#early) this.#early.push([type, body]);
      else if (type === mqtt.CONNECT) void this.#logIn(mqtt.readConnect(body));
      else this.connection.close();
    } catch (error) {
      if (!(error instanceof mqtt.MalformedPacket)) throw error;
      this.connection.close();
    }
  }

  async #logIn(connect: mqtt.Connect | undefined): Promise<void> {
    if (!connect) return this.#refuse(mqtt.WRONG_VERSION);
    const { connection } = this;
    const { rules, accounts } = this.#hub;
    const { username, password, clientId, keepAliveSeconds } = connect;
    const early: [number, mqtt.Body][] = [];
    this.#early = early;
    // Without its database the server cannot tell a wrong login, so it hangs up and the device tries again.
    await rules.prepare?.(username).catch(() => connection.close());
    if (connection.isClosed) return;
    const uplink = rules.logIn(username, password, connection.address);
    if (uplink === undefined) return this.#refuse(mqtt.NOT_AUTHORIZED);

    clearTimeout(this.#loginTimer);
    this.#loginTimer = undefined;
    this.#early = undefined;
    this.login = { username, clientId, uplink };
    accounts.admit(this, this.login);
    connection.allowedSilence = keepAliveSeconds * 1500;
    connection.send(mqtt.shortPacket(mqtt.CONNACK, mqtt.ACCEPTED));
    for (const [type, body] of early) if (!connection.isClosed) this.#take(type, body);
  }

  #refuse(code: number): void {
    this.connection.send(mqtt.shortPacket(mqtt.CONNACK, code));
    this.connection.close();
  }

  #serve(type: number, body: mqtt.Body, login: Login): void {
    const { connection } = this;
    if ((type & 0xf0) === mqtt.PUBLISH) this.#publish(mqtt.checkQos((type >> 1) & 3), body, login);
    else if (type === mqtt.PINGREQ) connection.send(mqtt.pingResponse());
    else if (type === mqtt.SUBSCRIBE) this.#subscribe(body, login);
    else if (type === mqtt.UNSUBSCRIBE) this.#unsubscribe(body);
    else if (type === mqtt.PUBREL) this.#release(body.word());
    else if (type === mqtt.PUBREC) connection.send(mqtt.shortPacket(mqtt.PUBREL, body.word()));
    // What is left is a DISCONNECT, or has no place here.
    else if (type !== mqtt.PUBACK && type !== mqtt.PUBCOMP) connection.close();
  }

  #publish(qos: number, body: mqtt.Body, { username, uplink }: Login): void {
    const { rules, receiver, accounts, subscriptions } = this.#hub;
    const topic = body.likelyText(uplink);
    const id = qos > 0 ? body.word() : 0;
    const isUplink = topic === uplink;
    if (!isUplink && /^$|[#+]/.test(topic)) throw new mqtt.MalformedPacket();
    const verdict = isUplink ? 'allow' : rules.onPublish(username, topic);
    if (verdict === 'deny') {
      rules.misbehaved(username, 'denied', OFF_TOPIC);
      this.connection.close();
      return;
    }
    if (!this.#confirm(qos, id) || verdict === 'discard') return;
    const payload = body.rest();
    if (isUplink) receiver.receive(topic, payload);
    if (isUplink || accounts.mayRelay(username)) subscriptions.publish(topic, payload, qos);
  }

  /** Answers a message as its QoS asks (4.3). False for one that must not be passed on. */
  #confirm(qos: number, id: number): boolean {
    if (qos === 1) this.connection.send(mqtt.shortPacket(mqtt.PUBACK, id));
    if (qos < 2) return true;
    this.#unreleased ??= new Set();
    const isNew = !this.#unreleased.has(id);
    if (this.#unreleased.add(id).size > MAX_UNRELEASED) this.connection.close();
    this.connection.send(mqtt.shortPacket(mqtt.PUBREC, id));
    return isNew && !this.connection.isClosed;
  }

  #release(id: number): void {
    this.#unreleased?.delete(id);
    this.connection.send(mqtt.shortPacket(mqtt.PUBCOMP, id));
  }

  #subscribe(body: mqtt.Body, { username }: Login): void {
    const { rules, subscriptions } = this.#hub;
    const id = body.word();
    const codes: number[] = [];
    do {
      const [topic, qos] = [body.text(), mqtt.checkQos(body.byte())];
      const isAllowed = rules.mayRead(username, topic);
      if (isAllowed) subscriptions.add(this, topic, qos);
      codes.push(isAllowed ? qos : mqtt.REFUSED_FILTER);
    } while (!body.isRead);
    this.connection.send(mqtt.subackPacket(id, codes));
  }

  #unsubscribe(body: mqtt.Body): void {
    const id = body.word();
    do this.#hub.subscriptions.remove(this, body.text());
    while (!body.isRead);
    this.connection.send(mqtt.shortPacket(mqtt.UNSUBACK, id));
  }
}
