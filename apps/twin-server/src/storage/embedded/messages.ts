import type { SqlValue, Statement } from '../contract/database.ts';

export type Operation = { readonly path: string } & (
  | { readonly kind: 'open'; readonly erases: boolean }
  | { readonly kind: 'lock' }
  | { readonly kind: 'note-progress'; readonly file: string }
  | { readonly kind: 'query'; readonly sql: string; readonly params: readonly SqlValue[] }
  | { readonly kind: 'write'; readonly statements: readonly Statement[] }
  | { readonly kind: 'close' }
);

/** The worker answers operations in the order they were sent. */
export type Answer = { readonly result: unknown } | { readonly code: string; readonly message: string };
