import { ApiError } from '../../base/errors.ts';
import { hasRole, type Principal } from './principal.ts';

/**
 * Refuses one more of something that all users together may have `limit` of. One user gets a quarter of
 * that, and the last quarter is kept for admins. `owners` has a user's name for each that exists.
 */
export function checkQuota(
  principal: Principal,
  owners: readonly string[],
  { limit, code, noun, remedy }: { limit: number; code: string; noun: string; remedy: string },
): void {
  const share = limit / 4;
  const own = owners.filter((owner) => owner === principal.name).length;
  let cause: string;
  if (owners.length >= limit) cause = `There can be at most ${limit} ${noun}.`;
  else if (hasRole(principal, 'admin')) return;
  else if (own >= share) cause = `You can have at most ${share} ${noun}.`;
  else if (owners.length >= limit - share)
    cause = `Past ${limit - share} ${noun}, only an admin can add more.`;
  else return;
  throw new ApiError(409, code, cause, remedy);
}
