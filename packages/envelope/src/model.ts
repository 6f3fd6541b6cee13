import type { SuiteName } from './bundle.ts';
import type { Json } from './values.ts';

/** Both ends take time and randomness from here and nowhere else. */
export interface Environment {
  /** Milliseconds on a clock that never goes back. It may start anywhere. */
  monotonic(): number;
  /** Bytes from a cryptographic source. */
  random(length: number): Uint8Array;
}

export interface VersionedKey {
  readonly version: number;
  readonly bytes: Uint8Array;
}

/** What a device says of itself when it opens a session. */
export interface Profile {
  /** The longest that it expects to stay silent, in ms. */
  readonly heartbeat: number;
  readonly sleeps: boolean;
  readonly rotates: boolean;
  readonly joinsGroups: boolean;
  /** The bits of `abilities` that announce extensions, in their places. Absent when there are none. */
  readonly extensions?: number;
  /** The largest downlink plaintext that it takes, in bytes. */
  readonly inbox: number;
  /** The worst error of its clock, in parts per million. */
  readonly drift: number;
  readonly itemCount: number;
  /** Hex. Changes when the declarations do. */
  readonly digest: string;
}

export type ValueType = 'number' | 'boolean' | 'string';

export type PropertyDeclaration = {
  feature: string;
  property: string;
  type?: ValueType;
  label?: string;
  unit?: string;
  min?: number;
  max?: number;
  writable?: boolean;
};

export type CommandDeclaration = {
  command: string;
  label?: string;
  parameters?: Record<string, ValueType>;
  /** The `feature/property` that reports the command's effect. */
  shows?: string;
};

export type Declaration = PropertyDeclaration | CommandDeclaration;

export interface Command {
  readonly subject: string;
  readonly feature: string | null;
  readonly payload: Json;
}

export interface Reply {
  /** As in HTTP. */
  readonly status: number;
  readonly payload: Json;
}

export interface Membership {
  /** 8 bytes in hex. */
  readonly groupId: string;
  /** At most 32 bytes. */
  readonly name: string;
  readonly epoch: number;
  /** 16 bytes. */
  readonly seed: Uint8Array;
  /** Unix time in ms. */
  readonly expires: number;
  readonly suite: SuiteName;
}
