import { hash, randomBytes } from 'node:crypto';
import { ApiError } from '../../base/errors.ts';
import { clock } from '../../base/time/clock.ts';
import { records, type Store } from '../../storage/contract/collection.ts';
import { record } from '../audit/audit.ts';
import {
  COMPANY_LOGIN_LIFETIME_MS,
  LOGIN_LIFETIME_MS,
  MAX_LOGINS_PER_USER,
  MAX_TOKENS_PER_USER,
} from './limits.ts';
import type { IssuedToken, NewToken, Token } from './schemas.ts';
import { principalOf, type UserRecord, users } from './users.ts';

/** A random secret that stands for a user: a browser's login, or an API token. Only its hash is kept. */
export interface Credential extends Token {
  readonly kind: 'login' | 'token';
  readonly secretHash: string;
  /** See `anchorOf`. */
  readonly anchor: string;
}

export const credentials = records<Credential>('credentials', { inVault: true });

const SECRET_FORMAT = /^tws1_([\da-f]{12})_[\da-f]{48}$/;

/** A token lasts as long as its user does, and a login as long as the password that made it. */
function anchorOf(kind: Credential['kind'], user: UserRecord): string {
  return kind === 'token' ? user.id : user.password.salt;
}

function mint(kind: Credential['kind'], user: UserRecord, wanted: NewToken): [Credential, secret: string] {
  const id = randomBytes(6).toString('hex');
  const secret = `tws1_${id}_${randomBytes(24).toString('hex')}`;
  const proof = { kind, secretHash: hash('sha256', secret), anchor: anchorOf(kind, user) };
  return [{ ...wanted, ...proof, id, user: user.name, createdAt: clock.now() }, secret];
}

/** A login lasts for a length of time, and a token until a date. */
function hasExpired({ kind, createdAt, expiresAt = Infinity }: Credential): boolean {
  return kind === 'login' ? clock.until(expiresAt, createdAt) <= 0 : expiresAt <= clock.now();
}

export function describeToken({ id, user, label, createdAt, expiresAt }: Credential): Token {
  return { id, user, label, createdAt, expiresAt };
}

export class Credentials {
  readonly #vault: Store;

  constructor(vault: Store) {
    this.#vault = vault;
  }

  bySecret(kind: Credential['kind'], secret: string): Credential | undefined {
    const credential = this.#vault.get(credentials, SECRET_FORMAT.exec(secret)?.[1] ?? '');
    return credential?.kind === kind && credential.secretHash === hash('sha256', secret)
      ? credential
      : undefined;
  }

  /** The user that a credential stands for at this moment, if any. */
  holder(id: string): UserRecord | undefined {
    const credential = this.#vault.get(credentials, id);
    if (!credential || hasExpired(credential)) return undefined;
    const user = this.#vault.get(users, credential.user);
    return user && anchorOf(credential.kind, user) === credential.anchor ? user : undefined;
  }

  /** Those still in force, newest first. */
  list(kind: Credential['kind'], user?: string): Credential[] {
    return [...this.#vault.all(credentials).values()]
      .filter((one) => one.kind === kind && (user === undefined || one.user === user) && this.holder(one.id))
      .sort((one, other) => other.createdAt - one.createdAt);
  }

  /** Returns the cookie's secret. The user's oldest login ends if there are too many. */
  async logIn(user: UserRecord, address: string): Promise<string> {
    const [login, secret] = mint('login', user, {
      label: address,
      expiresAt: clock.now() + (user.company ? COMPANY_LOGIN_LIFETIME_MS : LOGIN_LIFETIME_MS),
    });
    await this.#vault.transact((transaction) => {
      for (const { id } of this.list('login', user.name).slice(MAX_LOGINS_PER_USER - 1)) {
        transaction.write(credentials, id, null);
      }
      transaction.write(credentials, login.id, login);
      record(transaction, { actor: principalOf(user).subject, action: 'login.start', detail: { address } });
    });
    return secret;
  }

  async issueToken(actor: string, user: UserRecord, wanted: NewToken): Promise<IssuedToken> {
    if (user.company) {
      const message =
        'A company user cannot have an API token, which would outlast their account at the provider.';
      throw new ApiError(
        409,
        'access:token.company',
        message,
        "Use the provider's JWT, or a user with a password.",
      );
    }
    if ((wanted.expiresAt ?? Infinity) <= clock.now()) {
      throw new ApiError(400, 'access:token.expired', 'The expiry is in the past.', 'Give Unix time in ms.');
    }
    if (this.list('token', user.name).length >= MAX_TOKENS_PER_USER) {
      const message = `A user may have ${MAX_TOKENS_PER_USER} tokens.`;
      throw new ApiError(409, 'access:token.toomany', message, 'Revoke one first.');
    }
    const [token, secret] = mint('token', user, wanted);
    await this.#vault.transact((transaction) => {
      transaction.write(credentials, token.id, token);
      const detail = { user: user.name, label: token.label };
      record(transaction, { actor, action: 'token.create', target: token.id, detail });
    });
    return { ...describeToken(token), token: secret };
  }

  end(actor: string, { id, kind, user }: Credential): Promise<void> {
    return this.#vault.transact((transaction) => {
      transaction.write(credentials, id, null);
      const action = kind === 'token' ? 'token.revoke' : 'login.end';
      record(transaction, { actor, action, target: id, detail: { user } });
    });
  }

  /** Drops the records of credentials that no longer stand for anyone. */
  async sweep(): Promise<void> {
    const lapsed = [...this.#vault.all(credentials).keys()].filter((id) => !this.holder(id));
    if (lapsed.length === 0) return;
    await this.#vault.transact((transaction) => {
      for (const id of lapsed) transaction.write(credentials, id, null);
    });
  }
}
