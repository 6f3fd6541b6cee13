import { createHash } from 'node:crypto';

export const HOUR_MS = 3_600_000;

export function rounded(value: number, decimals: number): number {
  return Number(value.toFixed(decimals));
}

export function clamp(value: number, min: number, max: number): number {
  return Math.min(max, Math.max(min, value));
}

/** From -1 in the small hours to 1 at `peakHour`, by the local clock. */
export function daily(now: number, peakHour: number): number {
  const date = new Date(now);
  return Math.cos(((date.getHours() + date.getMinutes() / 60 - peakHour) * Math.PI) / 12);
}

/** Noise that wanders like a real quantity: about `spread` either way, forgetting its past over `memoryMs`. */
export function wander(spread: number, memoryMs: number): (elapsedMs: number) => number {
  const draw = (): number => spread * 2 * (Math.random() + Math.random() + Math.random() - 1.5);
  let value = draw();
  return (elapsedMs) => {
    const kept = Math.exp(-elapsedMs / memoryMs);
    value = value * kept + draw() * Math.sqrt(1 - kept * kept);
    return value;
  };
}

/** From 0 to 1 by the id alone, so that a device keeps its character across restarts. */
export function traitOf(thingId: string): number {
  return createHash('sha256').update(thingId).digest().readUInt16BE(8) / 2 ** 16;
}

/** A spot in Utrecht that depends on the id alone, so that a device stays put across restarts. */
export function homeOf(thingId: string): { latitude: number; longitude: number } {
  const hash = createHash('sha256').update(thingId).digest();
  return {
    latitude: rounded(52.09 + (0.02 * hash.readInt16BE(0)) / 2 ** 15, 5),
    longitude: rounded(5.12 + (0.03 * hash.readInt16BE(2)) / 2 ** 15, 5),
  };
}
