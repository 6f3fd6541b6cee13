import { timingSafeEqual } from 'node:crypto';
import type { KnownDevice, VersionedKey } from '@twinseal/envelope';
import type { Secrets } from '../keys/wrapping.ts';
import { type DeviceRecord, keyPurpose, passwordPurpose, type StoredKey } from './record.ts';
import type { Suite } from './schemas.ts';

/** It holds its bytes as text, which takes a seventh of an array's memory. Only a handshake reads them. */
class UnwrappedKey implements VersionedKey {
  readonly version: number;
  readonly #text: string;

  constructor(version: number, bytes: Buffer) {
    this.version = version;
    this.#text = bytes.toString('latin1');
  }

  get bytes(): Uint8Array {
    return Buffer.from(this.#text, 'latin1');
  }
}

/** One state of one handle's credentials: any change gives a new object. Secrets are unwrapped on first use. */
export class Device implements KnownDevice {
  readonly record: DeviceRecord;
  readonly thingId: string;
  readonly handle: string;
  readonly suite: Suite;
  /** Also true for the handle of a bundle that was re-issued. A revoked device's keys must not be used. */
  readonly revoked: boolean;
  readonly #secrets: Secrets;
  #key: VersionedKey | undefined;
  #pendingKey: VersionedKey | undefined;

  constructor(record: DeviceRecord, handle: string, secrets: Secrets) {
    this.record = record;
    this.thingId = record.thingId;
    // Of two equal texts, the one that the record holds anyway.
    this.handle = handle === record.handle ? record.handle : handle;
    this.suite = record.suite;
    this.revoked = record.revocation !== undefined || handle !== record.handle;
    this.#secrets = secrets;
  }

  get key(): VersionedKey {
    this.#key ??= this.#unwrap(this.record.key);
    return this.#key;
  }

  get pendingKey(): VersionedKey | undefined {
    this.#pendingKey ??= this.record.pendingKey && this.#unwrap(this.record.pendingKey);
    return this.#pendingKey;
  }

  get password(): string {
    return this.#secrets.unwrap(passwordPurpose(this.handle), this.record.password).toString('base64url');
  }

  get wantsRotation(): boolean {
    return !this.revoked && this.record.rotationWishedAt !== undefined;
  }

  /** For a login on the embedded broker. An outcome other than `accepted` is the kind of event to report. */
  checkPassword(password: string): 'accepted' | 'auth-failure' | 'revoked' {
    if (this.revoked) return 'revoked';
    const [given, expected] = [Buffer.from(password), Buffer.from(this.password)];
    return given.length === expected.length && timingSafeEqual(given, expected) ? 'accepted' : 'auth-failure';
  }

  #unwrap({ version, wrapped }: StoredKey): VersionedKey {
    return new UnwrappedKey(version, this.#secrets.unwrap(keyPurpose(this.handle, version), wrapped));
  }
}
