import type { Collection } from '../contract/collection.ts';

/** A small collection that names no store is in whichever is asked, as the audit log is in both. */
export function livesIn<Value, Change>(collection: Collection<Value, Change>, isVault: boolean): boolean {
  return isVault ? collection.inVault === true : collection.large === true && !collection.inVault;
}

export function wrongStore({ name }: { readonly name: string }): Error {
  return new Error(`The collection "${name}" is in the other store, and no transaction writes to both.`);
}

/** Throws unless the store treats the collection as its declaration says. */
export function checkListed<Value, Change>(
  known: Collection<unknown, unknown>,
  used: Collection<Value, Change>,
): void {
  if (known.apply === used.apply && known.keepsTrail === used.keepsTrail && known.large === used.large)
    return;
  throw new Error(
    `The collection "${used.name}" is large or has its own \`apply\`, so it must be listed when the store opens.`,
  );
}
