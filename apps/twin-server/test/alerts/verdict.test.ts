import { expect, test } from 'vitest';
import { type AlertRecord, isFiring } from '../../src/features/alerts/record.ts';
import type { ThresholdCondition } from '../../src/features/alerts/schemas.ts';
import { judged, thresholdVerdict } from '../../src/features/alerts/verdict.ts';

/** One value a second; `F` marks each second in which the alert is firing. */
function play(condition: Partial<ThresholdCondition>, values: (number | null | undefined)[]): string {
  const full = {
    type: 'threshold',
    feature: 'wind',
    property: 'speed',
    direction: 'above',
    limit: 10,
    ...condition,
  } as const;
  let alert: AlertRecord = { ruleId: 'r', thingId: 't', timesFired: 0 };
  const marks = values.map((value, second) => {
    alert = judged(alert, thresholdVerdict(full, value), second * 1000);
    return isFiring(alert) ? 'F' : '.';
  });
  return marks.join('');
}

test.each<[string, Partial<ThresholdCondition>, (number | null | undefined)[], string]>([
  ['the limit itself is fine', {}, [10, 10.1, 10], '.F.'],
  ['hysteresis holds a firing alert, and starts none', { hysteresis: 2 }, [9, 11, 9, 8.1, 8, 9], '.FFF..'],
  ['below mirrors above', { direction: 'below', hysteresis: 2 }, [11, 9, 11, 12], '.FF.'],
  ['a duration must pass unbroken', { forSeconds: 2, hysteresis: 2 }, [11, 11, 9, 11, 11, 11], '.....F'],
  ['a sensor fault is neither zero nor all clear', { direction: 'below' }, [null, 5, null, 20], '.FF.'],
  ['a property that is removed resolves', {}, [11, undefined], 'F.'],
])('%s', (_, condition, values, expected) => {
  expect(play(condition, values)).toBe(expected);
});
