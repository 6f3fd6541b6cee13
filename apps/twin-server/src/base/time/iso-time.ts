const DAY_MS = 86_400_000;
const padded = (count: number, width: number): string[] =>
  Array.from({ length: count }, (_, value) => String(value).padStart(width, '0'));
const TWO_DIGITS = padded(60, 2);
const THREE_DIGITS = padded(1000, 3);
const dates = new Map<number, string>();

/** `toISOString` for a whole number of ms, several times as fast: a search may need one for each thing. */
export function isoTime(time: number): string {
  const day = Math.floor(time / DAY_MS);
  let date = dates.get(day);
  if (date === undefined) {
    date = new Date(time).toISOString().slice(0, -'00:00:00.000Z'.length);
    dates.set(day, date);
  }
  const ms = time - day * DAY_MS;
  const part = (unit: number): string | undefined => TWO_DIGITS[Math.floor(ms / unit) % 60];
  return `${date}${part(3_600_000)}:${part(60_000)}:${part(1000)}.${THREE_DIGITS[ms % 1000]}Z`;
}
