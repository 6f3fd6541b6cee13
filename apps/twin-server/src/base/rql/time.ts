/** A placeholder such as `time:now-1d[h]`, which stands for a different text at each moment. */
export type Time = (now: number) => string;

const DAY = 86_400_000;
const UNIT_MS: Record<string, number> = {
  ms: 1,
  s: 1_000,
  m: 60_000,
  h: 3_600_000,
  d: DAY,
  w: 7 * DAY,
  mo: 30 * DAY,
  y: 365 * DAY,
};
const UNIT = 'ms|mo|[smhdwy]';
const PLACEHOLDER = new RegExp(`^now(_epoch_millis)?(?:([+-]\\d{1,12})(${UNIT})?)?(?:\\[(${UNIT})\\])?$`);
const MAX_OFFSET = 1_000 * 365 * DAY;

/** Reads what follows `time:`. */
export function parseTime(name: string): Time | undefined {
  const match = PLACEHOLDER.exec(name);
  if (match === null) return undefined;
  const [, asEpoch, amount = '0', unit = 's', truncation = 'ms'] = match;
  const offset = Number(amount) * (UNIT_MS[unit] ?? 1);
  if (Math.abs(offset) > MAX_OFFSET) return undefined;
  return (now) => {
    const time = truncate(now + offset, truncation);
    return asEpoch ? String(time) : new Date(time).toISOString();
  };
}

function truncate(time: number, unit: string): number {
  const date = new Date(time);
  if (unit === 'y') return Date.UTC(date.getUTCFullYear(), 0);
  if (unit === 'mo') return Date.UTC(date.getUTCFullYear(), date.getUTCMonth());
  if (unit === 'w') return truncate(time, 'd') - ((date.getUTCDay() + 6) % 7) * DAY;
  const step = UNIT_MS[unit] ?? 1;
  return Math.floor(time / step) * step;
}
