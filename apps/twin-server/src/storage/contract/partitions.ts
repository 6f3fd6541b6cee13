export const PARTITION_COUNT = 256;

/** A key up to its first slash. Records whose keys start with one thing id share a partition. */
export function ownerOfKey(key: string): string {
  const slash = key.indexOf('/');
  return slash < 0 ? key : key.slice(0, slash);
}

/** The partition of a record or a thing. A stored format: FNV-1a over the owner's UTF-16 units, folded. */
export function partitionOfKey(key: string): number {
  let hash = 0x811c9dc5 | 0;
  for (let index = 0; index < key.length && key[index] !== '/'; index++)
    hash = Math.imul(hash ^ key.charCodeAt(index), 0x01000193);
  return (hash ^ (hash >>> 8) ^ (hash >>> 16) ^ (hash >>> 24)) & 0xff;
}
