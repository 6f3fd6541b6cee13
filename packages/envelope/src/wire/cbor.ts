import { encode, type Token, Tokenizer, Type } from 'cborg';
import { isObject, type Json, type JsonObject, setOwn } from '../values.ts';

export const MAX_DEPTH = 16;
const [TRUE, NULL] = [0xf5, 0xf6];

const DECODING = { allowIndefinite: false, allowUndefined: false, allowBigInt: true, strictUtf8: true };
// A narrower float would be read back as its shortest decimal, which may be another number.
const ENCODING = { float64: true, mapSorter: undefined };

/** Takes values that `checkJson` has passed, and byte strings. */
export function encodeCbor(value: unknown): Uint8Array {
  return encode(value, ENCODING);
}

/** Throws unless the other end would read `value` back as it is. It stands at level `depth` of a message. */
export function checkJson(value: unknown, depth = 2): void {
  if (typeof value === 'bigint') {
    if (value >= 2n ** 64n || value < -(2n ** 64n)) throw new RangeError('An integer has more than 64 bits.');
  } else if (Array.isArray(value) || isPlainObject(value)) {
    if (depth > MAX_DEPTH) throw new RangeError(`A value is nested more than ${MAX_DEPTH - 1} levels deep.`);
    for (const item of Array.isArray(value) ? value : Object.values(value)) checkJson(item, depth + 1);
  } else if (
    value !== null &&
    typeof value !== 'number' &&
    typeof value !== 'string' &&
    typeof value !== 'boolean'
  ) {
    throw new TypeError(
      `Only JSON values can be sent, not ${Object.prototype.toString.call(value).slice(8, -1)}.`,
    );
  }
}

function isPlainObject(value: unknown): value is object {
  return isObject(value) && (Object.getPrototypeOf(value) ?? Object.prototype) === Object.prototype;
}

/** The shortest decimal that gives the same 32-bit float: 21.3, not 21.299999237060547. */
export function shortenFloat32(value: number): number {
  const size = Math.abs(value);
  // Sensor values have a few decimals, and trying those needs no strings.
  if (size >= 1e-3 && size < 2 ** 24) {
    for (let scale = 1; scale <= 1e12; scale *= 10) {
      const candidate = Math.round(value * scale) / scale;
      if (Math.fround(candidate) === value) return candidate;
    }
  }
  for (let digits = 1; digits <= 9; digits++) {
    const candidate = Number(value.toPrecision(digits));
    if (Math.fround(candidate) === value) return candidate;
  }
  return value;
}

/** Reads a message item by item, and throws at the first that is not what the caller asked for. */
export class CborReader {
  /** Whether a float so far was NaN or infinite. */
  sawFault = false;
  readonly #bytes: Uint8Array;
  readonly #tokens: Tokenizer;
  readonly #isReading: boolean;

  /**
   * JSON has no NaN, infinity or byte string. In a reading the first two are read as NaN and the third is
   * refused. Elsewhere they are read as null and as base64 text.
   */
  constructor(bytes: Uint8Array, isReading = false) {
    this.#bytes = bytes;
    this.#tokens = new Tokenizer(bytes, DECODING);
    this.#isReading = isReading;
  }

  /** Enters an array of at least `length` items, and returns how many it has. */
  array(length: number): number {
    const count: number = this.#expect(Type.array).value;
    if (count < length) throw new Error(`expected an array of ${length} items`);
    return count;
  }

  /** An array whose first `length` items `read` takes. Any further ones are passed over. */
  tuple<Value>(length: number, read: () => Value): Value {
    const count = this.array(length);
    const value = read();
    this.skip(count - length);
    return value;
  }

  list<Item>(read: () => Item): Item[] {
    const items: Item[] = [];
    for (let left = this.array(0); left > 0; left--) items.push(read());
    return items;
  }

  orNull<Value>(read: () => Value): Value | null {
    if (this.#bytes[this.position] !== NULL) return read();
    this.#tokens.next();
    return null;
  }

  get isAtTrue(): boolean {
    return this.#bytes[this.position] === TRUE;
  }

  count(): number {
    const { value } = this.#expect(Type.uint);
    if (typeof value !== 'number') throw new Error('expected an integer below 2^53');
    return value;
  }

  /** A byte string, of exactly `length` bytes if that is given. */
  bytes(length?: number): Uint8Array {
    const bytes: Uint8Array = this.#expect(Type.bytes).value;
    if (length !== undefined && bytes.length !== length) throw new Error(`expected ${length} bytes`);
    return new Uint8Array(bytes);
  }

  text(): string {
    return this.#expect(Type.string).value;
  }

  map(): JsonObject {
    return this.#entries(this.#expect(Type.map).value, 2);
  }

  json(depth = 2): Json {
    const token = this.#tokens.next();
    switch (token.type) {
      case Type.float:
        return this.#float(token);
      case Type.map:
        return this.#entries(token.value, depth);
      case Type.array:
        return this.#items(token.value, depth);
      case Type.bytes:
        if (this.#isReading) throw new Error('a byte string is not allowed here');
        return Buffer.from(token.value).toString('base64');
      case Type.tag:
      case Type.break:
      case Type.undefined:
        throw new Error(`${token.type.name} is not allowed here`);
      default:
        return token.value;
    }
  }

  /** Passes over `count` items that a later release may have added. */
  skip(count: number): void {
    for (let left = count; left > 0; left--) {
      const { type, value } = this.#tokens.next();
      if (type === Type.array) left += value;
      if (type === Type.map) left += 2 * value;
    }
  }

  get position(): number {
    return this.#tokens.pos();
  }

  #expect(type: Type): Token {
    const token = this.#tokens.next();
    if (token.type !== type) throw new Error(`expected ${type.name}, found ${token.type.name}`);
    return token;
  }

  #float({ value, encodedLength }: Token): number | null {
    if (Number.isFinite(value)) return encodedLength === 9 ? value : shortenFloat32(value);
    this.sawFault = true;
    return this.#isReading ? Number.NaN : null;
  }

  #entries(count: number, depth: number): JsonObject {
    if (depth > MAX_DEPTH) throw new Error('nested too deep');
    const object: JsonObject = {};
    for (let i = 0; i < count; i++) setOwn(object, this.text(), this.json(depth + 1));
    return object;
  }

  #items(count: number, depth: number): Json[] {
    if (depth > MAX_DEPTH) throw new Error('nested too deep');
    const items: Json[] = [];
    for (let i = 0; i < count; i++) items.push(this.json(depth + 1));
    return items;
  }
}
