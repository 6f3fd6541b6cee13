import { firstPage } from '../../storage/contract/scan.ts';
import type { Store } from '../../storage/contract/store.ts';
import { policies } from '../policies/record.ts';
import { sitePolicyId } from '../policies/site-policies.ts';
import { importTerm, policyTerms } from '../policies/terms.ts';
import { things } from '../twins/record.ts';
import { policyTerm, thingTerms } from '../twins/terms.ts';
import { siteRecords } from './record.ts';

function withThoseBelow(data: Store, siteId: string): string[] {
  const below = data.get(siteRecords, siteId)?.childIds ?? [];
  return [siteId, ...below.flatMap((childId) => withThoseBelow(data, childId))];
}

/** Ids among which are all the things at a site or below it, by index. Undefined if there are over `limit`. */
export async function thingsAt(data: Store, siteId: string, limit: number): Promise<string[] | undefined> {
  const pageSize = limit + 1;
  const imports = withThoseBelow(data, siteId).map((id) => importTerm(sitePolicyId(id)));
  const importers = await firstPage(data, policies, { index: policyTerms, among: imports, pageSize });
  if (importers.length > limit) return undefined;
  const among = importers.map(({ key }) => policyTerm(key));
  // That index leaves out a thing whose policy has its own id.
  const found = await firstPage(data, things, { index: thingTerms, among, pageSize });
  const thingIds = [...importers, ...found].map(({ key }) => key);
  return thingIds.length > limit ? undefined : thingIds;
}
