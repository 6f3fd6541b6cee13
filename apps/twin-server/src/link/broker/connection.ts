import type { Socket } from 'node:net';
import { Duplex } from 'node:stream';
import { type PacketSink, PacketSplitter } from './packets.ts';
import type { Receiver } from './transport.ts';

export const MAX_PACKETS_PER_SECOND = 5000;
const MAX_UNSENT_BYTES = 256 * 1024;

const PUBLISH = 0x30;
const PUBACK = 0x40;
/** Masks out the duplicate and retain flags and the low bit of the QoS, so QoS 2 does not match. */
const TYPE_AND_QOS_2 = 0xf4;
const QOS_1 = 0x02;

/** The topic whose messages skip aedes. It is shared by the connections of one login. */
export interface Shortcut {
  readonly topic: string;
  /** The topic as it appears in a packet, with its length. */
  readonly encoded: Buffer;
  /** False once someone subscribes to the topic, since only aedes can deliver to them. */
  open: boolean;
}

export interface ConnectionHost {
  readonly receiver: Receiver;
  oversized(connection: Connection, size: number): void;
  /** The connection has stopped reading; call its `wake` until that returns true. */
  stalled(connection: Connection): void;
}

/**
 * Stands between a socket and aedes, which has no limit on size or rate. Having found each packet's
 * bounds, it hands a device's uplinks straight to the link: nobody else receives them, so routing
 * them would be wasted work.
 */
export class Connection extends Duplex implements PacketSink {
  readonly address: string;
  username: string | undefined;
  shortcut: Shortcut | undefined;
  /** From the client's keep-alive, which aedes cannot watch because it does not see every packet. */
  allowedSilence = Number.POSITIVE_INFINITY;
  readonly #socket: Socket;
  readonly #host: ConnectionHost;
  readonly #splitter = new PacketSplitter(this);
  #heardAt = performance.now();
  /** Packets read beyond the rate, as of `#heardAt`. */
  #debt = 0;
  #pubacks: number[] = [];

  constructor(socket: Socket, host: ConnectionHost) {
    super();
    this.address = socket.remoteAddress ?? 'unknown';
    this.#socket = socket;
    this.#host = host;
    socket.on('data', (chunk: Buffer) => this.#take(chunk));
    socket.on('error', () => this.destroy());
    socket.on('close', () => this.#finish());
  }

  packet(bytes: Buffer, start: number, body: number, end: number): void {
    this.#debt++;
    const first = bytes[start] ?? 0;
    const shortcut = this.shortcut;
    if (shortcut?.open && (first & TYPE_AND_QOS_2) === PUBLISH && startsWith(bytes, body, shortcut.encoded)) {
      const payload = body + shortcut.encoded.length + (first & QOS_1);
      if (payload <= end) {
        if (first & QOS_1) this.#pubacks.push(PUBACK, 2, bytes[payload - 2] ?? 0, bytes[payload - 1] ?? 0);
        this.#host.receiver.receive(shortcut.topic, bytes.subarray(payload, end));
        return;
      }
    }
    this.push(bytes.subarray(start, end));
  }

  oversized(size: number): void {
    this.#host.oversized(this, size);
    this.destroy();
  }

  isSilent(now: number): boolean {
    return now - this.#heardAt > this.allowedSilence && !this.#socket.isPaused();
  }

  wake(): boolean {
    this.#settleDebt();
    if (this.#mustStall() && !this.destroyed) return false;
    this.#socket.resume();
    return true;
  }

  override _read(): void {}

  /** Never makes aedes wait: a client that does not read loses its connection and delays nobody. */
  override _writev(chunks: { chunk: Buffer }[], done: () => void): void {
    this.#send(Buffer.concat(chunks.map(({ chunk }) => chunk)));
    done();
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    this.#socket.destroy();
    done(error);
  }

  #take(chunk: Buffer): void {
    this.#settleDebt();
    if (this.#mustStall()) {
      this.#socket.pause().unshift(chunk);
      this.#host.stalled(this);
      return;
    }
    this.#splitter.write(chunk);
    if (this.#pubacks.length > 0) {
      this.#send(Buffer.from(this.#pubacks));
      this.#pubacks = [];
    }
  }

  #send(bytes: Buffer): void {
    if (this.#socket.writableLength > MAX_UNSENT_BYTES) this.destroy();
    else if (this.#socket.writable) this.#socket.write(bytes);
  }

  /** Lets aedes take the last packets before it learns of the end. */
  #finish(): void {
    this.push(null);
    setImmediate(() => this.destroy());
  }

  #settleDebt(): void {
    const now = performance.now();
    this.#debt = Math.max(0, this.#debt - ((now - this.#heardAt) * MAX_PACKETS_PER_SECOND) / 1000);
    this.#heardAt = now;
  }

  #mustStall(): boolean {
    return (
      this.#debt > MAX_PACKETS_PER_SECOND ||
      this.readableLength > MAX_UNSENT_BYTES ||
      this.#host.receiver.busy
    );
  }
}

function startsWith(bytes: Buffer, offset: number, prefix: Buffer): boolean {
  for (let index = 0; index < prefix.length; index++) {
    if (bytes[offset + index] !== prefix[index]) return false;
  }
  return true;
}

export function shortcutFor(topic: string): Shortcut {
  // Not `Buffer.from`, whose result would keep a whole slab alive for as long as the connection.
  const encoded = Buffer.alloc(2 + Buffer.byteLength(topic));
  encoded.writeUInt16BE(encoded.write(topic, 2));
  return { topic, encoded, open: true };
}
