import type { Suite } from '../../core/devices/schemas.ts';
import type { Wrapped } from '../../core/keys/wrapping.ts';
import { records } from '../../storage/contract/collection.ts';

/** A board that has agreed on a key, and waits to be claimed. */
export interface LabelRecord {
  readonly handle: string;
  /** The SHA-256 of the label's code. */
  readonly codeDigest: string;
  readonly suite: Suite;
  readonly publicKey: string;
  readonly serverPublic: string;
  readonly key: Wrapped;
  readonly password: Wrapped;
  readonly brokerUrl?: string | undefined;
  readonly labelledAt: number;
}

/** By handle. A claim removes the record. */
export const labelRecords = records<LabelRecord>('labels', { inVault: true });
