import { type LockedBundle, lockBundle } from '@twinseal/device/locked-bundle';
import type { Bundle } from '@twinseal/envelope';
import { ApiError } from '../../base/errors.ts';
import type { Store, Transaction } from '../../storage/contract/collection.ts';
import { record as audit } from '../audit/audit.ts';
import { hasRole, type Principal } from '../identity/principal.ts';
import type { Secrets } from '../keys/wrapping.ts';
import { type BrokerLocator, checkBrokerUrl } from './broker-address.ts';
import type { Bundles } from './bundles.ts';
import {
  active,
  drawCredentials,
  issue,
  keyStatusOf,
  registered,
  revoke,
  wishRotation,
} from './credentials.ts';
import { Device } from './device.ts';
import { eraseLegacyKey } from './legacy-record.ts';
import type { Owners } from './owners.ts';
import { requireKeyHolder, requireKeyManager } from './permissions.ts';
import { type DeviceRecord, deviceRecords } from './record.ts';
import type { DeviceChanges, KeyStatus } from './schemas.ts';

const MAX_LOCKING = 2;

interface Parts {
  readonly vault: Store;
  readonly owners: Owners;
  readonly secrets: Secrets;
  readonly bundles: Bundles;
  readonly brokerAddress: BrokerLocator;
}

/** What users do with a registered device's key. Each act commits together with its audit entry. */
export class DeviceKeys {
  readonly #parts: Parts;
  #locking = 0;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  async download(principal: Principal, thingId: string, passphrase?: string): Promise<Bundle | LockedBundle> {
    const record = await this.#asManager(principal, thingId, (transaction, record) => {
      requireKeyHolder(principal, record);
      if (record.ownKey) {
        const remedy = 'Re-issue it to give it a bundle in place of that key.';
        throw new ApiError(
          409,
          'devices:bundle.none',
          'This device made its own key, and has no bundle.',
          remedy,
        );
      }
      const detail = {
        keyVersion: active(transaction, thingId).key.version,
        locked: passphrase !== undefined,
      };
      audit(transaction, { actor: principal.subject, action: 'bundle.download', thingId, detail });
    });
    const bundle = this.#bundleOf(record);
    return passphrase === undefined ? bundle : this.#lock(bundle, passphrase);
  }

  async reissue(principal: Principal, thingId: string): Promise<Bundle> {
    const credentials = drawCredentials(this.#parts.secrets, thingId);
    const record = await this.#asManager(principal, thingId, (transaction, record) => {
      requireKeyHolder(principal, record);
      issue(transaction, record, credentials);
      audit(transaction, { actor: principal.subject, action: 'device.reissue', thingId });
    });
    const [former] = record.formerHandles;
    if (former) await this.#parts.owners.tell(former);
    return this.#bundleOf(record);
  }

  rotate(principal: Principal, thingId: string): Promise<DeviceRecord> {
    return this.#asManager(principal, thingId, (transaction) =>
      wishRotation(transaction, principal.subject, thingId),
    );
  }

  /** Ends every key that the thing has. Resolves with undefined if that was a legacy key alone. */
  async revoke(principal: Principal, thingId: string): Promise<DeviceRecord | undefined> {
    const record = await this.#parts.vault.transact((transaction) => {
      requireKeyManager(transaction, principal, thingId);
      const wasLegacy = eraseLegacyKey(transaction, principal.subject, thingId);
      if (!wasLegacy || transaction.get(deviceRecords, thingId))
        revoke(transaction, principal.subject, thingId);
      return transaction.get(deviceRecords, thingId);
    });
    if (record) await this.#parts.owners.tell(record.handle);
    return record;
  }

  change(principal: Principal, thingId: string, changes: DeviceChanges): Promise<DeviceRecord> {
    const address =
      typeof changes.brokerUrl === 'string' ? checkBrokerUrl(changes.brokerUrl) : changes.brokerUrl;
    return this.#asManager(principal, thingId, (transaction, record) => {
      const concernsBundle = changes.keyHolders !== undefined || address !== undefined;
      if (concernsBundle && !hasRole(principal, 'admin')) requireKeyHolder(principal, record);
      transaction.write(deviceRecords, thingId, {
        ...record,
        brokerUrl: changed(record.brokerUrl, address),
        rotateEveryDays: changed(record.rotateEveryDays, changes.rotateEveryDays),
        keyHolders: changes.keyHolders ?? record.keyHolders,
      });
      audit(transaction, { actor: principal.subject, action: 'device.change', thingId, detail: changes });
    });
  }

  statusOf(record: DeviceRecord): KeyStatus {
    return keyStatusOf(record, record.brokerUrl ?? this.#parts.brokerAddress.locate().url);
  }

  /** Resolves with the record as `act` left it. */
  #asManager(
    principal: Principal,
    thingId: string,
    act: (transaction: Transaction, record: DeviceRecord) => void,
  ): Promise<DeviceRecord> {
    return this.#parts.vault.transact((transaction) => {
      requireKeyManager(transaction, principal, thingId);
      act(transaction, registered(transaction, thingId));
      return registered(transaction, thingId);
    });
  }

  /** Stretching a passphrase takes 32 MiB and a thread that logins need too. */
  async #lock(bundle: Bundle, passphrase: string): Promise<LockedBundle> {
    if (this.#locking >= MAX_LOCKING) {
      throw new ApiError(429, 'too.many.requests', 'Other bundles are being locked. Try again.').withHeader(
        'retry-after',
        '1',
      );
    }
    this.#locking++;
    return lockBundle(bundle, passphrase).finally(() => this.#locking--);
  }

  #bundleOf(record: DeviceRecord): Bundle {
    return this.#parts.bundles.of(new Device(record, record.handle, this.#parts.secrets));
  }
}

function changed<Value>(current: Value | undefined, change: Value | null | undefined): Value | undefined {
  return change === null ? undefined : (change ?? current);
}
