import { expect, onTestFinished, test, vi } from 'vitest';
import { makePrincipal } from '../../src/core/identity/principal.ts';
import { Selection } from '../../src/core/signals/selection.ts';

test("one user's filters share an allowance for each second", () => {
  const clock = vi.spyOn(performance, 'now').mockReturnValue(0);
  onTestFinished(() => clock.mockRestore());
  const [greedy, other] = [makePrincipal('greedy', 'viewer'), makePrincipal('other', 'viewer')];
  const change = { attributes: { list: new Array(300_000).fill(0) } };
  const inNewStream = (user) =>
    new Selection(user, new URLSearchParams({ filter: 'eq(attributes/list,1)' })).matches(
      change,
      () => undefined,
    );

  for (let n = 0; n < 6; n++) inNewStream(greedy);
  expect(() => inNewStream(greedy)).toThrow('too costly');
  expect(inNewStream(other)).toBe(false);
  clock.mockReturnValue(1000);
  expect(inNewStream(greedy)).toBe(false);
});
