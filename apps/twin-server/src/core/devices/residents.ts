import { partitionOf } from '@twinseal/envelope';
import type { JsonObject } from '../../base/json/json.ts';
import { sameJson } from '../../base/json/merge.ts';
import { shared } from '../../base/pool.ts';
import type { Reader } from '../../storage/contract/collection.ts';
import { collect } from '../../storage/contract/scan.ts';
import type { Foundation } from '../../storage/foundation.ts';
import type { ChangeFeed } from '../changes/feed.ts';
import { changesOf } from '../changes/kind.ts';
import type { Secrets } from '../keys/wrapping.ts';
import { thingEdits } from '../twins/changes.ts';
import { findThing } from '../twins/record.ts';
import { desiredOf } from './desired.ts';
import { Device } from './device.ts';
import { linkStatuses } from './link-status.ts';
import { byHandle, type DeviceRecord, deviceRecords } from './record.ts';

const HANDLES_PER_LOAD = 500;
const FORGET_REVOKED_MS = 60_000;

/** What the link must know of a device without waiting. */
export interface Resident {
  device: Device;
  desired: JsonObject;
  /** Of its declarations. */
  digest: string | undefined;
}

type Parts = Pick<Foundation, 'vault' | 'cluster' | 'lifecycle'> & {
  readonly changes: ChangeFeed;
  readonly secrets: Secrets;
};

/** The devices that have spoken to this server. Each is loaded once, and then kept up to date. */
export class Residents {
  readonly #parts: Parts;
  readonly #byHandle = new Map<string, Resident>();
  /** Only those whose key works. */
  readonly #byThing = new Map<string, Resident>();
  readonly #revoked = new Set<string>();
  readonly #keyListeners: ((handle: string) => void)[] = [];
  readonly #desiredListeners: ((handle: string) => void)[] = [];
  /** The load that has not begun, and so can take more handles. */
  #nextLoad: { readonly handles: Set<string>; readonly done: Promise<void> } | undefined;
  #lastLoad: Promise<unknown> = Promise.resolve();
  /** The things that changed while a load was reading. */
  #changedMeanwhile: Set<string> | undefined;

  constructor(parts: Parts) {
    const { changes, cluster, lifecycle } = parts;
    this.#parts = parts;
    changes.follow(changesOf(deviceRecords), 'all', ({ key, before, after }) => {
      this.#changedMeanwhile?.add(key);
      const handles = new Set([before?.handle, after?.handle].filter((handle) => handle !== undefined));
      for (const handle of handles) this.#update(handle, after);
      for (const handle of handles) for (const listener of this.#keyListeners) listener(handle);
    });
    changes.follow(changesOf(linkStatuses), 'all', ({ key, after }) => {
      const resident = this.#changed(key);
      if (resident) resident.digest = after?.digest;
    });
    changes.follow(thingEdits, 'all', ({ key, after }) => {
      const resident = this.#changed(key);
      if (!resident || sameJson(resident.desired, desiredOf(after?.thing))) return;
      resident.desired = desiredOf(after?.thing);
      for (const listener of this.#desiredListeners) listener(resident.device.handle);
    });
    cluster.onHandover((_gained, lost) => {
      if (lost.length === 0) return;
      for (const handle of this.#byHandle.keys())
        if (!cluster.partitions.has(partitionOf(handle))) this.#drop(handle);
    });
    lifecycle.every(FORGET_REVOKED_MS, () => {
      for (const handle of this.#revoked) this.#drop(handle);
    });
  }

  /** Finds revoked devices too. Undefined until `load` has found it. */
  byHandle(handle: string): Resident | undefined {
    return this.#byHandle.get(handle);
  }

  byThingId(thingId: string): Resident | undefined {
    return this.#byThing.get(thingId);
  }

  /** Resolves once `byHandle` has the device, if there is one. Handles that come together share a query. */
  load(handle: string): Promise<void> {
    if (!this.#nextLoad || this.#nextLoad.handles.size >= HANDLES_PER_LOAD) {
      const handles = new Set<string>();
      const done = this.#lastLoad.then(() => this.#load(handles));
      this.#nextLoad = { handles, done };
      this.#lastLoad = done.catch(() => undefined);
    }
    this.#nextLoad.handles.add(handle);
    return this.#nextLoad.done;
  }

  /** Calls `listener`, on every server, for each handle whose record changed. A re-issue changes two. */
  onKeyChange(listener: (handle: string) => void): void {
    this.#keyListeners.push(listener);
  }

  onDesiredChange(listener: (handle: string) => void): void {
    this.#desiredListeners.push(listener);
  }

  async #load(handles: Set<string>): Promise<void> {
    const { vault } = this.#parts;
    if (this.#nextLoad?.handles === handles) this.#nextLoad = undefined;
    const among = [...handles].filter((handle) => !this.#byHandle.has(handle));
    let found = await collect(vault, deviceRecords, { index: byHandle, among });
    // The scan may have found a device that is newer than what this server has heard.
    if (found.length > 0) await vault.catchUp?.();
    while (found.length > 0) {
      const changed = new Set<string>();
      this.#changedMeanwhile = changed;
      try {
        const residents = await vault.read((reader) =>
          found.map(({ key, term = '' }) => this.#residentOf(reader, key, term)),
        );
        for (const resident of residents)
          if (resident && !changed.has(resident.device.thingId)) this.#keep(resident);
      } finally {
        this.#changedMeanwhile = undefined;
      }
      found = found.filter(({ key }) => changed.has(key));
    }
  }

  #residentOf(reader: Reader, thingId: string, handle: string): Resident | undefined {
    const record = reader.get(deviceRecords, thingId);
    const desired = shared(desiredOf(findThing(reader, thingId)?.thing));
    const digest = reader.get(linkStatuses, thingId)?.digest;
    return record && { device: new Device(record, handle, this.#parts.secrets), desired, digest };
  }

  #changed(thingId: string): Resident | undefined {
    this.#changedMeanwhile?.add(thingId);
    return this.#byThing.get(thingId);
  }

  #update(handle: string, record: DeviceRecord | undefined): void {
    const resident = this.#byHandle.get(handle);
    this.#drop(handle);
    if (resident && record)
      this.#keep({ ...resident, device: new Device(record, handle, this.#parts.secrets) });
  }

  #keep(resident: Resident): void {
    const { handle, thingId, revoked } = resident.device;
    this.#byHandle.set(handle, resident);
    if (revoked) this.#revoked.add(handle);
    else this.#byThing.set(thingId, resident);
  }

  #drop(handle: string): void {
    const resident = this.#byHandle.get(handle);
    if (!resident) return;
    this.#byHandle.delete(handle);
    this.#revoked.delete(handle);
    if (this.#byThing.get(resident.device.thingId) === resident)
      this.#byThing.delete(resident.device.thingId);
  }
}
