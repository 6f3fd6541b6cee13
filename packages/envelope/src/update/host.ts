import type { AttemptState } from './messages.ts';
import type { Manifest } from './statements.ts';

export type AttemptOutcome = Exclude<AttemptState, 'idle' | 'loading' | 'on-trial'>;

/** What a device keeps about updates across restarts. It is JSON. */
export interface UpdateRecord {
  /** The key that the device was given, and the one that signed steps have led to. Both in hex. */
  readonly givenKey: string;
  readonly key: string;
  /** Of the image that was installed last. */
  readonly version: string;
  readonly securityVersion: number;
  readonly attempt: number;
  readonly state: AttemptState;
  /** The image that is partly loaded, and how much of it is stored. */
  readonly manifest?: Manifest | undefined;
  readonly offset: number;
}

/** Where a device puts an update. A function that cannot do its job throws. */
export interface UpdateHost {
  readonly board: string;
  readonly releaseKey: Uint8Array;
  /** The version to report. By default, that of the image installed last. */
  readonly version?: string | undefined;
  load(): UpdateRecord | undefined;
  /** Returns once the record, and all that was written before, would survive a power cut. */
  save(record: UpdateRecord): void;
  write(offset: number, bytes: Uint8Array): void;
  /** The SHA-256, in hex, of the first `size` bytes as they read back. */
  hash(size: number): string;
  /** Hands the verified image over. */
  install(manifest: Manifest): void;
  /** An attempt has ended, well or not. `error` is what one of the functions above threw. */
  ended?(state: AttemptOutcome, error?: unknown): void;
}
