import { ApiError } from '../../base/errors.ts';
import { checkHeap } from '../../base/heap-room.ts';
import { isObject, type Json } from '../../base/json/json.ts';
import { sameJson } from '../../base/json/merge.ts';
import type { Settings } from '../../base/settings/settings.ts';
import { largeRecords, records, type Store, type Transaction } from '../../storage/contract/collection.ts';
import type { Forgetter } from '../identity/removals.ts';
import type { Actor } from './actor.ts';

/** Use is counted in whole blocks, so that most writes leave the count alone. */
export const BLOCK_BYTES = 1024;
const BLOCKS_PER_MIB = 1024;
/** An empty object is two characters of JSON, and far more than that in memory. */
const BYTES_PER_CONTAINER = 32;

type Tier = 'admin' | 'operator' | 'user';

interface Account {
  readonly subject: string;
  readonly tier: Tier;
  readonly blocks: number;
  /** Tells it from the account of an earlier user of that name. */
  readonly opened: number;
}

interface Charge {
  readonly subject: string;
  readonly opened: number;
  readonly blocks: number;
}

/** The settings, in MiB by tier. Kept in the store, where any transaction can read them. */
const limits = records<Partial<Record<Tier, number>>>('quota-limits');
/** By subject. */
const accounts = records<Account>('quota-accounts');
/** By `ID/thing` and `ID/policy`. What an admin made has none. */
export const charges = largeRecords<Charge>('quota-charges');

export async function applyQuotaSettings(data: Store, settings: Settings): Promise<void> {
  const wanted = { operator: settings.operatorQuota, user: settings.userQuota };
  if (sameJson(data.all(limits).get('mib'), wanted)) return;
  await data.transact((transaction) => transaction.write(limits, 'mib', wanted));
}

/** What a removed user made counts against nobody. */
export const quotaForgetter: Forgetter = {
  store: 'data',
  forget: ({ subject, rewrite }) =>
    rewrite(accounts, (account) => (account.subject === subject ? null : undefined)),
};

/** Counts a new thing or policy against its maker's quota. Throws if there is no room. */
export function chargeNew(
  transaction: Transaction,
  kind: 'thing' | 'policy',
  id: string,
  content: Json,
  maker: Actor,
): void {
  checkHeap();
  const tier = tierOf(maker);
  if (tier === 'admin') return;
  const { subject } = maker;
  const account = {
    subject,
    blocks: 0,
    opened: transaction.now,
    ...transaction.get(accounts, subject),
    tier,
  };
  const blocks = blocksOf(content);
  book(transaction, account, blocks);
  transaction.write(charges, `${id}/${kind}`, { subject, opened: account.opened, blocks });
}

/** Counts a change against the quota of whoever made the thing or policy. Null deletes it. */
export function chargeChange(
  transaction: Transaction,
  kind: 'thing' | 'policy',
  id: string,
  content: Json,
): void {
  const key = `${id}/${kind}`;
  const charge = transaction.get(charges, key);
  if (charge === undefined) return;
  const blocks = content === null ? 0 : blocksOf(content);
  if (blocks === charge.blocks) return;
  if (blocks > charge.blocks) checkHeap();
  const account = transaction.get(accounts, charge.subject);
  if (account?.opened === charge.opened) book(transaction, account, blocks - charge.blocks);
  transaction.write(charges, key, blocks === 0 ? null : { ...charge, blocks });
}

function tierOf({ role, subjects }: Actor): Tier {
  if (role === 'admin' || role === undefined) return 'admin';
  return subjects.includes('role:operator') ? 'operator' : 'user';
}

function book(transaction: Transaction, account: Account, added: number): void {
  const { subject } = account;
  const blocks = account.blocks + added;
  const limit = transaction.get(limits, 'mib')?.[account.tier] ?? Number.POSITIVE_INFINITY;
  if (added > 0 && blocks > limit * BLOCKS_PER_MIB) {
    throw new ApiError(
      409,
      'quota:exceeded',
      `The things and policies that ${subject} made would take more than the quota of ${limit} MiB.`,
      `Delete some, with their policies, or ask an admin to raise --${account.tier}-quota.`,
    );
  }
  transaction.write(accounts, subject, { ...account, blocks });
}

function blocksOf(content: Json): number {
  return Math.ceil(weightOf(content) / BLOCK_BYTES);
}

/** What a value counts for, in bytes. */
export function weightOf(value: Json): number {
  if (typeof value === 'string') return Buffer.byteLength(value) + 3;
  let bytes = BYTES_PER_CONTAINER;
  if (Array.isArray(value)) for (const item of value) bytes += weightOf(item);
  else if (isObject(value)) for (const key in value) bytes += weightOf(key) + weightOf(value[key] ?? null);
  else bytes = 8;
  return bytes;
}
