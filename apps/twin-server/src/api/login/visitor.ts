import type { FastifyRequest } from 'fastify';
import type { Credential, Credentials } from '../../core/identity/credentials.ts';
import type { UserRecord, Users } from '../../core/identity/users.ts';
import type { LoginCookie } from './cookie.ts';
import { notAuthenticated, type PasswordGate } from './password-gate.ts';

export interface AccessParts {
  readonly users: Users;
  readonly credentials: Credentials;
  readonly passwords: PasswordGate;
  readonly cookie: LoginCookie;
}

/** A user, and the login or token they came with. Basic credentials have neither. */
export interface Visitor {
  readonly user: UserRecord;
  readonly credential?: Credential;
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

/** Finds who sent a request. Only the first use of a password gives a promise. */
export function identify(parts: AccessParts, request: FastifyRequest): Visitor | Promise<Visitor> {
  const { authorization } = request.headers;
  if (authorization === undefined) {
    const secret = parts.cookie.read(request);
    if (secret === undefined) throw notAuthenticated('This needs a login.');
    return bySecret(parts, 'login', secret);
  }
  const [scheme = '', value = ''] = authorization.split(/ +/, 2);
  if (scheme.toLowerCase() === 'basic') return byPassword(parts, value, request.ip);
  if (scheme.toLowerCase() === 'bearer') return bySecret(parts, 'token', value);
  throw notAuthenticated('The Authorization header must be Basic or Bearer.');
}

export function isStillIn({ users, credentials }: AccessParts, { user, credential }: Visitor): boolean {
  return (credential ? credentials.holder(credential.id) : users.find(user.name)) === user;
}
