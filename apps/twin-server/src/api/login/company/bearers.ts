import { hash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { clock } from '../../../base/time/clock.ts';
import { principalOf, type Users } from '../../../core/identity/users.ts';
import { notAuthenticated } from '../password-gate.ts';
import type { Bearers, Visitor } from '../visitor.ts';
import type { CompanyAccounts } from './accounts.ts';
import type { Provider } from './provider.ts';

const MAX_REMEMBERED = 2000;
/** After this a token's signature is checked again, so that a withdrawn key stops counting. */
const REMEMBERED_MS = 60_000;

interface Parts {
  readonly provider: Provider;
  readonly accounts: CompanyAccounts;
  readonly users: Users;
  readonly audience: string;
}

type JwtVisitor = Required<Pick<Visitor, 'user' | 'jwt'>>;

/** Lets in the provider's JWTs. A request has the groups of its own token, whatever the account last stored. */
export class JwtBearers implements Bearers {
  readonly #parts: Parts;
  /** By the token's hash, oldest first. */
  readonly #checked = new Map<string, { visitor: JwtVisitor; at: number }>();

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  identify(token: string): JwtVisitor | Promise<JwtVisitor> {
    const digest = hash('sha256', token);
    const known = this.#checked.get(digest);
    if (known && performance.now() - known.at < REMEMBERED_MS) {
      const { account, expiresAt } = known.visitor.jwt;
      if (expiresAt > clock.now() && this.#parts.users.find(account.name) === account) return known.visitor;
    }
    this.#checked.delete(digest);
    return this.#check(token, digest);
  }

  async renew({ user }: Visitor, token: string): Promise<Visitor> {
    const renewed = await this.identify(token);
    if (isDeepStrictEqual(principalOf(renewed.user), principalOf(user))) return renewed;
    throw notAuthenticated('The new JWT is of another user, or has other groups. Connect anew with it.');
  }

  async #check(token: string, digest: string): Promise<JwtVisitor> {
    const { provider, accounts, audience } = this.#parts;
    const claims = await provider.verify(token, audience);
    const { account, company, rights } = await accounts.admit(claims);
    const visitor = {
      user: { ...account, ...rights, company },
      jwt: { account, expiresAt: claims.exp * 1000 },
    };
    this.#checked.set(digest, { visitor, at: performance.now() });
    const [oldest = ''] = this.#checked.keys();
    if (this.#checked.size > MAX_REMEMBERED) this.#checked.delete(oldest);
    return visitor;
  }
}
