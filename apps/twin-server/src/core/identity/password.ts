import { randomBytes, randomInt, scrypt, timingSafeEqual } from 'node:crypto';
import { ApiError } from '../../base/errors.ts';

/** The cost is stored with each hash, so it can rise without breaking older ones. */
export interface PasswordHash {
  readonly scheme: 'scrypt';
  readonly cost: { readonly N: number; readonly r: number; readonly p: number };
  readonly salt: string;
  readonly hash: string;
  readonly weak?: true;
}

const COST = { N: 2 ** 15, r: 8, p: 1 };
const MAX_WAITING = 200;
const UNMISTAKABLE = 'abcdefghjkmnpqrstuvwxyz23456789';

let waiting = 0;
let queue: Promise<unknown> = Promise.resolve();

/** One hash at a time, so that a flood of logins takes one core and 32 MB, and leaves the thread pool free. */
function derive(password: string, salt: string, cost: PasswordHash['cost']): Promise<Buffer> {
  if (waiting >= MAX_WAITING) {
    const busy = new ApiError(429, 'access:login.busy', 'Too many passwords are waiting to be checked.');
    return Promise.reject(busy.withHeader('retry-after', '5'));
  }
  const options = { ...cost, maxmem: 256 * cost.N * cost.r };
  const run = (): Promise<Buffer> =>
    new Promise((resolve, reject) => {
      scrypt(password.normalize(), salt, 32, options, (error, key) => (error ? reject(error) : resolve(key)));
    });
  waiting++;
  const key = queue.then(run, run).finally(() => waiting--);
  queue = key;
  return key;
}

export const WEAK_PASSWORD =
  'The password is easy to guess. Choose a longer one, such as four unrelated words.';

/** Short, repetitive, or digits alone. */
export function isWeak(password: string): boolean {
  return [...password].length < 10 || new Set(password).size < 5 || /^\d{1,15}$/.test(password);
}

export async function hashPassword(password: string): Promise<PasswordHash> {
  const salt = randomBytes(16).toString('base64');
  return {
    scheme: 'scrypt',
    cost: COST,
    salt,
    hash: (await derive(password, salt, COST)).toString('base64'),
    ...(isWeak(password) && { weak: true }),
  };
}

/** Takes as long for a user who does not exist, so that timing gives no names away. */
export async function verifyPassword(password: string, stored: PasswordHash | undefined): Promise<boolean> {
  const key = await derive(password, stored?.salt ?? '', stored?.cost ?? COST);
  return stored !== undefined && timingSafeEqual(key, Buffer.from(stored.hash, 'base64'));
}

/** At least four groups of five characters: 99 bits that can be read off a screen. */
export function generatePassword(leastLength = 0): string {
  const group = (): string =>
    Array.from({ length: 5 }, () => UNMISTAKABLE[randomInt(UNMISTAKABLE.length)]).join('');
  return Array.from({ length: Math.max(4, Math.ceil((leastLength + 1) / 6)) }, group).join('-');
}
