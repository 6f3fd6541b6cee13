import type { Json } from '../../base/json/json.ts';
import type { Store } from '../../storage/contract/collection.ts';
import { type LinkStatus, linkStatuses } from '../devices/link-status.ts';
import { type DeviceRecord, deviceRecords } from '../devices/record.ts';

/** What other collections hold about one thing, and what was worked out from its whole twin. */
export interface Facts {
  readonly device: DeviceRecord | undefined;
  readonly link: LinkStatus | undefined;
  faults: readonly string[];
  faultsRevision: number;
  searchText: string;
  searchedAttributes: Json | undefined;
}

/** A scan of a large fleet spends its time waiting for memory. This leaves it one lookup per thing. */
export class FactCache {
  readonly #data: Store;
  readonly #vault: Store;
  readonly #entries = new Map<string, Facts>();

  constructor({ data, vault }: { data: Store; vault: Store }) {
    this.#data = data;
    this.#vault = vault;
    vault.watch(deviceRecords, ({ key }) => this.#entries.delete(key));
    data.watch(linkStatuses, ({ key }) => this.#entries.delete(key));
  }

  of(thingId: string): Facts {
    let entry = this.#entries.get(thingId);
    if (!entry) {
      const [device, link] = [this.#vault.get(deviceRecords, thingId), this.#data.get(linkStatuses, thingId)];
      entry = { device, link, faults: [], faultsRevision: 0, searchText: '', searchedAttributes: undefined };
      this.#entries.set(thingId, entry);
    }
    return entry;
  }
}
