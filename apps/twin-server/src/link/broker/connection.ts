import type { Socket } from 'node:net';
import { type PacketSink, PacketSplitter } from './packets.ts';
import { readChunks } from './reading.ts';

export const MAX_PACKETS_PER_SECOND = 5000;
const MAX_UNSENT_BYTES = 256 * 1024;
const MAX_PACKETS_PER_WRITE = 32;

/** The side of a connection that speaks MQTT. */
export interface Peer extends PacketSink {
  /** While true, nothing is read. */
  readonly busy: boolean;
  /** The connection has stopped reading; call its `wake` until that returns true. */
  stalled(): void;
  closed(): void;
}

/** One socket of the embedded broker, held to its limits of size, rate and silence. */
export class Connection implements PacketSink {
  /** Those with packets to write at the end of this turn of the event loop. */
  static readonly #due: Connection[] = [];
  readonly address: string;
  /** In ms, from the client's keep-alive. Zero allows any. */
  allowedSilence = 0;
  readonly #socket: Socket;
  readonly #peer: Peer;
  readonly #splitter = new PacketSplitter(this);
  #heardAt = performance.now();
  /** Packets read beyond the rate, as of `#heardAt`. */
  #debt = 0;
  /** What it read as it had to stall. */
  #held: Buffer | undefined;
  #unsent: Buffer[] | undefined;

  constructor(socket: Socket, peer: Peer) {
    this.address = socket.remoteAddress ?? 'unknown';
    this.#peer = peer;
    this.#socket = readChunks(socket, (chunk) => this.#take(chunk));
    this.#socket.on('end', () => this.#takeHeld());
    this.#socket.on('error', ignore).on('close', () => peer.closed());
  }

  static #writeDue(): void {
    for (const connection of Connection.#due.splice(0)) connection.#write();
  }

  get isClosed(): boolean {
    return this.#socket.destroyed;
  }

  packet(bytes: Buffer, start: number, body: number, end: number): void {
    this.#debt++;
    if (!this.isClosed) this.#peer.packet(bytes, start, body, end);
  }

  oversized(size: number): void {
    if (!this.isClosed) this.#peer.oversized(size);
    this.close();
  }

  /** Packets that are sent in one turn of the event loop leave in one write. */
  send(packet: Buffer): void {
    if (this.#unsent === undefined) {
      this.#unsent = [packet];
      if (Connection.#due.push(this) === 1) setImmediate(Connection.#writeDue);
    } else if (this.#unsent.push(packet) === MAX_PACKETS_PER_WRITE) {
      this.#write();
    }
  }

  close(): void {
    this.#write();
    this.#socket.destroy();
  }

  isSilent(now: number): boolean {
    return this.allowedSilence > 0 && now - this.#heardAt > this.allowedSilence && !this.#socket.isPaused();
  }

  wake(): boolean {
    this.#settleDebt();
    if (this.#mustStall() && !this.isClosed) return false;
    this.#takeHeld();
    this.#socket.resume();
    return true;
  }

  #take(chunk: Buffer): void {
    this.#settleDebt();
    if (this.#mustStall()) {
      this.#held = chunk;
      this.#socket.pause();
      this.#peer.stalled();
    } else {
      this.#splitter.write(chunk);
    }
  }

  #takeHeld(): void {
    const held = this.#held;
    this.#held = undefined;
    if (held) this.#splitter.write(held);
  }

  /** Never waits: a client that does not read loses its connection and delays nobody. */
  #write(): void {
    const packets = this.#unsent;
    this.#unsent = undefined;
    if (!packets?.[0] || !this.#socket.writable) return;
    if (this.#socket.writableLength > MAX_UNSENT_BYTES) this.#socket.destroy();
    else this.#socket.write(packets.length === 1 ? packets[0] : Buffer.concat(packets));
  }

  #settleDebt(): void {
    const now = performance.now();
    this.#debt = Math.max(0, this.#debt - ((now - this.#heardAt) * MAX_PACKETS_PER_SECOND) / 1000);
    this.#heardAt = now;
  }

  #mustStall(): boolean {
    return this.#debt > MAX_PACKETS_PER_SECOND || this.#peer.busy;
  }
}

/** A socket that fails also closes. */
function ignore(): void {}
