import type { FastifyRequest } from 'fastify';
import { clock } from '../../base/time/clock.ts';
import type { Credential, Credentials } from '../../core/identity/credentials.ts';
import type { UserRecord, Users } from '../../core/identity/users.ts';
import type { LoginCookie } from './cookie.ts';
import { notAuthenticated, type PasswordGate } from './password-gate.ts';

/** Checks the JWTs of the company's provider. */
export interface Bearers {
  identify(token: string): Visitor | Promise<Visitor>;
  /** The same visitor with a newer token. */
  renew(visitor: Visitor, token: string): Promise<Visitor>;
}

export interface AccessParts {
  readonly users: Users;
  readonly credentials: Credentials;
  readonly passwords: PasswordGate;
  readonly cookie: LoginCookie;
  readonly bearers: Bearers | undefined;
}

/** A user, and the login, token or JWT they came with. Basic credentials have none. */
export interface Visitor {
  readonly user: UserRecord;
  readonly credential?: Credential;
  /** With a JWT, `user` has the token's groups, and `account` is the user as stored. */
  readonly jwt?: { readonly account: UserRecord; readonly expiresAt: number };
}

function byPassword(
  { passwords }: AccessParts,
  encoded: string,
  address: string,
): Visitor | Promise<Visitor> {
  const pair = Buffer.from(encoded, 'base64').toString();
  const colon = pair.indexOf(':');
  if (colon < 0) throw notAuthenticated('Basic credentials must be NAME:PASSWORD in base64.');
  const checked = passwords.check(pair.slice(0, colon), pair.slice(colon + 1), address);
  return checked instanceof Promise ? checked.then((user) => ({ user })) : { user: checked };
}

function bySecret({ credentials }: AccessParts, kind: Credential['kind'], secret: string): Visitor {
  const credential = credentials.bySecret(kind, secret);
  const user = credential && credentials.holder(credential.id);
  if (!user) throw notAuthenticated(`This ${kind} is unknown, or has ended.`);
  return { user, credential };
}

/** Finds who sent a request. Only the first use of a password or a JWT gives a promise. */
export function identify(parts: AccessParts, request: FastifyRequest): Visitor | Promise<Visitor> {
  const { authorization } = request.headers;
  if (authorization === undefined) {
    // A browser can set no header on a WebSocket. An API token lasts too long to stand in an address.
    const inAddress = request.routeOptions.url === '/ws/2' && Object(request.query).access_token;
    if (parts.bearers && typeof inAddress === 'string') return parts.bearers.identify(inAddress);
    const secret = parts.cookie.read(request);
    if (secret === undefined) throw notAuthenticated('This needs a login.');
    return bySecret(parts, 'login', secret);
  }
  const [, scheme = '', value = ''] = /^([^ ]*) *([^ ]*)/.exec(authorization) ?? [];
  if (scheme.toLowerCase() === 'basic') return byPassword(parts, value, request.ip);
  if (scheme.toLowerCase() === 'bearer') {
    return parts.bearers && value.includes('.')
      ? parts.bearers.identify(value)
      : bySecret(parts, 'token', value);
  }
  throw notAuthenticated('The Authorization header must be Basic or Bearer.');
}

export function isStillIn({ users, credentials }: AccessParts, { user, credential, jwt }: Visitor): boolean {
  if (jwt) return jwt.expiresAt > clock.now() && users.find(user.name) === jwt.account;
  return (credential ? credentials.holder(credential.id) : users.find(user.name)) === user;
}
