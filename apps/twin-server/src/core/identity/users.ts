import { randomUUID } from 'node:crypto';
import { ApiError } from '../../base/errors.ts';
import { records, type Store, type Transaction } from '../../storage/contract/collection.ts';
import { record } from '../audit/audit.ts';
import { hashPassword, type PasswordHash } from './password.ts';
import { makePrincipal, type Principal, type Role } from './principal.ts';
import { type Forgetter, noteRemoval, Removals } from './removals.ts';
import type { NewUser, User, UserChange } from './schemas.ts';

/** Who a user is at the company's OpenID Connect provider. */
export interface CompanyIdentity {
  readonly issuer: string;
  readonly sub: string;
  /** The policy subjects of the user and their groups. */
  readonly subjects: readonly string[];
  /** Set if their groups decide their role. */
  readonly roleFromGroups: boolean;
  /** When the token that said all this was issued, in Unix seconds by the provider's clock. */
  readonly issuedAt: number;
}

export interface UserRecord {
  /** Tells this user from an earlier one of the same name. */
  readonly id: string;
  readonly name: string;
  readonly role: Role;
  readonly wholeFleet: boolean;
  /** A viewer outside the fleet, who may still write where a policy says so. */
  readonly vendor?: boolean;
  /** Set for a user who logs in at the provider. Nobody knows the password of such a user. */
  readonly company?: CompanyIdentity;
  readonly password: PasswordHash;
  readonly createdAt: number;
}

export const users = records<UserRecord>('users', { inVault: true });

const principals = new WeakMap<UserRecord, Principal>();

export function principalOf(user: UserRecord): Principal {
  let principal = principals.get(user);
  if (!principal) {
    const local = makePrincipal(user.name, user.role, user.wholeFleet);
    const subjects = [...local.subjects, ...(user.company?.subjects ?? [])];
    principal = { ...local, subjects, isVendor: user.vendor };
    principals.set(user, principal);
  }
  return principal;
}

export function describeUser(user: UserRecord): User {
  const { name, role, wholeFleet, vendor = false, createdAt } = user;
  const company = user.company && {
    subjects: [...user.company.subjects],
    roleFromGroups: user.company.roleFromGroups,
  };
  return {
    name,
    subject: principalOf(user).subject,
    weakPassword: user.password.weak,
    role,
    wholeFleet,
    vendor,
    company,
    createdAt,
  };
}

function found(name: string, user: UserRecord | undefined): UserRecord {
  if (!user) throw new ApiError(404, 'access:user.notfound', `There is no user "${name}".`);
  return user;
}

export type Rights = Pick<UserRecord, 'role' | 'wholeFleet' | 'vendor'>;

/** A vendor has no role to speak of, so giving one a role makes them an ordinary user. */
function rightsAfter(before: Rights, wanted: Partial<Rights>): Rights {
  const outgrowsVendor = (wanted.role ?? 'viewer') !== 'viewer' || wanted.wholeFleet === true;
  if (wanted.vendor && outgrowsVendor)
    throw new ApiError(
      400,
      'access:user.invalid',
      'A vendor has the role viewer, and does not reach the whole fleet.',
    );
  if (wanted.vendor ?? (before.vendor && !outgrowsVendor))
    return { role: 'viewer', wholeFleet: false, vendor: true };
  return {
    role: wanted.role ?? before.role,
    wholeFleet: wanted.wholeFleet ?? before.wholeFleet,
    vendor: undefined,
  };
}

function refuseCompanyChange({ name, company }: UserRecord, { password, ...rights }: UserChange): void {
  const refusal = (what: string): ApiError =>
    new ApiError(
      409,
      'access:user.company',
      `The ${what} of "${name}" is managed at your company's login provider.`,
    );
  if (company && password !== undefined) throw refusal('password');
  if (company?.roleFromGroups && Object.keys(rights).length > 0) throw refusal('role');
}

/** `actor` is the subject that the audit log names. */
export class Users {
  readonly #vault: Store;
  readonly #removals: Removals;
  readonly #minPasswordLength: number;

  constructor(stores: { readonly data: Store; readonly vault: Store }, minPasswordLength = 0) {
    this.#minPasswordLength = minPasswordLength;
    this.#vault = stores.vault;
    this.#removals = new Removals(stores, (name) => this.find(name) !== undefined);
  }

  /** Has `forgetter` take each removed user out of its records, so that a new user of the name inherits nothing. */
  onRemoval(forgetter: Forgetter): void {
    this.#removals.add(forgetter);
  }

  /** Forgets the removed users that a crash or a restore has left in some record. */
  finishRemovals(): Promise<void> {
    return this.#removals.finish();
  }

  find(name: string): UserRecord | undefined {
    return this.#vault.get(users, name);
  }

  get(name: string): UserRecord {
    return found(name, this.find(name));
  }

  /** The user as policies see them, if there is one of that name. */
  principal(name: string): Principal | undefined {
    const user = this.find(name);
    return user && principalOf(user);
  }

  list(): UserRecord[] {
    return [...this.#vault.all(users).values()].sort((one, other) => (one.name < other.name ? -1 : 1));
  }

  /** Without a role, the user can make things of their own but sees nobody else's. */
  async create(actor: string, wanted: NewUser, company?: CompanyIdentity): Promise<UserRecord> {
    const { name } = wanted;
    const rights = rightsAfter({ role: 'operator', wholeFleet: wanted.role !== undefined }, wanted);
    const password = await this.#hash(wanted.password);
    const id = randomUUID();
    await this.#removals.freeName(name);
    return this.#vault.transact((transaction) => {
      if (transaction.get(users, name)) {
        throw new ApiError(409, 'access:user.conflict', `There is already a user "${name}".`);
      }
      this.#removals.requireFree(transaction, name);
      const user = { id, name, ...rights, ...(company && { company }), password, createdAt: transaction.now };
      transaction.write(users, name, user);
      record(transaction, { actor, action: 'user.create', target: name, detail: rights });
      return user;
    });
  }

  /** Makes the user `admin` if there are no users yet, and says whether it did. */
  async createFirstAdmin(password: string): Promise<boolean> {
    if (this.#vault.all(users).size > 0) return false;
    try {
      await this.create('server', { name: 'admin', password, role: 'admin' });
      return true;
    } catch (error) {
      // Another server has made the first admin meanwhile.
      if (error instanceof ApiError && error.status === 409) return false;
      throw error;
    }
  }

  async change(actor: string, name: string, { password, ...rights }: UserChange): Promise<UserRecord> {
    const newHash = password === undefined ? undefined : await this.#hash(password);
    return this.#vault.transact((transaction) => {
      const before = found(name, transaction.get(users, name));
      refuseCompanyChange(before, { password, ...rights });
      const after = { ...before, ...rightsAfter(before, rights), password: newHash ?? before.password };
      if (after.role !== 'admin') this.#keepAnAdmin(transaction, before);
      transaction.write(users, name, after);
      const detail = { ...rights, ...(newHash && { newPassword: true }) };
      record(transaction, { actor, action: 'user.change', target: name, detail });
      return after;
    });
  }

  /** Stores what the provider now says of a user. */
  updateFromProvider(
    { id, name }: UserRecord,
    company: CompanyIdentity,
    rights: Partial<Rights>,
  ): Promise<UserRecord> {
    return this.#vault.transact((transaction) => {
      const stored = transaction.get(users, name);
      const before = found(name, stored?.id === id ? stored : undefined);
      const after = { ...before, ...rightsAfter(before, rights), company };
      transaction.write(users, name, after);
      const detail = { ...rights, subjects: [...company.subjects] };
      record(transaction, { actor: 'server', action: 'user.change', target: name, detail });
      return after;
    });
  }

  async remove(actor: string, name: string): Promise<void> {
    await this.#vault.transact((transaction) => {
      const user = found(name, transaction.get(users, name));
      this.#keepAnAdmin(transaction, user);
      noteRemoval(transaction, user);
      transaction.write(users, name, null);
      record(transaction, { actor, action: 'user.remove', target: name });
    });
    await this.#removals.finish();
  }

  #hash(password: string): Promise<PasswordHash> {
    if ([...password].length >= this.#minPasswordLength) return hashPassword(password);
    const message = `A password needs at least ${this.#minPasswordLength} characters.`;
    throw new ApiError(400, 'access:password.short', message);
  }

  #keepAnAdmin(transaction: Transaction, leaving: UserRecord): void {
    // One with a password must stay, for when the company's provider is out of reach.
    const isLocalAdmin = (user?: UserRecord): boolean => user?.role === 'admin' && !user.company;
    if (!isLocalAdmin(leaving)) return;
    // Read through the transaction, so that two admins cannot remove each other at once.
    const stays = (name: string): boolean =>
      name !== leaving.name && isLocalAdmin(transaction.get(users, name));
    if ([...this.#vault.all(users).keys()].some(stays)) return;
    throw new ApiError(
      409,
      'access:user.lastadmin',
      `"${leaving.name}" is the only admin with a password.`,
      'Make another user an admin first.',
    );
  }
}
