import type { Socket } from 'node:net';
import { type PacketSink, PacketSplitter } from './packets.ts';

export const MAX_PACKETS_PER_SECOND = 5000;
const MAX_UNSENT_BYTES = 256 * 1024;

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
  readonly address: string;
  /** In ms, from the client's keep-alive. Zero allows any. */
  allowedSilence = 0;
  readonly #socket: Socket;
  readonly #peer: Peer;
  readonly #splitter = new PacketSplitter(this);
  #heardAt = performance.now();
  /** Packets read beyond the rate, as of `#heardAt`. */
  #debt = 0;
  /** While a chunk is being read: the answers to it, which leave in one write. */
  #answers: Buffer[] | undefined;

  constructor(socket: Socket, peer: Peer) {
    this.address = socket.remoteAddress ?? 'unknown';
    this.#socket = socket;
    this.#peer = peer;
    socket.on('data', (chunk: Buffer) => this.#take(chunk));
    socket.on('error', ignore);
    socket.on('close', () => peer.closed());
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

  /** Never waits: a client that does not read loses its connection and delays nobody. */
  send(packet: Buffer): void {
    if (this.#answers) this.#answers.push(packet);
    else if (this.#socket.writableLength > MAX_UNSENT_BYTES) this.close();
    else if (this.#socket.writable) this.#socket.write(packet);
  }

  close(): void {
    this.#sendAnswers();
    this.#socket.destroy();
  }

  isSilent(now: number): boolean {
    return this.allowedSilence > 0 && now - this.#heardAt > this.allowedSilence && !this.#socket.isPaused();
  }

  wake(): boolean {
    this.#settleDebt();
    if (this.#mustStall() && !this.isClosed) return false;
    this.#socket.resume();
    return true;
  }

  #take(chunk: Buffer): void {
    this.#settleDebt();
    if (this.#mustStall()) {
      this.#socket.pause().unshift(chunk);
      this.#peer.stalled();
      return;
    }
    this.#answers = [];
    this.#splitter.write(chunk);
    this.#sendAnswers();
  }

  #sendAnswers(): void {
    const answers = this.#answers;
    this.#answers = undefined;
    if (answers?.[0]) this.send(answers.length === 1 ? answers[0] : Buffer.concat(answers));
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
