import type { Summary } from '../../core/history/summary.ts';
import { ByteReader, decimalPlaces, MAX_SCALED, pushVarint, unzigzag, zigzag } from './numbers.ts';

// A row holds a week's summaries of one series. Its first byte is their decimal places, or `DOUBLES`.
// Then come their count, any doubles, and for each one its times and counts and any scaled figures.
const DOUBLES = 0x0f;
const FIGURES = ['min', 'max', 'first', 'last', 'increase', 'area'] as const;

const WEEK_MS = 7 * 24 * 3_600_000;

export const weekOf = (time: number): number => Math.floor(time / WEEK_MS);

/** The area above the minimum is a whole number once scaled, and far smaller than all of it. */
const excessOf = ({ area, min, heldMs }: Summary): number => Math.max(0, area - min * heldMs);

function placesOf(counted: readonly Summary[]): number | undefined {
  const figures: number[] = [];
  for (const { min, max, first, last, increase } of counted)
    figures.push(min, max, first, last, Math.round(increase * 1e6) / 1e6);
  const places = decimalPlaces(figures);
  const fits = places !== undefined && counted.every((each) => excessOf(each) * 10 ** places < MAX_SCALED);
  return fits ? places : undefined;
}

export function encodeWeek(summaries: readonly Summary[]): Uint8Array {
  const counted = summaries.filter(({ numbers }) => numbers > 0);
  const places = placesOf(counted);
  const bytes = [places ?? DOUBLES];
  const push = (...values: number[]): void => {
    for (const value of values) pushVarint(bytes, value);
  };
  push(summaries.length);
  if (places === undefined) {
    const doubles = Buffer.alloc(8 * FIGURES.length * counted.length);
    let offset = 0;
    for (const summary of counted)
      for (const name of FIGURES) offset = doubles.writeDoubleLE(summary[name], offset);
    push(doubles.length);
    for (const byte of doubles) bytes.push(byte);
  }
  const scale = 10 ** (places ?? 0);
  const scaled = (value: number): number => Math.round(value * scale);
  let [time, floor] = [0, 0];
  for (const summary of summaries) {
    const { from, to, points, numbers, faults, longestMs, heldMs, origins, holds } = summary;
    push(from - time, to - from, points, points - numbers, longestMs, 2 * origins + Number(holds));
    if (numbers < points) push(faults, heldMs);
    time = to;
    if (numbers === 0 || places === undefined) continue;
    const min = scaled(summary.min);
    push(
      zigzag(min - floor),
      scaled(summary.max) - min,
      scaled(summary.first) - min,
      scaled(summary.last) - min,
    );
    push(zigzag(scaled(summary.increase)), scaled(excessOf(summary)));
    floor = min;
  }
  return Uint8Array.from(bytes);
}

export function decodeWeek(body: Uint8Array): Summary[] {
  const reader = new ByteReader(body, 1);
  const count = reader.varint();
  const doubles = body[0] === DOUBLES ? Buffer.from(reader.take(reader.varint())) : undefined;
  const scale = 10 ** (body[0] ?? 0);
  const summaries: Summary[] = [];
  for (let time = 0, floor = 0, offset = 0; summaries.length < count; ) {
    const from = time + reader.varint();
    time = from + reader.varint();
    const points = reader.varint();
    const others = reader.varint();
    const longestMs = reader.varint();
    const flags = reader.varint();
    const summary: Summary = {
      from,
      to: time,
      points,
      numbers: points - others,
      faults: others > 0 ? reader.varint() : 0,
      longestMs,
      origins: flags >> 1,
      holds: flags % 2 === 1,
      heldMs: others > 0 ? reader.varint() : time - from,
      area: 0,
      first: Number.NaN,
      last: Number.NaN,
      min: Number.NaN,
      max: Number.NaN,
      increase: 0,
    };
    summaries.push(summary);
    if (others === points) continue;
    if (doubles) {
      for (const name of FIGURES) summary[name] = doubles.readDoubleLE(8 * offset++);
      continue;
    }
    floor += unzigzag(reader.varint());
    summary.min = floor / scale;
    summary.max = (floor + reader.varint()) / scale;
    summary.first = (floor + reader.varint()) / scale;
    summary.last = (floor + reader.varint()) / scale;
    summary.increase = unzigzag(reader.varint()) / scale;
    summary.area = (floor * summary.heldMs + reader.varint()) / scale;
  }
  return summaries;
}
