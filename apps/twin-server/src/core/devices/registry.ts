import type { VersionedKey } from '@twinseal/envelope';
import type { Store } from '../../storage/contract/collection.ts';
import { record as audit } from '../audit/audit.ts';
import type { Secrets } from '../keys/wrapping.ts';
import { deviceSubject } from '../policies/enforcer.ts';
import { Device } from './device.ts';
import { deviceRecords, isActive, keyPurpose } from './record.ts';

/** Devices with their keys, and the steps of a rotation that the link takes. */
export class Registry {
  readonly #vault: Store;
  readonly #secrets: Secrets;

  constructor(vault: Store, secrets: Secrets) {
    this.#vault = vault;
    this.#secrets = secrets;
  }

  /** Finds a revoked device too. */
  async find(thingId: string): Promise<Device | undefined> {
    const record = await this.#vault.read((reader) => reader.get(deviceRecords, thingId));
    return record && new Device(record, record.handle, this.#secrets);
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
}
