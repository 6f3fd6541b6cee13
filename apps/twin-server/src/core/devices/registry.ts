import type { VersionedKey } from '@twinseal/envelope';
import type { Store } from '../../storage/contract/collection.ts';
import { record as audit } from '../audit/audit.ts';
import type { ChangeFeed } from '../changes/feed.ts';
import { changesOf } from '../changes/kind.ts';
import type { Secrets } from '../keys/wrapping.ts';
import { deviceSubject } from '../policies/enforcer.ts';
import { Device } from './device.ts';
import { type DeviceRecord, deviceRecords, isActive, keyPurpose } from './record.ts';

/** The devices as the link needs them: by handle, with their keys. */
export class Registry {
  readonly #vault: Store;
  readonly #changes: ChangeFeed;
  readonly #secrets: Secrets;
  readonly #byHandle = new Map<string, Device>();

  constructor(vault: Store, changes: ChangeFeed, secrets: Secrets) {
    this.#changes = changes;
    this.#vault = vault;
    this.#secrets = secrets;
    for (const record of vault.all(deviceRecords).values()) this.#index(record);
    changes.follow(changesOf(deviceRecords), 'all', ({ before, after }) => {
      for (const handle of before ? handlesOf(before) : []) this.#byHandle.delete(handle);
      if (after) this.#index(after);
    });
  }

  /** Finds revoked devices too. */
  byHandle(handle: string): Device | undefined {
    return this.#byHandle.get(handle);
  }

  byThingId(thingId: string): Device | undefined {
    const record = this.#vault.get(deviceRecords, thingId);
    return record && this.#byHandle.get(record.handle);
  }

  /**
   * Calls `listener` for each handle whose record changed, on every server. `device` is undefined
   * when the handle is forgotten. A re-issue gives the old handle as revoked, then the new one.
   */
  onChange(listener: (handle: string, device: Device | undefined) => void): () => void {
    return this.#changes.follow(changesOf(deviceRecords), 'all', ({ before, after }) => {
      if (before && before.handle !== after?.handle) listener(before.handle, this.byHandle(before.handle));
      if (after) listener(after.handle, this.byHandle(after.handle));
    });
  }

  /**
   * Resolves true once `next` is the pending key on disk. False unless the current key has version
   * `basis` and `next` has a new one: `promote` goes by version, so a late write from a server that
   * has lost the device must not put another key under the one that the device holds.
   */
  storePendingKey(device: Device, next: VersionedKey, basis: number): Promise<boolean> {
    const wrapped = this.#secrets.wrap(keyPurpose(device.handle, next.version), next.bytes);
    return this.#vault.transact((transaction) => {
      const record = transaction.get(deviceRecords, device.thingId);
      if (!isActive(record) || record.handle !== device.handle) return false;
      if (record.key.version !== basis || next.version <= (record.pendingKey?.version ?? basis)) return false;
      const pendingKey = { version: next.version, wrapped, since: transaction.now };
      transaction.write(deviceRecords, record.thingId, { ...record, pendingKey });
      return true;
    });
  }

  /** Erases the old key for the pending one. Resolves true once `version` is the device's only key on disk. */
  promote(device: Device, version: number): Promise<boolean> {
    return this.#vault.transact((transaction) => {
      const record = transaction.get(deviceRecords, device.thingId);
      if (!isActive(record) || record.handle !== device.handle) return false;
      if (record.pendingKey?.version !== version) return record.key.version === version;
      transaction.write(deviceRecords, record.thingId, {
        ...record,
        key: { ...record.pendingKey, since: transaction.now },
        pendingKey: undefined,
        rotationWishedAt: undefined,
      });
      const { thingId } = record;
      audit(transaction, {
        actor: deviceSubject(thingId),
        action: 'device.rotated',
        thingId,
        detail: { version },
      });
      return true;
    });
  }

  #index(record: DeviceRecord): void {
    for (const handle of handlesOf(record)) {
      this.#byHandle.set(handle, new Device(record, handle, this.#secrets));
    }
  }
}

function handlesOf(record: DeviceRecord): string[] {
  return [record.handle, ...record.formerHandles];
}
