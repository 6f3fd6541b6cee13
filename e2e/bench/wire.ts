import { connect, type Socket } from 'node:net';
import { generate, type Packet, parser } from 'mqtt-packet';

export interface WireOptions {
  readonly port: number;
  readonly clientId: string;
  readonly username?: string | undefined;
  readonly password?: string | undefined;
  readonly topics?: readonly string[];
  onUp(): void;
  onDown?(): void;
  onMessage?(topic: string, payload: Buffer): void;
  onPuback?(): void;
}

let opened = 0;

/** A minimal MQTT client. MQTT.js would use more CPU than the server that it is meant to load. */
export class Wire {
  /** QoS 1 messages that the broker has not confirmed. */
  inFlight = 0;
  readonly #options: WireOptions;
  // One source address has too few ports for a large fleet.
  readonly #localAddress = `127.0.0.${1 + (opened++ % 200)}`;
  #socket: Socket | undefined;
  #isUp = false;
  #closed = false;
  #messageId = 0;
  #failures = 0;

  constructor(options: WireOptions) {
    this.#options = options;
    this.#open();
  }

  publish(topic: string, frame: Uint8Array, qos: 0 | 1): void {
    if (!this.#isUp) return;
    const length = 2 + topic.length + 2 * qos + frame.length;
    const head =
      length < 128 ? [0x30 | (qos << 1), length] : [0x30 | (qos << 1), (length & 127) | 128, length >> 7];
    const packet = Buffer.allocUnsafe(head.length + length);
    packet.set(head);
    let offset = packet.writeUInt16BE(topic.length, head.length);
    offset += packet.write(topic, offset, 'latin1');
    if (qos === 1) offset = packet.writeUInt16BE(1 + (this.#messageId++ % 0xffff), offset);
    packet.set(frame, offset);
    this.inFlight += qos;
    this.#socket?.write(packet);
  }

  /** Sends what `publishing` publishes in one write. */
  together(publishing: () => void): void {
    this.#socket?.cork();
    publishing();
    this.#socket?.uncork();
  }

  close(): void {
    this.#closed = true;
    this.#socket?.destroy();
  }

  #open(): void {
    if (this.#closed) return;
    const { port, clientId, username, password } = this.#options;
    const socket = connect({ port, host: '127.0.0.1', localAddress: this.#localAddress, noDelay: true });
    const packets = parser().on('packet', (packet) => this.#take(packet));
    const login = username && password ? { username, password: Buffer.from(password) } : {};
    this.#socket = socket;
    socket.write(generate({ cmd: 'connect', clientId, keepalive: 0, clean: true, ...login }));
    socket.on('data', (bytes) => packets.parse(bytes));
    socket.on('error', () => undefined);
    socket.on('close', () => {
      if (this.#isUp) this.#options.onDown?.();
      this.#isUp = false;
      this.inFlight = 0;
      // Backoff with jitter, as devices have it.
      const wait = Math.min(2000 * 2 ** this.#failures++, 16_000);
      if (!this.#closed) setTimeout(() => this.#open(), wait * (0.5 + Math.random() / 2));
    });
  }

  #take(packet: Packet): void {
    const { topics = [], onUp, onMessage, onPuback } = this.#options;
    if (packet.cmd === 'puback') {
      this.inFlight--;
      onPuback?.();
    } else if (packet.cmd === 'publish') {
      onMessage?.(packet.topic, Buffer.from(packet.payload));
    } else if (packet.cmd === 'connack' && topics.length > 0) {
      const subscriptions = topics.map((topic) => ({ topic, qos: 0 as const }));
      this.#socket?.write(generate({ cmd: 'subscribe', messageId: 1, subscriptions }));
    } else if (packet.cmd === 'connack' || packet.cmd === 'suback') {
      this.#isUp = true;
      this.#failures = 0;
      onUp();
    }
  }
}
