const MAX_DECIMAL_PLACES = 9;
export const MAX_SCALED = 2 ** 50;

// Arithmetic, not shifts: these numbers exceed 32 bits.
export const zigzag = (value: number): number => (value < 0 ? -2 * value - 1 : 2 * value);
export const unzigzag = (value: number): number => (value % 2 === 0 ? value / 2 : -(value + 1) / 2);

export function pushVarint(bytes: number[], value: number): void {
  let rest = value;
  for (; rest >= 128; rest = Math.floor(rest / 128)) bytes.push((rest % 128) + 128);
  bytes.push(rest);
}

/** The fewest places with which each value is a whole number, if there are any. */
export function decimalPlaces(values: readonly (number | null)[]): number | undefined {
  for (let places = 0; places <= MAX_DECIMAL_PLACES; places++) {
    const scale = 10 ** places;
    const fits = (value: number | null): boolean =>
      value === null || (Math.abs(value * scale) < MAX_SCALED && Math.round(value * scale) / scale === value);
    if (values.every(fits)) return places;
  }
  return undefined;
}

export class ByteReader {
  readonly #bytes: Uint8Array;
  #offset: number;

  constructor(bytes: Uint8Array, offset: number) {
    this.#bytes = bytes;
    this.#offset = offset;
  }

  varint(): number {
    const first = this.#bytes[this.#offset++] ?? 0;
    if (first < 128) return first;
    for (let value = first & 127, weight = 128; ; weight *= 128) {
      const byte = this.#bytes[this.#offset++] ?? 0;
      value += (byte & 127) * weight;
      if (byte < 128) return value;
    }
  }

  /** By default, all that is left. */
  take(length = this.#bytes.length - this.#offset): Uint8Array {
    this.#offset += length;
    return this.#bytes.subarray(this.#offset - length, this.#offset);
  }
}
