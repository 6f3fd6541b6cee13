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
  #rest: Buffer | undefined = NOTHING;

  constructor(sink: PacketSink) {
    this.#sink = sink;
  }

  write(chunk: Buffer): void {
    if (this.#rest === undefined) return;
    const bytes = this.#rest.length === 0 ? chunk : Buffer.concat([this.#rest, chunk]);
    let start = 0;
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
      if (continues || size > MAX_PACKET_BYTES) {
        this.#rest = undefined;
        this.#sink.oversized(size);
        return;
      }
      if (body + size > bytes.length) break;
      this.#sink.packet(bytes, start, body, body + size);
      start = body + size;
    }
    // A copy, so that a few waiting bytes do not keep a whole chunk alive.
    this.#rest = start === bytes.length ? NOTHING : Buffer.from(bytes.subarray(start));
  }
}
