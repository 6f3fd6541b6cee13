import { expect, test } from 'vitest';
import { hourPhases, stepEdges, zonedIso } from '../../src/base/time/calendar.ts';

const hoursOf = (edges: number[]) => edges.slice(1).map((edge, index) => (edge - edges[index]) / 3_600_000);

test.each([
  ['Europe/Oslo', '2026-03-28', [24, 23, 24]],
  ['Europe/Oslo', '2026-10-24', [24, 25, 24]],
  ['Australia/Lord_Howe', '2026-10-03', [24, 23.5, 24]],
  ['Australia/Lord_Howe', '2026-04-04', [24, 24.5, 24]],
  // The clocks skip midnight, or pass it twice.
  ['America/Santiago', '2026-09-05', [24, 23, 24]],
  ['America/Havana', '2026-10-31', [24, 25, 24]],
  ['Asia/Kathmandu', '2026-03-28', [24, 24, 24]],
])('the days of %s from %s last %j hours, and its hours begin on the hour', (zone, day, lengths) => {
  const noon = Date.parse(`${day}T${zone.startsWith('America') ? 16 : '06'}:00Z`);
  const days = stepEdges(noon, noon + 2 * 86_400_000, 'day', zone);
  expect(hoursOf(days)).toEqual(lengths);
  const hours = stepEdges(days[0], days[3] - 1, 'hour', zone);
  expect(hours).toEqual(expect.arrayContaining(days));
  for (const edge of hours) expect(zonedIso(edge, zone)).toMatch(/T\d\d:00:00/);
  expect(Math.max(...hoursOf(hours))).toBeLessThanOrEqual(1.5);
});

test('months follow the calendar, and a step holds its start', () => {
  const months = stepEdges(
    Date.parse('2028-01-31T23:00Z'),
    Date.parse('2028-03-31T21:59Z'),
    'month',
    'Europe/Oslo',
  );
  expect(hoursOf(months)).toEqual([29 * 24, 31 * 24 - 1]);
  expect(hourPhases('Asia/Kathmandu', 2026)).toEqual([15 * 60_000, 15 * 60_000]);
  expect(hourPhases('America/St_Johns', 2026)).toEqual([30 * 60_000, 30 * 60_000]);
});
