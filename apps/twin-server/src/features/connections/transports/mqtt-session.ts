import { Socket } from 'node:net';
import mqtt, { type IConnackPacket, type IPublishPacket, type MqttClient } from 'mqtt';
import type { Connection } from '../schemas.ts';
import { connectOptions, incomingOf, publishOptions } from './mqtt-packets.ts';
import {
  CONNECT_TIMEOUT_MS,
  MAX_IN_HAND,
  type Outgoing,
  type Receipt,
  reasonOf,
  SEND_TIMEOUT_MS,
  SENT,
  type Session,
  type SessionOptions,
} from './transport.ts';

const MAX_IN_FLIGHT = 1000;
/** An MQTT 3 broker cannot say how many it takes, and Mosquitto drops those past 20 at this level. */
const MAX_IN_FLIGHT_AT_QOS_2 = 10;
/** MQTT 5's "topic name invalid", "packet too large" and "payload format invalid". */
const FINAL_REFUSALS: unknown[] = [0x90, 0x95, 0x99];
const PUBACK = 0x40;
/** Keeps MQTT.js from acknowledging a message as soon as it has been handed over. */
const ACKNOWLEDGED_LATER = new Error('Acknowledged once it is stored');
const GOODBYE_MS = 1000;

export class MqttSession implements Session {
  readonly ended: Promise<string>;
  readonly #client: MqttClient;
  readonly #receive: SessionOptions['receive'];
  readonly #isVersion5: boolean;
  #limits: IConnackPacket['properties'];
  #end: (reason: string) => void = () => {};
  #failure: Receipt | undefined;
  /** Settles the batch that is being sent. */
  #abandon: (() => void) | undefined;
  #lastBatch: Promise<unknown> = Promise.resolve();
  #lastAcknowledgement: Promise<void> = Promise.resolve();
  #inHand = 0;

  private constructor(connection: Connection, { role, signal, receive }: SessionOptions) {
    this.#receive = receive;
    this.#isVersion5 = connection.connectionType === 'mqtt-5';
    const client = mqtt.connect(connectOptions(connection, role));
    const stop = (): void => this.#close('It was closed.');
    this.#client = client;
    this.ended = new Promise((resolve) => {
      this.#end = resolve;
    });
    client.handleMessage = (packet, readNext) => this.#take(packet, readNext);
    client.on('error', (error) => this.#close(reasonOf(error)));
    client.on('close', () => this.#close('The broker hung up.'));
    if (client.stream instanceof Socket) client.stream.setNoDelay(true);
    signal.addEventListener('abort', stop);
    void this.ended.then(() => signal.removeEventListener('abort', stop));
    if (signal.aborted) stop();
  }

  static async open(connection: Connection, options: SessionOptions): Promise<Session> {
    const session = new MqttSession(connection, options);
    const timer = setTimeout(() => session.#close('The broker did not answer.'), CONNECT_TIMEOUT_MS);
    const sources = options.role === 'helper' ? [] : connection.sources;
    await Promise.race([session.#start(sources), session.ended]);
    clearTimeout(timer);
    if (session.#failure) throw new Error(await session.ended);
    return session;
  }

  /** One batch goes at a time, so that all of them together keep to the broker's limit. */
  send(messages: readonly Outgoing[]): Promise<Receipt[]> {
    const receipts = this.#lastBatch.then(() => this.#sendBatch(messages));
    this.#lastBatch = receipts;
    return receipts;
  }

  unsubscribe(addresses: string[]): Promise<unknown> {
    return Promise.race([this.#client.unsubscribeAsync(addresses), this.ended]);
  }

  async #start(sources: Connection['sources']): Promise<void> {
    const connack = await new Promise<IConnackPacket>((resolve) => this.#client.once('connect', resolve));
    this.#limits = connack.properties;
    for (const { addresses, qos } of sources) {
      // At QoS 2 the broker lets go of a message before it is stored here.
      await this.#client
        .subscribeAsync(addresses, { qos: qos ? 1 : 0 })
        .catch(() => this.#close(`The broker refused the subscription to ${addresses.join(', ')}.`));
    }
  }

  #sendBatch(messages: readonly Outgoing[]): Promise<Receipt[]> {
    const {
      receiveMaximum = messages.some(({ qos }) => qos === 2) ? MAX_IN_FLIGHT_AT_QOS_2 : MAX_IN_FLIGHT,
    } = this.#limits ?? {};
    const receipts: Receipt[] = [];
    let [started, settled] = [0, 0];
    let isStarting = false;
    return new Promise((resolve) => {
      const timer = setTimeout(() => this.#close('The broker stopped confirming messages.'), SEND_TIMEOUT_MS);
      const finish = (): void => {
        clearTimeout(timer);
        resolve(messages.map((_, index) => receipts[index] ?? this.#failure ?? SENT));
      };
      const startMore = (): void => {
        isStarting = true;
        while (!this.#failure && started - settled < receiveMaximum) {
          const index = started;
          const message = messages[index];
          if (message === undefined) break;
          started++;
          this.#publish(message, (receipt) => {
            receipts[index] = receipt;
            if (++settled % receiveMaximum === 0) timer.refresh();
            if (!isStarting) startMore();
          });
        }
        isStarting = false;
        if (this.#failure || settled === messages.length) finish();
      };
      this.#abandon = finish;
      startMore();
    });
  }

  #publish(message: Outgoing, settle: (receipt: Receipt) => void): void {
    const { address, payload, headers } = message;
    const options = publishOptions(message, this.#isVersion5);
    const { maximumPacketSize, maximumQoS = 2 } = this.#limits ?? {};
    if (options.qos && options.qos > maximumQoS) options.qos = maximumQoS === 1 ? 1 : 0;
    const size =
      maximumPacketSize && Buffer.byteLength(payload) + Buffer.byteLength(JSON.stringify([address, headers]));
    if (size && size > maximumPacketSize) {
      settle({ state: 'refused', reason: `The broker takes at most ${maximumPacketSize} bytes.` });
      return;
    }
    this.#client.publish(address, payload, options, (error) => {
      if (!error) settle(SENT);
      else if ('code' in error && FINAL_REFUSALS.includes(error.code))
        settle({ state: 'refused', reason: error.message });
      else settle({ state: 'failed', reason: error.message });
    });
  }

  /** Messages are handled side by side, and acknowledged in their order once they are stored. */
  #take(packet: IPublishPacket, readNext: (error?: Error) => void): void {
    const { qos, messageId = 0 } = packet;
    const goOn = (): void => readNext(qos === 1 ? ACKNOWLEDGED_LATER : undefined);
    if (this.#failure) {
      goOn();
      return;
    }
    const handled = this.#receive(incomingOf(packet));
    this.#lastAcknowledgement = this.#lastAcknowledgement.then(async () => {
      if (!(await handled)) this.#close('A message could not be stored, and the broker is to send it again.');
      if (qos === 1 && !this.#failure)
        this.#client.stream.write(Buffer.of(PUBACK, 2, messageId >> 8, messageId));
      this.#inHand--;
    });
    if (++this.#inHand < MAX_IN_HAND) goOn();
    else void this.#lastAcknowledgement.then(goOn);
  }

  #close(reason: string): void {
    if (this.#failure) return;
    this.#failure = { state: 'failed', reason };
    this.#abandon?.();
    const client = this.#client;
    if (client.connected) {
      // A goodbye keeps the broker from publishing the last will.
      client.end(false);
      setTimeout(() => client.stream.destroy(), GOODBYE_MS).unref();
    } else client.end(true);
    this.#end(reason);
  }
}
