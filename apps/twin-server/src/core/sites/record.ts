import { ApiError } from '../../base/errors.ts';
import { quote } from '../../base/json/keys.ts';
import { type Reader, records } from '../../storage/contract/collection.ts';
import type { Actor } from '../entities/actor.ts';
import { findPolicy } from '../policies/enforcer.ts';
import { siteIdOfPolicy } from '../policies/site-policies.ts';
import { findThing } from '../twins/record.ts';
import type { SiteRole } from './schemas.ts';

export interface SiteRecord {
  readonly id: string;
  readonly name: string;
  readonly timeZone: string;
  readonly parentId: string | null;
  /** Kept here too, so that a transaction can walk down the tree. */
  readonly childIds: readonly string[];
  /** By policy subject. */
  readonly members: Readonly<Record<string, SiteRole>>;
  readonly recipients: readonly string[];
}

/** By id. */
export const siteRecords = records<SiteRecord>('sites');

/** The site and those above it, nearest first. */
export function lineageOf(reader: Reader, siteId: string | null | undefined): SiteRecord[] {
  const site = siteId ? reader.get(siteRecords, siteId) : undefined;
  return site ? [site, ...lineageOf(reader, site.parentId)] : [];
}

export function isWithin(reader: Reader, siteId: string | undefined, outerId: string): boolean {
  return lineageOf(reader, siteId).some(({ id }) => id === outerId);
}

/** The site whose members a thing's policy lets in. */
export function siteOf(reader: Reader, { policyId }: { readonly policyId: string }): SiteRecord | undefined {
  for (const imported in findPolicy(reader, policyId)?.imports) {
    const siteId = siteIdOfPolicy(imported);
    if (siteId !== undefined) return reader.get(siteRecords, siteId);
  }
  return undefined;
}

/** Whether the thing is at this site, or below it. */
export function standsAt(reader: Reader, thingId: string | null, siteId: string): boolean {
  const thing = thingId === null ? undefined : findThing(reader, thingId)?.thing;
  return thing !== undefined && isWithin(reader, siteOf(reader, thing)?.id, siteId);
}

/** The actor's strongest role at a site: as a member there or above, or by a role for the whole fleet. */
export function roleAt(reader: Reader, { subjects, role }: Actor, siteId: string): SiteRole | undefined {
  const roles = lineageOf(reader, siteId).flatMap(({ members }) => [
    ...subjects.flatMap((subject) => members[subject] ?? []),
    ...(role === 'admin' || subjects.includes(`role:${role}`) ? ['operator'] : []),
  ]);
  if (roles.length === 0) return undefined;
  return roles.includes('operator') && role !== 'viewer' ? 'operator' : 'viewer';
}

export function siteNotFound(siteId: string): ApiError {
  return new ApiError(404, 'sites:site.notfound', `There is no site ${quote(siteId)} that you may see.`);
}
