import type { Json } from '../../base/json/json.ts';
import { type AlertRecord, isFiring } from './record.ts';
import type { ThresholdCondition } from './schemas.ts';

/** `hold` is neither: inside the hysteresis band, or with no usable value. A firing alert stays as it is. */
export type Zone = 'breach' | 'hold' | 'clear';

export type Verdict =
  | { readonly zone: 'hold' | 'clear' }
  | {
      readonly zone: 'breach';
      readonly forMs: number;
      readonly message: string;
      readonly value: number | null;
    };

export function zoneOf(
  { direction, limit, hysteresis = 0 }: ThresholdCondition,
  value: Json | undefined,
): Zone {
  if (value === undefined) return 'clear';
  if (typeof value !== 'number' && typeof value !== 'bigint' && typeof value !== 'boolean') return 'hold';
  const excess = direction === 'above' ? Number(value) - limit : limit - Number(value);
  if (excess > 0) return 'breach';
  return excess <= -hysteresis ? 'clear' : 'hold';
}

export function thresholdVerdict(condition: ThresholdCondition, value: Json | undefined): Verdict {
  const zone = zoneOf(condition, value);
  if (zone !== 'breach') return { zone };
  const { feature, property, direction, limit, forSeconds = 0 } = condition;
  const message = `${feature}/${property} is ${value}, ${direction} ${limit}`;
  return { zone, forMs: forSeconds * 1000, message, value: Number(value) };
}

/** The record after a verdict. It is `alert` itself when nothing changes. */
export function judged(alert: AlertRecord, verdict: Verdict, now: number): AlertRecord {
  if (alert.episode && isFiring(alert)) {
    return verdict.zone === 'clear' ? { ...alert, episode: { ...alert.episode, resolvedAt: now } } : alert;
  }
  if (verdict.zone !== 'breach')
    return alert.pendingSince === undefined ? alert : { ...alert, pendingSince: undefined };
  if (now - (alert.pendingSince ?? now) < verdict.forMs) {
    return alert.pendingSince === undefined ? { ...alert, pendingSince: now } : alert;
  }
  const { message, value } = verdict;
  return {
    ...alert,
    pendingSince: undefined,
    timesFired: alert.timesFired + 1,
    episode: { firedAt: now, resolvedAt: null, message, value, acknowledged: null },
  };
}
