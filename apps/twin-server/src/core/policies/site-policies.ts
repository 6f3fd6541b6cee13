import { ApiError } from '../../base/errors.ts';
import { quote } from '../../base/json/keys.ts';

const PREFIX = 'twinseal.site:';

/** The policy that names a site's members. A thing is at the site when its own policy imports this one. */
export function sitePolicyId(siteId: string): string {
  return PREFIX + siteId;
}

export function siteIdOfPolicy(policyId: string): string | undefined {
  return policyId.startsWith(PREFIX) ? policyId.slice(PREFIX.length) : undefined;
}

export function refuseSitePolicy(policyId: string): void {
  if (siteIdOfPolicy(policyId) === undefined) return;
  throw new ApiError(
    403,
    'policies:policy.notmodifiable',
    `The policy ${quote(policyId)} belongs to a site, and only the server writes it.`,
    "Change the site's members instead.",
  );
}
