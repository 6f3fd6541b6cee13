import { hash, randomBytes } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { ApiError } from '../../../base/errors.ts';
import type { GroupRoles } from '../../../base/settings/kinds.ts';
import { PASSWORD_LENGTH } from '../../../base/settings/password-length.ts';
import type { Settings } from '../../../base/settings/settings.ts';
import { ROLES } from '../../../core/identity/principal.ts';
import type { CompanyIdentity, Rights, UserRecord, Users } from '../../../core/identity/users.ts';
import type { Claims } from './provider.ts';

const MAX_USERS = 10_000;
const MAX_GROUP_SUBJECTS = 200;

type Mapping = Pick<Settings, 'oidcRoles' | 'oidcGroupsClaim' | 'oidcSubjectPrefix'>;

/** What a token says of its user. `rights` is empty unless groups decide them. */
export interface Standing {
  readonly company: CompanyIdentity;
  readonly rights: Partial<Rights>;
}

function groupsIn(claims: Claims, name: string): string[] {
  const listed = claims[name] ?? name.split('.').reduce((part: unknown, key) => Object(part)[key], claims);
  return [listed]
    .flat()
    .filter((group) => typeof group === 'string')
    .sort();
}

function rightsOf(groups: string[], roles: GroupRoles): Rights {
  const given = [...groups, '*'].flatMap((group) => roles.get(group) ?? []);
  if (given.length === 0) {
    throw new ApiError(403, 'access:group.missing', 'You are in no group that may use this server.');
  }
  const role = ROLES.findLast((known) => given.includes(known));
  return { role: role ?? 'operator', wholeFleet: role !== undefined };
}

/** The user may have chosen their name at the provider, so the ending keeps it from a local user's grants. */
function namesFor(claims: Claims): string[] {
  const given = [claims.preferred_username, claims.email, claims.sub].find(
    (name) => typeof name === 'string',
  );
  const stem = String(given)
    .replace(/@.*/s, '')
    .replace(/[^\w.-]+/g, '-')
    .replace(/^[.-]+/, '')
    .slice(0, 40);
  const mark = hash('sha256', `${claims.iss} ${claims.sub}`).slice(0, 8);
  return [...(stem ? [`${stem}@company`] : []), `${stem || 'user'}-${mark}@company`];
}

/** Gives each user of the provider an account here, found by issuer and `sub` and never by name. */
export class CompanyAccounts {
  readonly #users: Users;
  readonly #mapping: Mapping;

  constructor(users: Users, mapping: Mapping) {
    this.#users = users;
    this.#mapping = mapping;
  }

  /**
   * Brings the account up to date, since other logins, jobs and rules act with what it stores. Throws a 403
   * for a user whose groups do not let them in, after taking their role away.
   */
  async admit(claims: Claims): Promise<Standing & { account: UserRecord }> {
    let standing: Standing;
    try {
      standing = this.#standingOf(claims);
    } catch (error) {
      await this.#withdraw(claims);
      throw error;
    }
    return { ...standing, account: await this.#update(await this.#findOrCreate(claims, standing), standing) };
  }

  #standingOf(claims: Claims): Standing {
    const { oidcRoles, oidcGroupsClaim, oidcSubjectPrefix: prefix } = this.#mapping;
    const groups = groupsIn(claims, oidcGroupsClaim);
    const groupSubjects = groups.map((group) => `${prefix}-group:${group}`);
    // Leaving some out could lift what a policy revokes from a group.
    if (groups.length > MAX_GROUP_SUBJECTS) {
      const message = `The provider names more than ${MAX_GROUP_SUBJECTS} groups. Have it send only those that matter here.`;
      throw new ApiError(403, 'access:group.toomany', message);
    }
    const subjects = [`${prefix}:${claims.sub}`, ...groupSubjects];
    return {
      company: {
        issuer: claims.iss,
        sub: claims.sub,
        subjects,
        roleFromGroups: oidcRoles !== undefined,
        issuedAt: claims.iat ?? 0,
      },
      rights: oidcRoles ? rightsOf(groups, oidcRoles) : {},
    };
  }

  #find({ iss, sub }: Claims): UserRecord | undefined {
    return this.#users.list().find(({ company }) => company?.sub === sub && company.issuer === iss);
  }

  async #findOrCreate(claims: Claims, { company, rights }: Standing): Promise<UserRecord> {
    for (const name of namesFor(claims)) {
      const known = this.#find(claims);
      if (known) return known;
      if (this.#users.find(name)) continue;
      if (this.#users.list().length >= MAX_USERS) {
        throw new ApiError(409, 'access:user.toomany', `This server has ${MAX_USERS} users already.`);
      }
      const password = randomBytes(PASSWORD_LENGTH.most / 2).toString('hex');
      await this.#users.create('server', { name, password, ...rights }, company).catch((error: unknown) => {
        // Another request took the name meanwhile, perhaps for this very user.
        if (!(error instanceof ApiError) || error.status !== 409) throw error;
      });
    }
    const made = this.#find(claims);
    if (made) return made;
    throw new ApiError(
      409,
      'access:user.conflict',
      'Other users have every name that this account could get.',
    );
  }

  async #update(user: UserRecord, { company, rights }: Standing): Promise<UserRecord> {
    const knownAt = user.company?.issuedAt ?? 0;
    const isSame = isDeepStrictEqual(
      { ...user, ...rights, company: { ...company, issuedAt: knownAt } },
      user,
    );
    // An older token must not bring back what a newer one took away.
    return isSame || company.issuedAt < knownAt
      ? user
      : this.#users.updateFromProvider(user, company, rights);
  }

  async #withdraw(claims: Claims): Promise<void> {
    const user = this.#find(claims);
    if (!user?.company) return;
    const company = { ...user.company, subjects: [], issuedAt: claims.iat ?? 0 };
    await this.#update(user, { company, rights: { role: 'viewer', wholeFleet: false } });
  }
}
