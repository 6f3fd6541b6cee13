import { expect, test } from 'vitest';
import { findingOf, measureOf } from '../../src/features/alerts/conditions.ts';
import { advance, type Episode, matured } from '../../src/features/alerts/episode.ts';

/** One value a second; `F` marks each second in which the alert is firing. */
function play(given: object, values: unknown[]): string {
  const base = { type: 'threshold', feature: 'wind', property: 'speed' };
  const condition = { ...base, ...('test' in given ? {} : { direction: 'above', limit: 10 }), ...given };
  const [measure, memory] = [measureOf(condition), {}];
  let episode: Episode | undefined;
  const marks = values.map((value, second) => {
    const finding = findingOf(condition, { time: second * 1000, value }, true, memory);
    episode = finding
      ? advance(episode, finding, measure)
      : episode && matured(episode, second * 1000, measure);
    if (episode?.endedAt !== undefined) episode = undefined;
    return episode?.firedAt === undefined ? '.' : 'F';
  });
  return marks.join('');
}

test.each<[string, object, unknown[], string]>([
  ['the limit itself is fine', {}, [10, 10.1, 10], '.F.'],
  ['hysteresis holds a firing alert, and starts none', { hysteresis: 2 }, [9, 11, 9, 8.1, 8, 9], '.FFF..'],
  ['hysteresis counts in decimals', { limit: 18.7, hysteresis: 0.2 }, [19, 18.51, 18.5], 'FF.'],
  ['below mirrors above', { direction: 'below', hysteresis: 2 }, [11, 9, 11, 12], '.FF.'],
  ['a duration must pass unbroken', { forSeconds: 2, hysteresis: 2 }, [11, 11, 9, 11, 11, 11], '.....F'],
  ['a sensor fault is neither zero nor all clear', { direction: 'below' }, [null, 5, null, 20], '.FF.'],
  ['a sensor fault does not restart a duration', { forSeconds: 3 }, [11, null, 11, 11], '...F'],
  ['a property that is removed resolves', {}, [11, undefined], 'F.'],
  ['a sensor fault can be the condition', { type: 'fault', forSeconds: 1 }, [1, null, null, 1], '..F.'],
  [
    'a switch is on as true or as 1',
    { type: 'state', test: 'is', value: true },
    [false, true, null, 0, 1],
    '.FF.F',
  ],
  ['text differs', { type: 'state', test: 'is-not', value: 'ok' }, ['ok', 'jam', 'ok'], '.F.'],
  ['text contains', { type: 'state', test: 'contains', value: 'E4' }, ['ok', 'E42', 4], '.F.'],
  ['a rise', { type: 'rate', perSeconds: 60, limit: 100 }, [50, 51, 53, null, 57, 57], '..FFF.'],
  ['a fall', { type: 'rate', perSeconds: 1, direction: 'below', limit: -1 }, [5, 4, 2, 9], '..F.'],
])('%s', (_, condition, values, expected) => {
  expect(play(condition, values)).toBe(expected);
});
