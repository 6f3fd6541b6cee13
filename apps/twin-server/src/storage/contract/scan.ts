import type { Collection, Index } from './collection.ts';
import type { Store } from './store.ts';

export const DEFAULT_PAGE_SIZE = 500;
const MAX_TERM_LENGTH = 256;

export interface Found<Value> {
  readonly key: string;
  readonly value: Value;
  /** In a scan of an index, where a record comes once for each of its terms that matches. */
  readonly term?: string;
}

/**
 * The bounds apply to keys, or with `index` to its terms. Entries come by key, or by term and then by
 * key. Text of ASCII is in ASCII order; all other text is in an order that stays the same.
 */
export interface ScanQuery<Value> {
  readonly index?: Index<Value>;
  readonly equals?: string;
  /** Any of these, in place of the other bounds. */
  readonly among?: readonly string[];
  readonly prefix?: string;
  /** Both inclusive. */
  readonly from?: string;
  readonly to?: string;
  /** Only the records of these partitions, such as `cluster.partitions`. */
  readonly partitions?: ReadonlySet<number>;
  /** Goes on behind this entry of an earlier scan. */
  readonly after?: Pick<Found<unknown>, 'key' | 'term'>;
  readonly pageSize?: number;
  /** Lets a scan with no bounds come in any order, which is quicker in memory. One that is made anew may come twice. */
  readonly anyOrder?: boolean;
}

/** A term as an index holds it: no longer than 256 characters, and text that any database takes. */
export function storedTerm(term: string): string {
  return Buffer.from(term.slice(0, MAX_TERM_LENGTH).replaceAll('\0', '\x01')).toString();
}

export function termsOf<Value>(index: Index<Value>, key: string, value: Value | undefined): Set<string> {
  return new Set(value === undefined ? [] : index.terms(value, key).map(storedTerm));
}

/** A term that sorts as the time does, for an index of what is due. */
export function timeTerm(time: number): string {
  return String(Math.min(Math.max(Math.round(time), 0), Number.MAX_SAFE_INTEGER)).padStart(16, '0');
}

/** A whole scan as one list, for a query that is known to match few records. */
export async function collect<Value, Change>(
  store: Pick<Store, 'scan'>,
  collection: Collection<Value, Change>,
  query: ScanQuery<Value>,
): Promise<Found<Value>[]> {
  const found: Found<Value>[] = [];
  for await (const page of store.scan(collection, query)) found.push(...page);
  return found;
}

/** Up to `pageSize` entries, for work that is done a portion at a time. */
export async function firstPage<Value, Change>(
  store: Pick<Store, 'scan'>,
  collection: Collection<Value, Change>,
  query: ScanQuery<Value>,
): Promise<Found<Value>[]> {
  for await (const page of store.scan(collection, query)) return page;
  return [];
}
