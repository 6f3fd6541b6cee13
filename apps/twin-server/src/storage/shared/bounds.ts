import type { Collection } from '../contract/collection.ts';
import { type ScanQuery, storedTerm } from '../contract/scan.ts';

export interface Bounds {
  readonly lowest: string;
  readonly highest: string | undefined;
  readonly prefix: string;
}

export function later(one: string, other: string): string {
  if (one > other) return one;
  return other;
}

/** The range of keys or terms that a scan asks for. */
export function boundsOf<Value, Change>(
  collection: Collection<Value, Change>,
  { index, equals, prefix = '', from = equals ?? '', to = equals }: ScanQuery<Value>,
): Bounds {
  if (index && !collection.indexes?.includes(index))
    throw new Error(`The index "${index.name}" must be among the \`indexes\` of "${collection.name}".`);
  const stored = index ? storedTerm : (key: string): string => key;
  return {
    lowest: stored(later(from, prefix)),
    highest: to === undefined ? undefined : stored(to),
    prefix: stored(prefix),
  };
}
