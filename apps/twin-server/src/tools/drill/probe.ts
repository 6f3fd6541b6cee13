import { randomBytes } from 'node:crypto';
import {
  type Bundle,
  type Command,
  DeviceEnd,
  type DeviceOptions,
  downTopic,
  identityOf,
  upTopic,
} from '@twinseal/envelope';
import mqtt, { type MqttClient } from 'mqtt';
import type { BrokerAccess } from '../../link/broker/transport.ts';

const TICK_MS = 20;

/** A real device on a real MQTT connection, with a hostile broker's hand between the two. */
export class Probe {
  readonly end: DeviceEnd;
  readonly up: string;
  readonly down: string;
  /** Every frame that the device sealed, and every frame that came for it, whether held back or not. */
  readonly sealed: Buffer[] = [];
  readonly heard: Buffer[] = [];
  /** The commands that the device has run. */
  readonly ran: Command[] = [];
  /** While one of these is set, frames in that direction are recorded and go no further. */
  readonly holds = { up: false, down: false };
  readonly #client: MqttClient;
  readonly #timer: NodeJS.Timeout;

  /** `connection` overrides how the bundle says to reach the broker. */
  constructor(bundle: Bundle, options: DeviceOptions = {}, connection: Partial<BrokerAccess> = {}) {
    const { url, topicPrefix, username, password, ca } = bundle.broker;
    this.up = upTopic(topicPrefix, bundle.handle);
    this.down = downTopic(topicPrefix, bundle.handle);
    const host = {
      monotonic: () => performance.now(),
      random: randomBytes,
      publish: (frame: Uint8Array) => {
        this.sealed.push(Buffer.from(frame));
        if (!this.holds.up) this.publish(Buffer.from(frame));
      },
      groupsChanged: () => {},
      command: (command: Command) => {
        this.ran.push(command);
        return { status: 200, payload: null };
      },
    };
    this.end = new DeviceEnd(identityOf(bundle), host, options);
    const client = mqtt.connect(connection.url ?? url, {
      username,
      password,
      ca,
      reconnectPeriod: 200,
      resubscribe: false,
      queueQoSZero: false,
      ...connection,
    });
    client.on('connect', () => client.subscribe(this.down, (error) => error || this.end.connected()));
    client.on('close', () => this.end.disconnected());
    // It keeps trying, and whoever waits for it notices.
    client.on('error', () => {});
    client.on('message', (_topic, frame) => {
      this.heard.push(frame);
      if (!this.holds.down) this.end.receive(frame);
    });
    this.#client = client;
    this.#timer = setInterval(() => this.end.tick(), TICK_MS);
  }

  publish(payload: Buffer, topic = this.up): void {
    this.#client.publish(topic, payload);
  }

  async close(): Promise<void> {
    clearInterval(this.#timer);
    await this.#client.endAsync(true);
  }
}
