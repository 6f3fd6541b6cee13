/** Room for the largest frame and its topic, and for a login. */
export const MAX_PACKET_BYTES = 8192;

/** The fixed header of an MQTT packet takes its type and up to four bytes of length. */
const MAX_HEADER_BYTES = 5;
const NOTHING = Buffer.alloc(0);

export interface PacketSink {
  /** One whole packet lies in `bytes` from `start` to `end`; its fixed header ends at `body`. */
  packet(bytes: Buffer, start: number, body: number, end: number): void;
  /** A packet announced more than the limit. Nothing after it is read. */
  oversized(size: number): void;
}

/** Cuts a byte stream into MQTT packets, and refuses a large one by its header, before it is buffered. */
export class PacketSplitter {
  readonly #sink: PacketSink;
  readonly #cutTo: number | undefined;
  #rest: Buffer | undefined = NOTHING;
  #toSkip = 0;

  /** With `cutTo`, a larger packet is not refused: the sink gets that much of its body, and the rest is skipped. */
  constructor(sink: PacketSink, cutTo?: number) {
    this.#sink = sink;
    this.#cutTo = cutTo;
  }

  write(chunk: Buffer): void {
    if (this.#rest === undefined) return;
    const bytes = this.#rest.length === 0 ? chunk : Buffer.concat([this.#rest, chunk]);
    let start = this.#toSkip;
    while (start < bytes.length) {
      let body = start + 1;
      let size = 0;
      let continues = true;
      while (continues && body < bytes.length && body - start < MAX_HEADER_BYTES) {
        const digit = bytes[body] ?? 0;
        size += (digit & 0x7f) << (7 * (body++ - start - 1));
        continues = digit >= 0x80;
      }
      if (continues && body - start < MAX_HEADER_BYTES) break;
      if (continues || (size > MAX_PACKET_BYTES && this.#cutTo === undefined)) {
        this.#rest = undefined;
        this.#sink.oversized(size);
        return;
      }
      const end = body + Math.min(size, this.#cutTo ?? size);
      if (end > bytes.length) break;
      this.#sink.packet(bytes, start, body, end);
      start = body + size;
    }
    this.#toSkip = Math.max(0, start - bytes.length);
    // A copy, so that a few waiting bytes do not keep a whole chunk alive.
    this.#rest = start >= bytes.length ? NOTHING : Buffer.from(bytes.subarray(start));
  }
}
