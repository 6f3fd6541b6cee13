import { type DeviceRecord, deviceRecords } from '../devices/record.ts';
import type { Json } from '../json/json.ts';
import { type LinkStatus, linkStatuses } from '../link/status.ts';
import type { Store } from '../store/collection.ts';

/** What other collections hold about one thing, and what was worked out from its whole twin. */
export interface Entry {
  readonly device: DeviceRecord | undefined;
  readonly link: LinkStatus | undefined;
  faults: readonly string[];
  faultsRevision: number;
  searchText: string;
  searchedAttributes: Json | undefined;
}

/** A scan of a large fleet spends its time waiting for memory. This leaves it one lookup per thing. */
export class Roster {
  readonly #data: Store;
  readonly #vault: Store;
  readonly #entries = new Map<string, Entry>();

  constructor({ data, vault }: { data: Store; vault: Store }) {
    this.#data = data;
    this.#vault = vault;
    vault.watch(deviceRecords, ({ key }) => this.#entries.delete(key));
    data.watch(linkStatuses, ({ key }) => this.#entries.delete(key));
  }

  of(thingId: string): Entry {
    let entry = this.#entries.get(thingId);
    if (!entry) {
      const [device, link] = [this.#vault.get(deviceRecords, thingId), this.#data.get(linkStatuses, thingId)];
      entry = { device, link, faults: [], faultsRevision: 0, searchText: '', searchedAttributes: undefined };
      this.#entries.set(thingId, entry);
    }
    return entry;
  }
}
