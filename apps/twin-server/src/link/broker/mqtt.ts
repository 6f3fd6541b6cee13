// The packets of MQTT 3.1.1, which 3.1 shares. Section numbers are those of the OASIS standard.

/** The first byte of each packet. That of a PUBLISH also has flags (3.3.1). */
export const CONNECT = 0x10;
export const CONNACK = 0x20;
export const PUBLISH = 0x30;
export const PUBACK = 0x40;
export const PUBREC = 0x50;
export const PUBREL = 0x62;
export const PUBCOMP = 0x70;
export const SUBSCRIBE = 0x82;
export const SUBACK = 0x90;
export const UNSUBSCRIBE = 0xa2;
export const UNSUBACK = 0xb0;
export const PINGREQ = 0xc0;
export const PINGRESP = 0xd0;

/** Return codes of a CONNACK (3.2.2.3), and of a SUBACK (3.9.3). */
export const ACCEPTED = 0;
export const WRONG_VERSION = 1;
export const NOT_AUTHORIZED = 5;
export const REFUSED_FILTER = 0x80;

const PROTOCOL_NAMES = ['MQTT', 'MQIsdp'];
/** Mosquitto's bridges set this bit of the version. */
const BRIDGE = 0x80;
const FLAGS = { reserved: 0x01, will: 0x04, willOptions: 0x38, password: 0x40, username: 0x80 };

export class MalformedPacket extends Error {}

/** Reads the fields of a packet's body in turn, and throws at one that is cut short. */
export class Body {
  readonly #bytes: Buffer;
  readonly #end: number;
  #at: number;

  constructor(bytes: Buffer, start: number, end: number) {
    this.#bytes = bytes;
    this.#at = start;
    this.#end = end;
  }

  get isRead(): boolean {
    return this.#at === this.#end;
  }

  byte(): number {
    if (this.isRead) throw new MalformedPacket();
    return this.#bytes[this.#at++] ?? 0;
  }

  word(): number {
    return (this.byte() << 8) | this.byte();
  }

  text(): string {
    const length = this.word();
    if (this.#at + length > this.#end) throw new MalformedPacket();
    this.#at += length;
    return this.#bytes.toString('utf8', this.#at - length, this.#at);
  }

  /** `text` that makes no new string if the field holds `expected`, in ASCII. */
  likelyText(expected: string): string {
    const [bytes, start] = [this.#bytes, this.#at + 2];
    const end = start + expected.length;
    if (end > this.#end || bytes.readUInt16BE(this.#at) !== expected.length) return this.text();
    for (let at = start; at < end; at++) {
      const code = expected.charCodeAt(at - start);
      if (bytes[at] !== code || code > 0x7f) return this.text();
    }
    this.#at = end;
    return expected;
  }

  rest(): Buffer {
    return this.#bytes.subarray(this.#at, this.#end);
  }
}

export interface Connect {
  readonly clientId: string;
  readonly username: string;
  readonly password: string;
  readonly keepAliveSeconds: number;
}

/** 3.1. Undefined for another version of the protocol. A will is passed over. */
export function readConnect(body: Body): Connect | undefined {
  if (!PROTOCOL_NAMES.includes(body.text())) throw new MalformedPacket();
  const version = body.byte() & ~BRIDGE;
  if (version !== 3 && version !== 4) return undefined;
  const flags = body.byte();
  const hasWill = (flags & FLAGS.will) !== 0;
  if (flags & FLAGS.reserved || (!hasWill && flags & FLAGS.willOptions)) throw new MalformedPacket();
  const keepAliveSeconds = body.word();
  const clientId = body.text();
  for (let fields = hasWill ? 2 : 0; fields > 0; fields--) body.text();
  const username = flags & FLAGS.username ? body.text() : '';
  const password = flags & FLAGS.password ? body.text() : '';
  return { clientId, username, password, keepAliveSeconds };
}

export function checkQos(qos: number): number {
  if (qos > 2) throw new MalformedPacket();
  return qos;
}

/** A packet whose body is one word: a packet id, or the return code of a CONNACK. */
export function shortPacket(type: number, word: number): Buffer {
  const packet = withHeader(type, 2);
  packet.writeUInt16BE(word, 2);
  return packet;
}

export function pingResponse(): Buffer {
  return withHeader(PINGRESP, 0);
}

export function subackPacket(id: number, codes: readonly number[]): Buffer {
  const packet = withHeader(SUBACK, 2 + codes.length);
  packet.set(codes, packet.writeUInt16BE(id, packet.length - codes.length - 2));
  return packet;
}

/** `id` is left out at QoS 0. */
export function publishPacket(topic: string, payload: Uint8Array, qos: number, id: number): Buffer {
  const topicBytes = Buffer.byteLength(topic);
  const size = 2 + topicBytes + (qos > 0 ? 2 : 0) + payload.length;
  const packet = withHeader(PUBLISH | (qos << 1), size);
  let at = packet.writeUInt16BE(topicBytes, packet.length - size);
  at += packet.write(topic, at);
  if (qos > 0) at = packet.writeUInt16BE(id, at);
  packet.set(payload, at);
  return packet;
}

/** A packet with its fixed header (2.2), whose last `size` bytes the caller must fill. */
export function withHeader(type: number, size: number): Buffer {
  let digits = 1;
  while (size >> (7 * digits) > 0) digits++;
  const packet = Buffer.allocUnsafe(1 + digits + size);
  packet[0] = type;
  for (let digit = 1; digit <= digits; digit++)
    packet[digit] = ((size >> (7 * (digit - 1))) & 0x7f) | (digit < digits ? 0x80 : 0);
  return packet;
}
