import { policies } from '../../core/policies/record.ts';
import { things } from '../../core/twins/record.ts';
import type { Store } from '../../storage/contract/store.ts';

/** Of the policies that have the ids of these things, those that another thing uses or another policy imports. */
export async function sharedPolicies(data: Store, thingIds: readonly string[]): Promise<Set<string>> {
  const shared = new Set<string>();
  const note = (user: string, policyId: string): void => {
    if (thingIds.includes(policyId) && !thingIds.includes(user)) shared.add(policyId);
  };
  for await (const page of data.scan(things))
    for (const { key, value } of page) if (value.thing) note(key, value.thing.policyId);
  for await (const page of data.scan(policies))
    for (const { key, value } of page)
      for (const id of Object.keys(value.policy?.imports ?? {})) note(key, id);
  return shared;
}
