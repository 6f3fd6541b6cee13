import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import { clock } from '../../../base/time/clock.ts';
import { changesOf } from '../../../core/changes/kind.ts';
import { linkStatuses } from '../../../core/devices/link-status.ts';
import { deviceRecords } from '../../../core/devices/record.ts';
import { policies } from '../../../core/policies/record.ts';
import { things } from '../../../core/twins/record.ts';
import { typeRecords, typings } from '../../../core/types/record.ts';
import type { Channel } from '../../../storage/contract/cluster.ts';
import type { Collection } from '../../../storage/contract/collection.ts';
import { ownerOfKey, partitionOfKey } from '../../../storage/contract/partitions.ts';
import type { Attachment } from '../mappers/mapper.ts';
import { ONLINE } from './discovery.ts';
import { covers } from './exposed.ts';
import { Mirror, retained } from './mirror.ts';
import { byConnection, retainedTopics } from './record.ts';
import type { Setup } from './setup.ts';

const TICK_MS = 1000;
const THINGS_PER_BATCH = 100;
/** A walk through all things waits this many times as long as the last one took. */
const WALK_SPACING = 10;
/** After a handover, the former owner's goodbye may come after this server's greeting. */
const GREETING_MS = 60_000;

/** A connection's id: its Home Assistant has started. One server hears that, and all must know. */
export const BIRTHS: Channel<string> = { name: 'home-assistant-births-v1' };

/** Decides when which things of this server's partitions are mirrored to Home Assistant. */
export class Bridge {
  readonly #attachment: Attachment;
  readonly #setup: Setup;
  readonly #mirror: Mirror;
  readonly #changed = new Set<string>();
  /** What the next walk through all things is to do. */
  #walk: { resends: boolean; retells: boolean } | undefined;
  #walkAt = 0;
  #greetAt = 0;
  #partitions: ReadonlySet<number> | undefined;
  #isLeaving = false;
  #wake = (): void => {};

  constructor(attachment: Attachment, setup: Setup) {
    this.#attachment = attachment;
    this.#setup = setup;
    this.#mirror = new Mirror(attachment.services.data, setup, attachment.send);
  }

  async run(): Promise<void> {
    const { signal, services } = this.#attachment;
    const stops = this.#listen();
    const timer = setInterval(() => this.#tick(), TICK_MS);
    signal.addEventListener('abort', () => this.#wake());
    this.#tick();
    while (!signal.aborted && !this.#isLeaving) {
      try {
        if (!(await this.#work())) await new Promise<void>((resolve) => (this.#wake = resolve));
      } catch (error) {
        if (!signal.aborted) services.lifecycle.onError(error);
        this.#ask({ resends: true, retells: false });
        await sleep(TICK_MS, undefined, { signal }).catch(() => undefined);
      }
    }
    clearInterval(timer);
    for (const stop of stops) stop();
  }

  /** A goodbye to the broker keeps it from publishing the last will, so that is done here. */
  async leave(isDeleted: boolean): Promise<void> {
    this.#isLeaving = true;
    if (isDeleted) await this.#mirror.clear();
    await this.#sayOfServer(isDeleted ? '' : this.#setup.will.message);
  }

  #listen(): (() => void)[] {
    const { services, onConnect } = this.#attachment;
    const { changes, cluster } = services;
    const ofOneThing: Collection<unknown, unknown>[] = [things, linkStatuses, typings, deviceRecords];
    const ofMany: Collection<unknown, unknown>[] = [policies, typeRecords];
    // The broker may have lost what it retained.
    onConnect(() => {
      this.#walkAt = 0;
      this.#ask({ resends: true, retells: false });
    });
    return [
      ...ofOneThing.map((each) => changes.follow(changesOf(each), 'owned', ({ key }) => this.#note(key))),
      ...ofMany.map((each) =>
        changes.follow(changesOf(each), 'all', () => this.#ask({ resends: false, retells: false })),
      ),
      cluster.subscribe(BIRTHS, (id) => {
        if (id === this.#setup.connectionId) this.#ask({ resends: true, retells: true });
      }),
    ];
  }

  #note(thingId: string): void {
    if (covers(this.#setup, thingId)) this.#changed.add(thingId);
    this.#wake();
  }

  #ask({ resends, retells }: { resends: boolean; retells: boolean }): void {
    this.#walk = {
      resends: resends || (this.#walk?.resends ?? false),
      retells: retells || (this.#walk?.retells ?? false),
    };
    this.#wake();
  }

  #tick(): void {
    const { partitions } = this.#attachment.services.cluster;
    if (partitions !== this.#partitions) this.#ask({ resends: true, retells: false });
    this.#partitions = partitions;
    for (const thingId of this.#mirror.silent(clock.now())) this.#changed.add(thingId);
    this.#wake();
  }

  /** False if there was nothing to do. */
  async #work(): Promise<boolean> {
    const now = performance.now();
    if (this.#walk && now >= this.#walkAt) {
      await this.#walkThrough(this.#walk);
    } else if (now >= this.#greetAt) {
      this.#greetAt = now + GREETING_MS;
      await this.#sayOfServer(ONLINE);
    } else if (this.#changed.size > 0) {
      await this.#updateChanged();
    } else return false;
    return true;
  }

  async #updateChanged(): Promise<void> {
    const thingIds: string[] = [];
    for (const thingId of this.#changed) {
      this.#changed.delete(thingId);
      if (thingIds.push(thingId) === THINGS_PER_BATCH) break;
    }
    await this.#update(thingIds, false);
  }

  /** Through the things that there are, and those about which the broker may still have something. */
  async #walkThrough({ resends, retells }: { resends: boolean; retells: boolean }): Promise<void> {
    const { data, cluster } = this.#attachment.services;
    const began = performance.eventLoopUtilization();
    const query = { partitions: cluster.partitions, pageSize: THINGS_PER_BATCH };
    this.#walk = undefined;
    if (resends) {
      this.#mirror.forgetSent();
      this.#greetAt = 0;
    }
    const left = data.scan(retainedTopics, {
      ...query,
      index: byConnection,
      equals: this.#setup.connectionId,
    });
    for (const pages of [left, data.scan(things, query)]) {
      for await (const page of pages) {
        if (
          !(await this.#update(
            page.map(({ key }) => ownerOfKey(key)),
            retells,
          ))
        )
          return;
      }
    }
    const { active } = performance.eventLoopUtilization(began);
    this.#walkAt = performance.now() + WALK_SPACING * active;
  }

  async #update(thingIds: readonly string[], retells: boolean): Promise<boolean> {
    if (this.#isLeaving) return false;
    const { partitions } = this.#attachment.services.cluster;
    const owned = thingIds.filter((thingId) => partitions.has(partitionOfKey(thingId)));
    const isDone = await this.#mirror.update(owned, retells);
    if (!isDone) this.#ask({ resends: true, retells });
    // Sending nothing waits for nothing, and other work must go on.
    await setImmediate();
    return isDone;
  }

  async #sayOfServer(payload: string): Promise<void> {
    const { isOwner, send } = this.#attachment;
    if (isOwner) await send([retained('', this.#setup.will.topic, payload)]);
  }
}
