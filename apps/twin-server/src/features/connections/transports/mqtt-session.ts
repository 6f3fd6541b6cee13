import type { Socket } from 'node:net';
import mqttPacket, {
  type IConnackPacket,
  type IPublishPacket,
  type ISubackPacket,
  type Packet,
} from 'mqtt-packet';
import {
  PUBACK,
  PUBCOMP,
  PUBREC,
  REFUSED_FILTER,
  shortPacket,
  withHeader,
} from '../../../link/broker/mqtt.ts';
import { PacketSplitter } from '../../../link/broker/packets.ts';
import { endpointOf } from '../definition/endpoint.ts';
import type { Connection } from '../schemas.ts';
import { connectPacket, incomingOf } from './mqtt-packets.ts';
import { PublishWindow } from './mqtt-window.ts';
import { openSocket } from './socket.ts';
import {
  CONNECT_TIMEOUT_MS,
  MAX_IN_HAND,
  MAX_PAYLOAD_BYTES,
  type Outgoing,
  type Receipt,
  reasonOf,
  SEND_TIMEOUT_MS,
  type Session,
  type SessionOptions,
} from './transport.ts';

/** What is cut to this still has too long a payload, so a source refuses it, and the next message comes. */
const MAX_PACKET_BYTES = 2 * MAX_PAYLOAD_BYTES;
const GOODBYE_MS = 1000;
/** A source that is never idle cannot tell where its backlog ends. */
const MAX_BACKLOG_MS = 60_000;
/** "Bad user name or password" and "not authorized", in MQTT 3 and 5. */
const WRONG_LOGIN = [4, 5, 0x86, 0x87];

/**
 * An MQTT client for one stretch of being connected. MQTT.js will not do here: it cannot acknowledge
 * a message later than it reads the next, and publishing through it halves the server's ingest.
 */
export class MqttSession implements Session {
  readonly ended: Promise<string>;
  readonly #socket: Socket;
  readonly #receive: SessionOptions['receive'];
  readonly #version: { readonly protocolVersion: 4 | 5 };
  readonly #window: PublishWindow;
  readonly #timers: NodeJS.Timeout[] = [];
  /** By packet id. That of a CONNACK is taken to be 0. */
  readonly #questions = new Map<number, (answer: Packet) => void>();
  #end: (reason: string) => void = () => {};
  #failure: Receipt | undefined;
  #lastAcknowledgement: Promise<void> = Promise.resolve();
  #inHand = 0;
  #hasHeard = true;
  /** While the broker may be handing over what it kept for the session. MQTT does not mark those messages. */
  #isInBacklog = true;
  #onPong = (): void => {};

  private constructor(connection: Connection, { signal, receive }: SessionOptions) {
    const isVersion5 = connection.connectionType === 'mqtt-5';
    const socket = openSocket(endpointOf(connection));
    this.#socket = socket;
    this.#receive = receive;
    this.#version = { protocolVersion: isVersion5 ? 5 : 4 };
    this.#window = new PublishWindow(isVersion5, (bytes, done) => socket.write(bytes, done));
    this.ended = new Promise((resolve) => {
      this.#end = resolve;
    });
    this.#read();
    socket.on('error', (error) => this.#close(reasonOf(error)));
    socket.on('close', () => this.#close('The broker hung up.'));
    const stop = (): void => this.#close('It was closed.');
    signal.addEventListener('abort', stop);
    void this.ended.then(() => signal.removeEventListener('abort', stop));
    if (signal.aborted) stop();
  }

  static async open(connection: Connection, options: SessionOptions): Promise<Session> {
    const session = new MqttSession(connection, options);
    const timer = setTimeout(() => session.#close('The broker did not answer.'), CONNECT_TIMEOUT_MS);
    const started = session.#start(connection, options).catch((error) => session.#close(reasonOf(error)));
    await Promise.race([started, session.ended]);
    clearTimeout(timer);
    if (session.#failure) throw new Error(await session.ended);
    return session;
  }

  async send(messages: readonly Outgoing[]): Promise<Receipt[]> {
    const failure = this.#failure;
    return failure ? messages.map(() => failure) : this.#window.send(messages);
  }

  unsubscribe(unsubscriptions: string[]): Promise<unknown> {
    const answer = this.#ask({ cmd: 'unsubscribe', messageId: this.#window.nextId(), unsubscriptions });
    return Promise.race([answer, this.ended]);
  }

  async #start(connection: Connection, { role }: SessionOptions): Promise<void> {
    const untouched = this.#lastAcknowledgement;
    const hello = connectPacket(connection, role);
    const welcome = await this.#ask<IConnackPacket>(hello);
    const { returnCode, reasonCode = returnCode, properties = {}, sessionPresent } = welcome;
    if (reasonCode) {
      const what = WRONG_LOGIN.includes(reasonCode) ? 'the login' : `to connect, with the code ${reasonCode}`;
      throw new Error(`The broker refused ${what}.`);
    }
    this.#window.limits = properties;
    this.#isInBacklog = sessionPresent;
    this.#watch((properties.serverKeepAlive ?? hello.keepalive ?? 0) * 1000);
    for (const { addresses, qos } of role === 'helper' ? [] : connection.sources) {
      // At QoS 2 the broker lets go of a message before it is stored here.
      const subscriptions = addresses.map((topic) => ({ topic, qos: qos ? 1 : 0 }) as const);
      const messageId = this.#window.nextId();
      const { granted } = await this.#ask<ISubackPacket>({ cmd: 'subscribe', messageId, subscriptions });
      const refused = addresses.find((_, index) => Number(granted[index]) >= REFUSED_FILTER);
      if (refused) throw new Error(`The broker refused the subscription to ${refused}.`);
    }
    if (this.#lastAcknowledgement === untouched) this.#isInBacklog = false;
    else void this.#passBacklog();
  }

  /** A broker sends more as soon as all is acknowledged. If the answer to a ping comes first, it has no more. */
  async #passBacklog(): Promise<void> {
    const deadline = performance.now() + MAX_BACKLOG_MS;
    let last: Promise<void> | undefined;
    while (last !== this.#lastAcknowledgement && !this.#failure && performance.now() < deadline) {
      last = this.#lastAcknowledgement;
      await last;
      await new Promise<void>((resolve) => {
        this.#onPong = resolve;
        this.#write({ cmd: 'pingreq' });
      });
    }
    this.#isInBacklog = false;
  }

  /** Pings, and gives up on a broker that is silent or confirms nothing. */
  #watch(keepAliveMs: number): void {
    if (this.#failure) return;
    let stalledAt: number | undefined;
    const checkProgress = (): void => {
      const { isBusy, progress } = this.#window;
      if (stalledAt === progress) this.#close('The broker stopped confirming messages.');
      stalledAt = isBusy ? progress : undefined;
    };
    const ping = (): void => {
      if (!this.#hasHeard && !this.#socket.isPaused()) this.#close('The broker stopped answering.');
      else this.#write({ cmd: 'pingreq' });
      this.#hasHeard = false;
    };
    this.#timers.push(setInterval(checkProgress, SEND_TIMEOUT_MS));
    if (keepAliveMs > 0) this.#timers.push(setInterval(ping, keepAliveMs));
  }

  #read(): void {
    const unreadable = (): void => this.#close('What came from there is not MQTT.');
    const parser = mqttPacket.parser(this.#version).on('error', unreadable);
    parser.on('packet', (packet) => {
      if (packet.cmd === 'publish') this.#take(packet);
      else if (packet.cmd === 'disconnect')
        this.#close(`The broker hung up, with the code ${packet.reasonCode}.`);
      else if (packet.cmd === 'pingresp') this.#onPong();
      else this.#questions.get(packet.messageId ?? 0)?.(packet);
    });
    const packet = (bytes: Buffer, start: number, body: number, end: number): void => {
      const [type = 0, size] = [bytes[start], end - body];
      if (this.#failure) return;
      if ((type === PUBACK || type === PUBREC || type === PUBCOMP) && size >= 2) {
        this.#window.confirm(type, bytes.readUInt16BE(body), size > 2 ? (bytes[body + 2] ?? 0) : 0);
        return;
      }
      const whole = withHeader(type, size);
      bytes.copy(whole, whole.length - size, body, end);
      parser.parse(whole);
    };
    const splitter = new PacketSplitter({ packet, oversized: unreadable }, MAX_PACKET_BYTES);
    this.#socket.on('data', (chunk: Buffer) => {
      this.#hasHeard = true;
      try {
        splitter.write(chunk);
      } catch {
        unreadable();
      }
      this.#window.fill();
    });
  }

  #write(packet: Packet): void {
    this.#socket.write(mqttPacket.generate(packet, this.#version));
  }

  #ask<Answer extends Packet>(packet: Packet): Promise<Answer> {
    const id = packet.messageId ?? 0;
    return new Promise((resolve) => {
      this.#questions.set(id, (answer) => {
        this.#questions.delete(id);
        resolve(answer as Answer);
      });
      this.#write(packet);
    });
  }

  /** Messages are handled side by side, and acknowledged in their order once they are stored. */
  #take(packet: IPublishPacket): void {
    const handled = this.#receive(incomingOf(packet, this.#isInBacklog));
    if (++this.#inHand >= MAX_IN_HAND) this.#socket.pause();
    this.#lastAcknowledgement = this.#lastAcknowledgement.then(async () => {
      if (!(await handled)) this.#close('A message could not be stored, and the broker is to send it again.');
      if (packet.qos > 0 && !this.#failure) this.#socket.write(shortPacket(PUBACK, packet.messageId ?? 0));
      if (--this.#inHand < MAX_IN_HAND) this.#socket.resume();
    });
  }

  #close(reason: string): void {
    if (this.#failure) return;
    const socket = this.#socket;
    this.#failure = { state: 'failed', reason };
    this.#window.abandon(this.#failure);
    for (const timer of this.#timers) clearInterval(timer);
    if (socket.connecting || !socket.writable) socket.destroy();
    else {
      // A goodbye keeps the broker from publishing the last will.
      socket.end(mqttPacket.generate({ cmd: 'disconnect' }, this.#version)).resume();
      setTimeout(() => socket.destroy(), GOODBYE_MS).unref();
    }
    this.#end(reason);
  }
}
