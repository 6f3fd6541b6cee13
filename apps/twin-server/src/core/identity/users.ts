import { randomUUID } from 'node:crypto';
import { ApiError } from '../../base/errors.ts';
import { records, type Store, type Transaction } from '../../storage/contract/collection.ts';
import { record } from '../audit/audit.ts';
import { hashPassword, type PasswordHash } from './password.ts';
import { makePrincipal, type Principal, type Role } from './principal.ts';
import type { NewUser, User, UserChange } from './schemas.ts';

export interface UserRecord {
  /** Tells this user from an earlier one of the same name. */
  readonly id: string;
  readonly name: string;
  readonly role: Role;
  readonly wholeFleet: boolean;
  readonly password: PasswordHash;
  readonly createdAt: number;
}

export const users = records<UserRecord>('users', { inVault: true });

const principals = new WeakMap<UserRecord, Principal>();

export function principalOf(user: UserRecord): Principal {
  let principal = principals.get(user);
  if (!principal) {
    principal = makePrincipal(user.name, user.role, user.wholeFleet);
    principals.set(user, principal);
  }
  return principal;
}

export function describeUser(user: UserRecord): User {
  const { name, role, wholeFleet, createdAt } = user;
  return { name, subject: principalOf(user).subject, role, wholeFleet, createdAt };
}

function found(name: string, user: UserRecord | undefined): UserRecord {
  if (!user) throw new ApiError(404, 'access:user.notfound', `There is no user "${name}".`);
  return user;
}

/** `actor` is the subject that the audit log names. */
export class Users {
  readonly #vault: Store;

  constructor(vault: Store) {
    this.#vault = vault;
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
  async create(actor: string, wanted: NewUser): Promise<UserRecord> {
    const { name, role = 'operator', wholeFleet = wanted.role !== undefined } = wanted;
    const password = await hashPassword(wanted.password);
    const id = randomUUID();
    return this.#vault.transact((transaction) => {
      if (transaction.get(users, name)) {
        throw new ApiError(409, 'access:user.conflict', `There is already a user "${name}".`);
      }
      const user = { id, name, role, wholeFleet, password, createdAt: transaction.now };
      transaction.write(users, name, user);
      record(transaction, { actor, action: 'user.create', target: name, detail: { role, wholeFleet } });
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
      if (error instanceof ApiError && error.status === 409) return false; // Another server was first.
      throw error;
    }
  }

  async change(actor: string, name: string, { password, ...rights }: UserChange): Promise<UserRecord> {
    const newHash = password === undefined ? undefined : await hashPassword(password);
    return this.#vault.transact((transaction) => {
      const before = found(name, transaction.get(users, name));
      const after = { ...before, ...rights, password: newHash ?? before.password };
      if (after.role !== 'admin') this.#keepAnAdmin(transaction, before);
      transaction.write(users, name, after);
      const detail = { ...rights, ...(newHash && { newPassword: true }) };
      record(transaction, { actor, action: 'user.change', target: name, detail });
      return after;
    });
  }

  remove(actor: string, name: string): Promise<void> {
    return this.#vault.transact((transaction) => {
      this.#keepAnAdmin(transaction, found(name, transaction.get(users, name)));
      transaction.write(users, name, null);
      record(transaction, { actor, action: 'user.remove', target: name });
    });
  }

  #keepAnAdmin(transaction: Transaction, leaving: UserRecord): void {
    if (leaving.role !== 'admin') return;
    // Read through the transaction, so that two admins cannot remove each other at once.
    const stays = (name: string): boolean =>
      name !== leaving.name && transaction.get(users, name)?.role === 'admin';
    if ([...this.#vault.all(users).keys()].some(stays)) return;
    throw new ApiError(
      409,
      'access:user.lastadmin',
      `"${leaving.name}" is the only admin.`,
      'Make another user an admin first.',
    );
  }
}
