import { ApiError } from '../../base/errors.ts';
import { quote } from '../../base/json/keys.ts';
import type { Reader, Transaction } from '../../storage/contract/collection.ts';
import { firstPage } from '../../storage/contract/scan.ts';
import type { Store } from '../../storage/contract/store.ts';
import { record as audit } from '../audit/audit.ts';
import { hasRole, type Principal } from '../identity/principal.ts';
import type { Forgetter } from '../identity/removals.ts';
import { findPolicy } from '../policies/enforcer.ts';
import { policies } from '../policies/record.ts';
import { sitePolicyId } from '../policies/site-policies.ts';
import { importTerm, policyTerms } from '../policies/terms.ts';
import { findThing, things } from '../twins/record.ts';
import { policyTerm, thingTerms } from '../twins/terms.ts';
import { writeGrants } from './grants.ts';
import { atSite } from './placement.ts';
import { lineageOf, roleAt, type SiteRecord, siteNotFound, siteRecords } from './record.ts';
import type { NewSite, Site, SiteChange, SiteRole } from './schemas.ts';

const MAX_SITES = 2000;
const MAX_DEPTH = 8;
const MAX_MEMBERS = 100;

/** The sites' policies lose the user as every policy does. */
export const siteForgetter: Forgetter = {
  store: 'data',
  forget: ({ subject, rewrite }) =>
    rewrite(siteRecords, (site) =>
      site.members[subject] ? withMember(site, subject, undefined) : undefined,
    ),
};

/** The tree of sites. Each change commits together with the policies that follow from it. */
export class Sites {
  readonly #data: Store;

  constructor(data: Store) {
    this.#data = data;
  }

  list(principal: Principal): Promise<Site[]> {
    return this.#data.read((reader) => {
      const below = (sites: SiteRecord[]): SiteRecord[] =>
        sites
          .sort((one, other) => one.name.localeCompare(other.name, undefined, { numeric: true }))
          .flatMap((site) => [
            site,
            ...below(site.childIds.flatMap((id) => reader.get(siteRecords, id) ?? [])),
          ]);
      const roots = [...this.#data.all(siteRecords).values()].filter(({ parentId }) => parentId === null);
      return below(roots)
        .filter(({ id }) => roleAt(reader, principal, id))
        .map(({ id }) => viewSite(reader, principal, id));
    });
  }

  get(principal: Principal, id: string): Promise<Site> {
    return this.#data.read((reader) => viewSite(reader, principal, id));
  }

  create(admin: Principal, { id, name, parentId = null, timeZone, recipients = [] }: NewSite): Promise<Site> {
    return this.#data.transact((transaction) => {
      if (transaction.get(siteRecords, id) || findPolicy(transaction, sitePolicyId(id)))
        throw new ApiError(409, 'sites:site.conflict', `There is a site ${quote(id)} already.`);
      if (this.#data.all(siteRecords).size >= MAX_SITES)
        throw full(`There can be at most ${MAX_SITES} sites.`);
      const zone = timeZone ?? lineageOf(transaction, parentId)[0]?.timeZone ?? 'UTC';
      const site = {
        id,
        name,
        timeZone: checkTimeZone(zone),
        parentId: null,
        childIds: [],
        members: {},
        recipients,
      };
      transaction.write(siteRecords, id, site);
      move(transaction, id, parentId);
      audit(transaction, { actor: admin.subject, action: 'site.create', target: id, detail: { parentId } });
      return viewSite(transaction, admin, id);
    });
  }

  change(admin: Principal, id: string, change: SiteChange): Promise<Site> {
    const { parentId, ...settings } = change;
    if (settings.timeZone !== undefined) checkTimeZone(settings.timeZone);
    return this.#data.transact((transaction) => {
      transaction.write(siteRecords, id, { ...findSite(transaction, id), ...settings });
      if (parentId !== undefined) move(transaction, id, parentId);
      audit(transaction, { actor: admin.subject, action: 'site.change', target: id, detail: change });
      return viewSite(transaction, admin, id);
    });
  }

  /** Without a role, the subject leaves. */
  setMember(admin: Principal, id: string, subject: string, role?: SiteRole): Promise<Site> {
    return this.#data.transact((transaction) => {
      const before = findSite(transaction, id);
      if (before.members[subject] !== role) {
        const site = withMember(before, subject, role);
        if (Object.keys(site.members).length > MAX_MEMBERS)
          throw full(`A site has at most ${MAX_MEMBERS} members.`);
        transaction.write(siteRecords, id, site);
        writeGrants(transaction, id);
        audit(transaction, {
          actor: admin.subject,
          action: role ? 'site.grant' : 'site.withdraw',
          target: id,
          detail: { subject, role },
        });
      }
      return viewSite(transaction, admin, id);
    });
  }

  /** Only an empty site goes. The policies of deleted things let go of it, so a later site of its id gets nothing. */
  async remove(admin: Principal, id: string): Promise<void> {
    const importers: string[] = [];
    for await (const page of this.#data.scan(policies, {
      index: policyTerms,
      equals: importTerm(sitePolicyId(id)),
    }))
      importers.push(...page.map(({ key }) => key));
    const sharers = await firstPage(this.#data, things, {
      index: thingTerms,
      among: importers.map(policyTerm),
      pageSize: 1,
    });
    await this.#data.transact((transaction) => {
      const { childIds } = findSite(transaction, id);
      if (
        childIds.length > 0 ||
        sharers.length > 0 ||
        importers.some((thingId) => findThing(transaction, thingId))
      )
        throw new ApiError(
          409,
          'sites:site.notempty',
          `The site ${quote(id)} still has devices or sites.`,
          'Move them elsewhere first.',
        );
      const at = transaction.now;
      for (const policyId of importers) {
        const policy = findPolicy(transaction, policyId);
        if (policy) transaction.write(policies, policyId, { op: 'set', at, policy: atSite(policy, null) });
      }
      move(transaction, id, null);
      transaction.write(siteRecords, id, null);
      transaction.write(policies, sitePolicyId(id), { op: 'set', at, policy: null });
      audit(transaction, { actor: admin.subject, action: 'site.delete', target: id });
    });
  }
}

function move(transaction: Transaction, id: string, parentId: string | null): void {
  const site = findSite(transaction, id);
  const above = lineageOf(transaction, parentId && findSite(transaction, parentId).id);
  if (above.some((ancestor) => ancestor.id === id))
    throw new ApiError(400, 'sites:parent.invalid', 'A site cannot lie within itself.');
  if (above.length + heightOf(transaction, id) > MAX_DEPTH)
    throw new ApiError(400, 'sites:parent.invalid', `Sites can lie at most ${MAX_DEPTH} deep.`);
  for (const changedId of new Set([site.parentId, parentId])) {
    if (changedId === null) continue;
    const parent = findSite(transaction, changedId);
    const others = parent.childIds.filter((childId) => childId !== id);
    transaction.write(siteRecords, changedId, {
      ...parent,
      childIds: changedId === parentId ? [...others, id] : others,
    });
  }
  transaction.write(siteRecords, id, { ...site, parentId });
  writeGrants(transaction, id);
}

function heightOf(reader: Reader, id: string): number {
  return 1 + Math.max(0, ...findSite(reader, id).childIds.map((childId) => heightOf(reader, childId)));
}

function withMember(site: SiteRecord, subject: string, role: SiteRole | undefined): SiteRecord {
  const { [subject]: _replaced, ...others } = site.members;
  return { ...site, members: role ? { ...others, [subject]: role } : others };
}

function findSite(reader: Reader, id: string): SiteRecord {
  const site = reader.get(siteRecords, id);
  if (!site) throw siteNotFound(id);
  return site;
}

function viewSite(reader: Reader, principal: Principal, id: string): Site {
  const role = roleAt(reader, principal, id);
  if (!role) throw siteNotFound(id);
  const { name, timeZone, parentId, members, recipients } = findSite(reader, id);
  return {
    id,
    name,
    timeZone,
    parentId: parentId && roleAt(reader, principal, parentId) ? parentId : null,
    mayPlace: role === 'operator',
    ...(hasRole(principal, 'admin') && {
      members: Object.entries(members).map(([subject, role]) => ({
        user: subject.replace(/^local:/, ''),
        role,
      })),
      recipients: [...recipients],
    }),
  };
}

function checkTimeZone(timeZone: string): string {
  try {
    new Intl.DateTimeFormat('en', { timeZone });
    return timeZone;
  } catch {
    throw new ApiError(
      400,
      'sites:timezone.invalid',
      `${quote(timeZone)} is not a time zone such as Europe/Oslo.`,
    );
  }
}

function full(message: string): ApiError {
  return new ApiError(409, 'sites:limit.reached', message);
}
