import type { VersionedKey } from '../model.ts';
import type { DeviceHost, DeviceIdentity } from './host.ts';

/** The device key and, until a rotation is over, the one before it. Memory never runs ahead of storage. */
export class Keyring {
  #keys: DeviceIdentity['keys'];
  readonly #host: DeviceHost;

  constructor(keys: DeviceIdentity['keys'], host: DeviceHost) {
    this.#keys = keys;
    this.#host = host;
  }

  get all(): readonly VersionedKey[] {
    return this.#keys;
  }

  get newest(): VersionedKey {
    return this.#keys[0];
  }

  /** Every fourth hello tries the older key, in case the server's keys were restored from a backup. */
  forHello(attempt: number): VersionedKey {
    return (attempt % 4 === 3 && this.#keys[1]) || this.#keys[0];
  }

  add(key: VersionedKey, proven: VersionedKey): boolean {
    return this.#store([key, proven]);
  }

  /** The server has spoken under `key`, so it has erased any older one. */
  prove(key: VersionedKey): void {
    if (key === this.newest && this.#keys.length > 1) this.#store([key]);
  }

  #store(keys: DeviceIdentity['keys']): boolean {
    if (!this.#host.storeKeys?.(keys)) return false;
    this.#keys = keys;
    return true;
  }
}
