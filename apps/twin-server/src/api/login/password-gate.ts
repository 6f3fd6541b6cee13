import { hash, randomBytes } from 'node:crypto';
import type { Logger } from 'pino';
import { ApiError } from '../../base/errors.ts';
import { isWeak, verifyPassword, WEAK_PASSWORD } from '../../core/identity/password.ts';
import type { UserRecord, Users } from '../../core/identity/users.ts';
import { Allowance } from './allowance.ts';

/** A password that passed the slow check, and the addresses it has come from. */
interface Proof {
  readonly digest: string;
  readonly addresses: Set<string>;
}

const MAX_ADDRESSES_PER_PROOF = 1000;

export function notAuthenticated(message: string): ApiError {
  const remedy = 'Log in, or send Basic credentials or a Bearer token.';
  return new ApiError(401, 'gateway:authentication.failed', message, remedy);
}

/** Checks passwords: at once when one has passed before, and otherwise slowly and only so often. */
export class PasswordGate {
  readonly #users: Users;
  readonly #log: Logger;
  readonly #pepper = randomBytes(16).toString('hex');
  readonly #proofs = new WeakMap<UserRecord['password'], Proof>();
  readonly #running = new Map<string, Promise<UserRecord>>();
  readonly #byPair = new Allowance(10, 6000);
  readonly #byName = new Allowance(100, 6000);
  readonly #byAddress = new Allowance(200, 1000);
  readonly #pastTheLimit = new Allowance(5000, 1000);

  constructor(users: Users, log: Logger) {
    this.#users = users;
    this.#log = log;
  }

  check(givenName: string, password: string, address: string): UserRecord | Promise<UserRecord> {
    const name = givenName.slice(0, 100);
    const pair = `${address} ${name}`;
    const digest = hash('sha256', this.#pepper + password);
    // A client's first requests often come together, and share one check.
    const running = this.#running.size > 0 && this.#running.get(digest + pair);
    if (running) return running;

    const user = this.#users.find(name);
    const proof = user && this.#proofs.get(user.password);
    const waitMs = Math.max(
      this.#byPair.waitMs(pair),
      this.#byName.waitMs(name),
      this.#byAddress.waitMs(address),
    );
    // Guessers must not lock out a client that has logged in before. But answering a right password
    // tells a guesser as much, so this is only for that client's address, and has a limit of its own.
    const exempt = waitMs > 0 && proof?.addresses.has(address) && this.#pastTheLimit.waitMs(pair) === 0;
    if (user && proof?.digest === digest && (waitMs === 0 || exempt)) {
      if (proof.addresses.size < MAX_ADDRESSES_PER_PROOF) proof.addresses.add(address);
      return user;
    }
    if (exempt) this.#pastTheLimit.spend(pair);
    if (waitMs > 0) throw tooManyTries(Math.ceil(waitMs / 1000));

    const check = this.#checkSlowly(name, password, address).then((passed) => {
      this.#proofs.set(passed.password, { digest, addresses: new Set([address]) });
      return passed;
    });
    this.#running.set(digest + pair, check);
    return check.finally(() => this.#running.delete(digest + pair));
  }

  /** A try is paid for first and refunded if right, so that tries in parallel count too. */
  async #checkSlowly(name: string, password: string, address: string): Promise<UserRecord> {
    const accounts = [
      [this.#byPair, `${address} ${name}`],
      [this.#byName, name],
      [this.#byAddress, address],
    ] as const;
    for (const [allowance, key] of accounts) allowance.spend(key);
    const stored = this.#users.find(name)?.password;
    const right = await verifyPassword(password, stored);
    const user = this.#users.find(name);
    if (!right || !user || user.password.salt !== stored?.salt) {
      // An unknown name stays out of the log: it is often a password typed into the wrong field.
      this.#log.warn({ user: user?.name, address }, 'Login failed');
      throw notAuthenticated('The user name or the password is wrong.');
    }
    for (const [allowance, key] of accounts) allowance.refund(key);
    if (isWeak(password)) this.#log.warn({ user: user.name }, WEAK_PASSWORD);
    return user;
  }
}

function tooManyTries(seconds: number): ApiError {
  const message = `Too many failed logins. Try again in ${seconds} s.`;
  return new ApiError(429, 'access:login.throttled', message).withHeader('retry-after', String(seconds));
}
