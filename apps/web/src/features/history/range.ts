import { useSearchParams } from 'wouter';
import { useClock } from '../../lib/clock.ts';
import { DAY, HOUR, MINUTE, SECOND } from '../../lib/format.ts';

export const PRESETS = new Map([
  ['15 min', 15 * MINUTE],
  ['1 h', HOUR],
  ['24 h', DAY],
  ['7 days', 7 * DAY],
  ['30 days', 30 * DAY],
  ['1 year', 365 * DAY],
]);

const DEFAULT_PRESET = '15 min';
const SHORTEST = 5 * SECOND;

export interface Range {
  from: number;
  to: number;
  /** Set while the range follows the present. */
  preset: string | undefined;
  follow: (preset: string) => void;
  fix: (from: number, to: number) => void;
}

/** The time range in the address: `last=1 h`, or `from` and `to` in Unix ms. */
export function useRange(): Range {
  const [parameters, setParameters] = useSearchParams();
  const preset = parameters.get('last') ?? DEFAULT_PRESET;
  const span = PRESETS.get(preset) ?? HOUR;
  // The end moves in steps, and each step is one request.
  const step = Math.max(2 * SECOND, span / 450);
  const end = useClock((now) => Math.ceil(now / step) * step);
  const [from, to] = [Number(parameters.get('from')), Number(parameters.get('to'))];

  function change(range: Record<string, string>): void {
    const property = parameters.get('property');
    setParameters(property ? { property, ...range } : range);
  }

  const actions = {
    follow: (last: string) => change({ last }),
    fix: (start: number, stop: number) => {
      const first = Math.max(0, Math.round(start));
      change({ from: String(first), to: String(Math.max(first + SHORTEST, Math.round(stop))) });
    },
  };
  return from < to
    ? { from, to, preset: undefined, ...actions }
    : { from: end - span, to: end, preset, ...actions };
}
