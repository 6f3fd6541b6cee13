import { expect, onTestFinished, test, vi } from 'vitest';
import { MAX_SEARCH_MS, Slices } from '../../src/core/search/slices.ts';
import { MAX_LONG_SEARCHES, MAX_LONG_SEARCHES_EACH, Turns } from '../../src/core/search/turns.ts';
import { useFleet } from '../fleet/support.ts';

const fleet = useFleet();

/** Scans whose every step takes `ms` on a false clock. */
function scanner() {
  let now = 0;
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => now);
  onTestFinished(() => clock.mockRestore());
  const [turns, steps] = [new Turns(), [] as string[]];
  const scan = (user: string, length: number, ms = 20) => {
    const slices = new Slices(turns, user, undefined);
    const step = () => {
      steps.push(user);
      now += ms;
    };
    return slices.forEach(length, step).finally(() => slices.end());
  };
  return { scan, steps };
}

test('a long scan lets other work run', async () => {
  const { scan, steps } = scanner();
  setImmediate(() => steps.push('other'));
  await scan('ann', 2);
  expect(steps).toEqual(['ann', 'other', 'ann']);
});

test("one user's many searches get one share of the time, and leave room for the others'", async () => {
  const { scan, steps } = scanner();
  const many = Array.from({ length: MAX_LONG_SEARCHES_EACH }, () => scan('ann', 10));
  await expect(scan('ann', 2)).rejects.toMatchObject({ status: 429 });
  steps.length = 0;
  await scan('bob', 10);
  expect(steps.length).toBeLessThanOrEqual(20);
  await Promise.all(many);

  const all = Array.from({ length: MAX_LONG_SEARCHES }, (_, index) => scan(`user${index % 10}`, 3));
  await expect(scan('user0', 2)).rejects.toMatchObject({ status: 429 });
  await Promise.all([...all, scan('bob', 2)]);
  await expect(scan('bob', 2, MAX_SEARCH_MS)).rejects.toMatchObject({ status: 400 });
});

test.each(['/api/2/search/things', '/api/2/search/things/count', '/api/fleet/devices'])(
  '%s stops when its client has left',
  async (path) => {
    const attributes = { texts: Array(50).fill('a'.repeat(200)) };
    await Promise.all(
      Array.from({ length: 200 }, (_, n) => fleet.admin.put(`/api/2/things/slow:${n}`, { attributes })),
    );
    const filter = `or(${Array(100).fill('ilike(attributes/texts,"*a?a?b*")')})`;
    const leaving = new AbortController();
    const ended = vi.spyOn(Slices.prototype, 'end');
    const { next } = Turns.prototype;
    // The search waits for its second slice until the server has seen the client go.
    const turns = vi.spyOn(Turns.prototype, 'next').mockImplementation(async function (user) {
      leaving.abort();
      await fleet.admin.get('/health');
      await next.call(this, user);
    });
    onTestFinished(() => vi.restoreAllMocks());
    const url = `${fleet.server.url}${path}?${new URLSearchParams({ filter })}`;
    await expect(fetch(url, { headers: fleet.admin.headers, signal: leaving.signal })).rejects.toThrow(
      'abort',
    );
    await expect.poll(() => ended).toHaveBeenCalled();
    expect(turns.mock.calls.length).toBeLessThanOrEqual(3);
  },
);
