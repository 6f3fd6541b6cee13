import { records } from '../../storage/contract/collection.ts';
import type { Foundation } from '../../storage/foundation.ts';

const SAVE_MS = 500;

/** `twinseal restore` leaves one in the data that it puts in place. The value is the time. */
export const restoreMarks = records<number>('restores');
/** How far the data had come when it last mattered. Data that lags behind this is an old copy. */
const milestones = records<number>('milestones', { inVault: true });

type Parts = Pick<Foundation, 'cluster' | 'data' | 'vault' | 'lifecycle' | 'log'>;

/** Tells a start on restored data from an ordinary one, also when the files were copied back by hand. */
export class Restores {
  readonly #parts: Parts;
  readonly #repairs: (() => Promise<void>)[] = [];
  #isMilestoneDue = false;

  constructor(parts: Parts) {
    this.#parts = parts;
    parts.lifecycle.add({ start: () => this.#repairIfRestored(), stop: () => this.#saveDueMilestone() });
    parts.lifecycle.every(SAVE_MS, () => this.#saveDueMilestone());
  }

  /** Runs `repair` before a server serves restored data, and again if that start is cut short. */
  onRestore(repair: () => Promise<void>): void {
    this.#repairs.push(repair);
  }

  /** Call after a commit with an effect outside the data, which an older copy of the data would not show. */
  noteMilestone(): void {
    this.#isMilestoneDue = true;
  }

  /** The same, to await before an effect that must not come twice. */
  storeMilestone(): Promise<void> {
    const { cluster, data, vault } = this.#parts;
    const { highest } = data.log;
    // Servers own different partitions, so none waits for another's record.
    const [partition = 0] = cluster.partitions;
    const key = `partition-${partition}`;
    return vault.transact((transaction) => {
      if (highest > (transaction.get(milestones, key) ?? 0)) transaction.write(milestones, key, highest);
    });
  }

  async #saveDueMilestone(): Promise<void> {
    if (!this.#isMilestoneDue) return;
    this.#isMilestoneDue = false;
    await this.storeMilestone().catch(() => this.noteMilestone());
  }

  async #repairIfRestored(): Promise<void> {
    const { data, vault, log } = this.#parts;
    const milestone = Math.max(0, ...vault.all(milestones).values());
    await data.catchUp?.();
    if (milestone > data.log.highest) {
      await data.transact((transaction) =>
        transaction.write(restoreMarks, `before-${milestone}`, transaction.now),
      );
    }
    const marks = [...data.all(restoreMarks).keys()];
    if (marks.length === 0) return;
    log.warn('The data is a restored copy, so its queued commands are not sent');
    for (const repair of this.#repairs) await repair();
    await vault.transact((transaction) => {
      for (const key of vault.all(milestones).keys()) transaction.write(milestones, key, null);
    });
    await data.transact((transaction) => {
      for (const mark of marks) transaction.write(restoreMarks, mark, null);
    });
  }
}
