import type { Wrapped } from '../../core/keys/wrapping.ts';
import { records } from '../../storage/contract/collection.ts';

export interface StoredConnection {
  readonly isDeleted?: undefined;
  readonly revision: number;
  readonly created: number;
  readonly modified: number;
  /** Apart from the definition, since opening and closing make no new revision. */
  readonly status: 'open' | 'closed' | 'unknown';
  /** The JSON of the whole connection, wrapped, since a secret may be in many of its parts. */
  readonly definition: Wrapped;
  /** For each target, the name of its cursor on the change feed. Empty if it reads nothing from there. */
  readonly cursors: readonly string[];
  /** The headers of a write that its targets refer to. */
  readonly keptHeaders: readonly string[];
}

/** A deleted connection leaves its revision behind, so that no entity tag is used twice. */
export type ConnectionRecord = StoredConnection | { readonly isDeleted: true; readonly revision: number };

/** By id. */
export const connectionRecords = records<ConnectionRecord>('connections', { inVault: true });

/** By cursor: when its target last gave up on a change, or found that the feed had dropped some. */
export const losses = records<number>('connection-losses');

export const CURSOR_PREFIX = 'connection/';
