import { randomUUID } from 'node:crypto';
import { ApiError } from '../../base/errors.ts';
import { record as audit } from '../../core/audit/audit.ts';
import { wishRotation } from '../../core/devices/credentials.ts';
import { deviceRecords, isActive } from '../../core/devices/record.ts';
import type { Fleet } from '../../core/fleet/fleet.ts';
import type { VisibleThing } from '../../core/fleet/visible-thing.ts';
import { hasRole, type Principal } from '../../core/identity/principal.ts';
import { checkQuota } from '../../core/identity/quota.ts';
import type { Users } from '../../core/identity/users.ts';
import type { Guard } from '../../core/twins/guard.ts';
import type { Reader, Store, Transaction } from '../../storage/contract/collection.ts';
import {
  afterStage,
  holdingUp,
  isOver,
  type RolloutRecord,
  rolloutRecords,
  rolloutStages,
  type Target,
  viewRollout,
} from './rollout-record.ts';
import type { NewRollout, Rollout } from './schemas.ts';

const ROLLOUTS_KEPT = 20;
const QUOTA = {
  limit: ROLLOUTS_KEPT,
  code: 'fleet:rollouts.full',
  noun: 'unfinished rollouts',
  remedy: 'Cancel one first.',
};

interface Parts {
  readonly data: Store;
  readonly vault: Store;
  readonly guard: Guard;
  readonly users: Users;
  readonly fleet: Fleet;
}

/** Rotates a fleet's keys a stage at a time, and halts when a stage does not come through. */
export class Rollouts {
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  list(principal: Principal): Rollout[] {
    return this.#newestFirst()
      .filter((rollout) => isShownTo(principal, rollout))
      .map((rollout) => this.#view(rollout));
  }

  get(principal: Principal, id: string): Rollout {
    return this.#view(find(this.#parts.data, principal, id));
  }

  async start(
    principal: Principal,
    { select, stageSize = 100, stageSeconds = 300 }: NewRollout,
  ): Promise<Rollout> {
    const targets: Target[] = [];
    await this.#parts.fleet.scan(principal, select, (visible) => {
      const { device } = visible;
      if (isActive(device) && this.#mayRotate(principal, visible))
        targets.push([device.thingId, device.handle, device.key.version]);
    });
    if (targets.length === 0)
      throw new ApiError(
        400,
        'fleet:rollout.empty',
        'The selection holds no device whose key you may rotate.',
      );
    const [id, total, stages] = [randomUUID(), targets.length, Math.ceil(targets.length / stageSize)];
    const rollout: RolloutRecord = {
      id,
      by: principal.name,
      startedAt: Date.now(),
      state: 'running',
      stage: 1,
      stages,
      total,
      stageSeconds,
    };
    await this.#parts.data.transact((transaction) => {
      this.#makeRoom(transaction, principal);
      for (let stage = 1; stage <= stages; stage++) {
        transaction.write(
          rolloutStages,
          `${id}/${stage}`,
          targets.slice((stage - 1) * stageSize, stage * stageSize),
        );
      }
      transaction.write(rolloutRecords, id, rollout);
      audit(transaction, {
        actor: principal.subject,
        action: 'rollout.start',
        target: id,
        detail: { total },
      });
    });
    return this.#view(rollout);
  }

  async steer(principal: Principal, id: string, action: 'continue' | 'cancel'): Promise<Rollout> {
    await this.#parts.data.transact((transaction) => {
      const rollout = find(transaction, principal, id);
      if (action === 'continue' ? rollout.state !== 'halted' : isOver(rollout)) {
        throw new ApiError(
          409,
          'fleet:rollout.conflict',
          `The rollout is ${rollout.state}, so it cannot ${action}.`,
        );
      }
      transaction.write(
        rolloutRecords,
        id,
        action === 'continue' ? afterStage(rollout) : { ...rollout, state: 'cancelled' },
      );
      audit(transaction, { actor: principal.subject, action: `rollout.${action}`, target: id });
    });
    return this.get(principal, id);
  }

  /** Takes each running rollout one step on. A step that a crash cuts short is simply taken again. */
  async advance(now: number): Promise<void> {
    const { data, vault } = this.#parts;
    for (const rollout of this.#newestFirst().filter(({ state }) => state === 'running')) {
      let next: RolloutRecord;
      if (!rollout.asked)
        next = { ...rollout, asked: { at: now, reachable: await this.#askStage(rollout, now) } };
      else if (holdingUp(vault, rollout).length === 0) next = afterStage(rollout);
      else if (now - rollout.asked.at >= rollout.stageSeconds * 1000) next = { ...rollout, state: 'halted' };
      else continue;
      await data.transact((transaction) => {
        if (transaction.get(rolloutRecords, rollout.id) === rollout)
          transaction.write(rolloutRecords, rollout.id, next);
      });
    }
  }

  /** Acts with its author's rights as they are now. Resolves with the devices that should answer in time. */
  async #askStage({ id, by, stage, stageSeconds }: RolloutRecord, now: number): Promise<Target[]> {
    const { data, vault, users, fleet } = this.#parts;
    const author = users.principal(by);
    if (!author) return [];
    return vault.transact((transaction) =>
      (data.get(rolloutStages, `${id}/${stage}`) ?? []).filter(([thingId, handle, keyVersion]) => {
        const visible = fleet.find(author, thingId);
        const device = transaction.get(deviceRecords, thingId);
        if (!visible || !isActive(device) || !this.#mayRotate(author, visible)) return false;
        if (device.handle !== handle || device.key.version !== keyVersion) return false;
        wishRotation(transaction, author.subject, thingId);
        const { canRotate = false, heartbeat = 0, sleeps } = visible.link ?? {};
        const wakesInTime = !sleeps || heartbeat <= stageSeconds * 1000;
        return canRotate && wakesInTime && ['online', 'asleep'].includes(visible.status(now));
      }),
    );
  }

  #mayRotate(principal: Principal, { twin }: VisibleThing): boolean {
    return this.#parts.guard.rights(principal, twin).writeThing.all;
  }

  #makeRoom(transaction: Transaction, principal: Principal): void {
    const rollouts = this.#newestFirst();
    const authors = rollouts.filter((rollout) => !isOver(rollout)).map(({ by }) => by);
    checkQuota(principal, authors, QUOTA);
    const oldest = rollouts.findLast(isOver);
    if (!oldest || rollouts.length < ROLLOUTS_KEPT) return;
    for (let stage = 1; stage <= oldest.stages; stage++)
      transaction.write(rolloutStages, `${oldest.id}/${stage}`, null);
    transaction.write(rolloutRecords, oldest.id, null);
  }

  #newestFirst(): RolloutRecord[] {
    return [...this.#parts.data.all(rolloutRecords).values()].sort((a, b) => b.startedAt - a.startedAt);
  }

  #view(rollout: RolloutRecord): Rollout {
    return viewRollout(this.#parts.data, this.#parts.vault, rollout);
  }
}

function isShownTo(principal: Principal, { by }: RolloutRecord): boolean {
  return by === principal.name || hasRole(principal, 'admin');
}

function find(reader: Reader, principal: Principal, id: string): RolloutRecord {
  const rollout = reader.get(rolloutRecords, id);
  if (rollout && isShownTo(principal, rollout)) return rollout;
  throw new ApiError(404, 'fleet:rollout.notfound', 'There is no rollout of yours with this id.');
}
