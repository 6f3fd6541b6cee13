import { extend, type Summary, summaryOfPoint } from '../../core/history/summary.ts';
import { ByteReader, decimalPlaces, MAX_SCALED, pushVarint, unzigzag, zigzag } from './numbers.ts';

// A row holds a week's summaries of one series. Its first byte is their decimal places, or `DOUBLES`.
// Then come their count, any doubles, and for each one its times and counts and any scaled figures.
const DOUBLES = 0x0f;
const FIGURES = ['min', 'max', 'first', 'last', 'increase', 'area'] as const;
const NO_FIGURES = {
  min: Number.NaN,
  max: Number.NaN,
  first: Number.NaN,
  last: Number.NaN,
  increase: 0,
  area: 0,
};

export const WEEK_MS = 7 * 24 * 3_600_000;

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

/** Where `joins` says so, a summary is added to the one before it, which spares making an object for it. */
export function decodeWeek(body: Uint8Array, joins?: (open: Summary, next: Summary) => boolean): Summary[] {
  const reader = new ByteReader(body, 1);
  const count = reader.varint();
  const doubles = body[0] === DOUBLES ? Buffer.from(reader.take(reader.varint())) : undefined;
  const scale = 10 ** (body[0] ?? 0);
  const summaries: Summary[] = [];
  let open: Summary | undefined;
  let next = summaryOfPoint(0, null, 0);
  for (let index = 0, time = 0, floor = 0, offset = 0; index < count; index++) {
    next.from = time + reader.varint();
    time = next.from + reader.varint();
    next.to = time;
    next.points = reader.varint();
    const others = reader.varint();
    next.numbers = next.points - others;
    next.longestMs = reader.varint();
    const flags = reader.varint();
    next.origins = flags >> 1;
    next.holds = (flags & 1) === 1;
    next.faults = others > 0 ? reader.varint() : 0;
    next.heldMs = others > 0 ? reader.varint() : time - next.from;
    if (next.numbers === 0) Object.assign(next, NO_FIGURES);
    else if (doubles) for (const name of FIGURES) next[name] = doubles.readDoubleLE(8 * offset++);
    else {
      floor += unzigzag(reader.varint());
      next.min = floor / scale;
      next.max = (floor + reader.varint()) / scale;
      next.first = (floor + reader.varint()) / scale;
      next.last = (floor + reader.varint()) / scale;
      next.increase = unzigzag(reader.varint()) / scale;
      next.area = (floor * next.heldMs + reader.varint()) / scale;
    }
    if (open && joins?.(open, next)) extend(open, next);
    else {
      open = next;
      summaries.push(open);
      next = summaryOfPoint(0, null, 0);
    }
  }
  return summaries;
}
