import { randomUUID } from 'node:crypto';
import { ApiError } from '../../base/errors.ts';
import { inSlices } from '../../base/pacing.ts';
import { record as audit } from '../../core/audit/audit.ts';
import { linkStatuses } from '../../core/devices/link-status.ts';
import { deviceRecords } from '../../core/devices/record.ts';
import { hasRole, type Principal } from '../../core/identity/principal.ts';
import { Quota } from '../../core/identity/quota.ts';
import { Guard } from '../../core/twins/guard.ts';
import { findThing, things } from '../../core/twins/record.ts';
import type { Reader, Transaction } from '../../storage/contract/collection.ts';
import type { Needs } from '../feature.ts';
import { MAX_OPEN_ROLLOUTS } from './limits.ts';
import { assess, assignStages, enter, type Target } from './plan.ts';
import { halt, move, newAttempt } from './progress.ts';
import {
  firmwareOf,
  firmwareRecords,
  hasEnded,
  keySteps,
  type RolloutRecord,
  releaseRecords,
  rolloutRecords,
  updateRecords,
  updatesByState,
} from './record.ts';
import { keyIdOf } from './releases.ts';
import type { NewFirmwareRollout } from './schemas.ts';

const DEFAULT_STAGES = [1, 10, 50];
const QUOTA = {
  limit: MAX_OPEN_ROLLOUTS,
  code: 'firmware:rollouts.full',
  noun: 'firmware rollouts that have not ended',
  remedy: 'Cancel one first.',
};

/** A rollout's counts tell of things that others may not see, so it is shown to its author and to admins. */
export function isShownTo(principal: Principal, { by }: RolloutRecord): boolean {
  return by === principal.name || hasRole(principal, 'admin');
}

export function requireRollout(reader: Reader, principal: Principal, id: string): RolloutRecord {
  const rollout = reader.get(rolloutRecords, id);
  if (rollout && isShownTo(principal, rollout)) return rollout;
  throw new ApiError(
    404,
    'firmware:rollout.notfound',
    'There is no such firmware rollout, or it is not yours.',
  );
}

/** What people do to firmware rollouts. stages.ts moves them on from there. */
export class FirmwareRollouts {
  readonly #parts: Needs<'data' | 'fleet'>;
  readonly #quota = new Quota(QUOTA);

  constructor(parts: Needs<'data' | 'fleet'>) {
    this.#parts = parts;
  }

  async start(principal: Principal, request: NewFirmwareRollout): Promise<string> {
    const { data } = this.#parts;
    const { version, watchSeconds = 300, stageSeconds = 3600, maxFailures = 0 } = request;
    const { thingIds, ...selectors } = request.select;
    const isNamed = thingIds !== undefined && Object.keys(selectors).length === 0;
    const { stages = isNamed ? [] : DEFAULT_STAGES } = request;
    if (stages.some((share, index) => share <= (stages[index - 1] ?? 0)))
      throw badRequest('Each stage must reach a larger percentage than the one before.');
    this.#requireRelease(version);
    const targets = await this.#select(principal, request, isNamed);
    const stageSizes = assignStages(targets, stages);

    const id = randomUUID();
    const open = [...data.all(rolloutRecords).values()]
      .filter((rollout) => !hasEnded(rollout))
      .map((rollout) => [rollout.id, rollout.by] as const);
    const save = (transaction: Transaction): void => {
      this.#requireRelease(version);
      const plan = { stageSizes, watchSeconds, stageSeconds, maxFailures };
      const progress = { state: 'preparing', stage: 1, stageBeganAt: transaction.now, failures: 0 } as const;
      transaction.write(rolloutRecords, id, {
        id,
        version,
        by: principal.name,
        startedAt: transaction.now,
        ...plan,
        ...progress,
      });
      const detail = { version, devices: targets.length };
      audit(transaction, { actor: principal.subject, action: 'firmware.rollout', target: id, detail });
    };
    await this.#quota.admit(principal, id, open, () => data.transact(save));
    await inSlices(targets, (some) =>
      data.transact((transaction) => some.map((target) => enter(transaction, id, target))),
    );
    await data.transact((transaction) => {
      const rollout = transaction.get(rolloutRecords, id);
      if (rollout?.state === 'preparing') run(transaction, rollout);
    });
    return id;
  }

  halt(principal: Principal, id: string): Promise<void> {
    return this.#parts.data.transact((transaction) => {
      const rollout = requireRollout(transaction, principal, id);
      if (rollout.state === 'running')
        halt(transaction, rollout, 'It was halted by hand.', principal.subject);
      else if (rollout.state !== 'halted') throw wrongState(rollout, 'halted');
    });
  }

  cancel(principal: Principal, id: string): Promise<void> {
    return this.#parts.data.transact((transaction) => {
      const rollout = requireRollout(transaction, principal, id);
      if (rollout.state === 'finished') throw wrongState(rollout, 'cancelled');
      if (rollout.state === 'cancelled') return;
      transaction.write(rolloutRecords, id, { ...rollout, state: 'cancelled', watchedSince: undefined });
      audit(transaction, { actor: principal.subject, action: 'firmware.cancel', target: id });
    });
  }

  /** Goes on with this user's rights, and no failures counted. With `retry`, the devices that failed try again. */
  async resume(principal: Principal, id: string, retry: boolean): Promise<void> {
    const { data } = this.#parts;
    const resumable = (reader: Reader): RolloutRecord | undefined => {
      const rollout = requireRollout(reader, principal, id);
      if (rollout.state === 'running' && !retry) return undefined;
      if (rollout.state !== 'halted' && !(retry && rollout.state === 'finished'))
        throw wrongState(rollout, 'resumed');
      this.#requireRelease(rollout.version);
      return rollout;
    };
    await data.read(resumable);
    if (retry) await this.#retryFailed(principal, id);
    await data.transact((transaction) => {
      const rollout = resumable(transaction);
      if (!rollout) return;
      run(transaction, { ...rollout, by: principal.name });
      audit(transaction, {
        actor: principal.subject,
        action: 'firmware.resume',
        target: id,
        detail: { retry },
      });
    });
  }

  async #retryFailed(principal: Principal, id: string): Promise<void> {
    const { data } = this.#parts;
    for await (const page of data.scan(updateRecords, { index: updatesByState, prefix: `${id}/failed/` })) {
      await data.transact((transaction) => {
        for (const { key } of page) {
          const update = transaction.get(updateRecords, key);
          if (update?.state !== 'failed' || firmwareOf(transaction, update.thingId).followed[0] !== id)
            continue;
          const mayChange = new Guard(transaction).can(
            principal,
            findThing(transaction, update.thingId),
            'WRITE',
            'thing:/',
          );
          // An image that crashed is installed, so there is nothing to try again.
          if (mayChange && update.reason !== 'crashed')
            move(transaction, update, { state: 'waiting', percent: 0, attempt: newAttempt() });
        }
      });
    }
  }

  async #select(
    principal: Principal,
    { version, select, all }: NewFirmwareRollout,
    isNamed: boolean,
  ): Promise<Target[]> {
    const { data, fleet } = this.#parts;
    const { except: _except, ...selectors } = select;
    const isEmpty = Object.values(selectors).every(
      (value) => typeof value === 'string' && value.trim() === '',
    );
    if (isEmpty && !all) throw badRequest('The selection is empty. To update every device, add "all": true.');
    const thingIds = isNamed ? [...new Set(select.thingIds)] : await fleet.selectIds(principal, select);
    const wish = { principal, version, isNamed };
    const targets = await inSlices(thingIds, (some) =>
      data.read((reader) => {
        for (const collection of [things, deviceRecords, linkStatuses, firmwareRecords])
          reader.prefetch<unknown, unknown>(collection, some);
        const found = some.map((thingId) => assess(reader, wish, thingId));
        // A thing that was named is never left out in silence.
        const refused = isNamed ? some[found.indexOf(undefined)] : undefined;
        if (refused) new Guard(reader).require(principal, refused, 'WRITE', 'thing:/');
        return found.filter((target) => target !== undefined);
      }),
    );
    if (targets.length === 0) throw badRequest('The selection holds no thing that you may change.');
    return targets;
  }

  #requireRelease(version: string): void {
    const { data } = this.#parts;
    const releases = [...data.all(releaseRecords).values()].filter((release) => release.version === version);
    if (releases.length === 0) {
      const remedy = 'Publish it with: twinseal firmware publish';
      throw new ApiError(404, 'firmware:release.notfound', `There is no release ${version}.`, remedy);
    }
    const outdated = releases.find((release) => data.all(keySteps).has(keyIdOf(release)));
    if (!outdated) return;
    const message = `${version} for ${outdated.board} is signed by a release key that has been replaced.`;
    throw new ApiError(
      409,
      'firmware:key.retired',
      message,
      'Publish the same image again with the new key.',
    );
  }
}

function run(transaction: Transaction, rollout: RolloutRecord): void {
  const fresh = {
    state: 'running',
    haltReason: undefined,
    failures: 0,
    stageBeganAt: transaction.now,
  } as const;
  transaction.write(rolloutRecords, rollout.id, { ...rollout, ...fresh });
}

function badRequest(message: string): ApiError {
  return new ApiError(400, 'firmware:rollout.invalid', message);
}

function wrongState({ state }: RolloutRecord, action: string): ApiError {
  return new ApiError(409, 'firmware:rollout.state', `The rollout is ${state}, so it cannot be ${action}.`);
}
