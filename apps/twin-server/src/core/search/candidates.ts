import { firstPage, type ScanQuery } from '../../storage/contract/scan.ts';
import type { Store } from '../../storage/contract/store.ts';
import type { Actor } from '../entities/actor.ts';
import { policies } from '../policies/record.ts';
import { importTerm, isIndexedSubject, policyTerms } from '../policies/terms.ts';
import { type ThingRecord, things } from '../twins/record.ts';
import { byPolicies, type Lookup, WITH_MANY_VALUES } from './lookups.ts';

type Query = ScanQuery<ThingRecord>;

const MAX_LOOKUPS = 4;
/** Reading this many things costs about as much as asking for them. */
const FEW = 100;
/** Among more matches than this, a walk through all things soon fills a page. */
const MANY_FOR_A_PAGE = 2000;
const MANY_FOR_ALL = 50_000;

/**
 * Chooses one scan, in the order of the ids, that has every thing that the actor could find. An empty
 * query is a walk through all things. The indexes keep no counts, so it tries each lookup a little way.
 */
export async function chooseScan(
  data: Store,
  actor: Actor,
  lookups: Lookup[],
  wantsAll: boolean,
): Promise<Query> {
  const tried = lookups.slice(0, MAX_LOOKUPS);
  const few = await firstWithin(data, actor, tried, FEW);
  if (few) return { among: few };
  const ordered = await orderedScans(data, tried);
  const byTerm = ordered.find(({ index }) => index);
  if (byTerm && !isNamedAlone(actor)) return byTerm;
  const unordered = tried.filter(([first]) => first && !ordered.includes(first));
  const many = await firstWithin(data, actor, unordered, wantsAll ? MANY_FOR_ALL : MANY_FOR_A_PAGE);
  return many ? { among: many } : (byTerm ?? ordered[0] ?? {});
}

/** Whether the index of policies has every one that names the actor. */
function isNamedAlone({ subjects }: Actor): boolean {
  return subjects.every(isIndexedSubject);
}

/** The ids of the first lookup that finds at most `limit` things, or else those that the actor's policies guard. */
async function firstWithin(
  data: Store,
  actor: Actor,
  lookups: Lookup[],
  limit: number,
): Promise<string[] | undefined> {
  for (const lookup of lookups) {
    const ids = await idsWithin(data, lookup, limit);
    if (ids) return ids;
  }
  const policyIds = isNamedAlone(actor) ? await policiesNaming(data, actor, limit) : undefined;
  return policyIds && idsWithin(data, byPolicies(policyIds), limit);
}

async function idsWithin(data: Store, lookup: Lookup, limit: number): Promise<string[] | undefined> {
  const ids = new Set<string>();
  for (const query of lookup) {
    for await (const page of data.scan(things, { ...query, pageSize: pageSizeFor(limit) })) {
      for (const { key } of page) ids.add(key);
      if (ids.size > limit) return undefined;
    }
  }
  return [...ids];
}

/** With those that import them, however indirectly. */
async function policiesNaming(
  data: Store,
  { subjects }: Actor,
  limit: number,
): Promise<string[] | undefined> {
  const ids = new Set<string>();
  for (let among = subjects; among.length > 0; ) {
    const known = ids.size;
    for await (const page of data.scan(policies, {
      index: policyTerms,
      among,
      pageSize: pageSizeFor(limit),
    })) {
      for (const { key } of page) ids.add(key);
      if (ids.size > limit) return undefined;
    }
    among = [...ids].slice(known).map(importTerm);
  }
  return [...ids];
}

/** The lookups that are one scan of ids or of a single term, and so need not be read to their end. */
async function orderedScans(data: Store, lookups: Lookup[]): Promise<Query[]> {
  const isNeeded = lookups.some((lookup) => lookup.includes(WITH_MANY_VALUES));
  const hasWideThings =
    isNeeded && (await firstPage(data, things, { ...WITH_MANY_VALUES, pageSize: 1 })).length > 0;
  return lookups.flatMap((lookup) => {
    const [only, ...more] = lookup.filter((query) => hasWideThings || query !== WITH_MANY_VALUES);
    return only && more.length === 0 && (!only.index || only.among?.length === 1) ? [only] : [];
  });
}

function pageSizeFor(limit: number): number {
  return Math.min(limit + 1, 1000);
}
