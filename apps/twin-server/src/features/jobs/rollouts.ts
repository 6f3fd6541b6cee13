import { randomUUID } from 'node:crypto';
import { ApiError } from '../../base/errors.ts';
import { record as audit } from '../../core/audit/audit.ts';
import { isActive } from '../../core/devices/record.ts';
import type { Principal } from '../../core/identity/principal.ts';
import { Quota } from '../../core/identity/quota.ts';
import { Guard } from '../../core/twins/guard.ts';
import type { Reader } from '../../storage/contract/collection.ts';
import { type BulkParts, describeSelection, selectItems } from './bulk.ts';
import { isShownTo, type NewJob, withItems } from './jobs.ts';
import { type JobRecord, jobRecords, type Stages } from './record.ts';
import type { NewRollout, Rollout } from './schemas.ts';
import { afterStage, holdingUp, stageCount } from './stages.ts';

const HOLDING_UP_SHOWN = 20;
const ROLLOUTS_LISTED = 20;
const QUOTA = {
  limit: 20,
  code: 'fleet:rollouts.full',
  noun: 'unfinished rollouts',
  remedy: 'Cancel one first.',
};

type StagedJob = JobRecord & { readonly stages: Stages };

/** A rollout is a job that rotates keys a stage at a time, and halts when a stage does not come through. */
export class Rollouts {
  readonly #parts: BulkParts;
  readonly #quota = new Quota(QUOTA);

  constructor(parts: BulkParts) {
    this.#parts = parts;
  }

  list(principal: Principal): Promise<Rollout[]> {
    const rollouts = this.#parts.jobs
      .list(principal)
      .filter(isStaged)
      .filter((job, index) => index < ROLLOUTS_LISTED || !isOver(job));
    return this.#parts.data.read((reader) => rollouts.map((job) => viewRollout(reader, job)));
  }

  get(principal: Principal, id: string): Promise<Rollout> {
    return this.#parts.data.read((reader) => viewRollout(reader, findRollout(reader, principal, id)));
  }

  async start(
    principal: Principal,
    { select, stageSize: size = 100, stageSeconds: seconds = 300 }: NewRollout,
  ): Promise<Rollout> {
    const { data, jobs } = this.#parts;
    const { selected, siteIds } = await selectItems(
      this.#parts,
      principal,
      select,
      ({ device, twin }, reader) =>
        isActive(device) && new Guard(reader).rights(principal, twin).writeThing.all,
    );
    if (selected.length === 0)
      throw new ApiError(
        400,
        'fleet:rollout.empty',
        'The selection holds no device whose key you may rotate.',
      );
    const unfinished = [...data.all(jobRecords).values()]
      .filter((job) => job.storage !== 'removing' && isStaged(job) && !isOver(job))
      .map((job) => [job.id, job.by] as const);
    const id = randomUUID();
    const rollout: NewJob = {
      action: { type: 'rotate' },
      selection: describeSelection(select),
      stages: { size, seconds, current: 1, askedAt: null, state: 'running' },
      siteIds,
      ...withItems(selected),
      onBegin: (transaction, { total }) =>
        audit(transaction, {
          actor: principal.subject,
          action: 'rollout.start',
          target: id,
          detail: { total },
        }),
    };
    await this.#quota.admit(principal, id, unfinished, () => jobs.create(principal, rollout, id));
    return this.get(principal, id);
  }

  async steer(principal: Principal, id: string, action: 'continue' | 'cancel'): Promise<Rollout> {
    await this.#parts.data.transact((transaction) => {
      const job = findRollout(transaction, principal, id);
      const state = stateOf(job);
      if (action === 'continue' ? state !== 'halted' : isOver(job))
        throw new ApiError(409, 'fleet:rollout.conflict', `The rollout is ${state}, so it cannot ${action}.`);
      const cancel = { by: principal.name, at: transaction.now, withdraws: false };
      transaction.write(
        jobRecords,
        id,
        action === 'continue' ? { stages: afterStage(job, job.stages) } : { cancel },
      );
      audit(transaction, { actor: principal.subject, action: `rollout.${action}`, target: id });
    });
    return this.get(principal, id);
  }
}

function isStaged(job: JobRecord): job is StagedJob {
  return job.stages !== undefined;
}

function stateOf({ stages, cancel }: StagedJob): Rollout['state'] {
  return cancel && stages.state !== 'finished' ? 'cancelled' : stages.state;
}

function isOver(job: StagedJob): boolean {
  return ['finished', 'cancelled'].includes(stateOf(job));
}

function findRollout(reader: Reader, principal: Principal, id: string): StagedJob {
  const job = reader.get(jobRecords, id);
  if (job && isStaged(job) && isShownTo(principal, job)) return job;
  throw new ApiError(404, 'fleet:rollout.notfound', 'There is no rollout of yours with this id.');
}

function viewRollout(reader: Reader, job: StagedJob): Rollout {
  const { id, by, createdAt, total, counts, stages } = job;
  return {
    id,
    jobId: id,
    by,
    startedAt: createdAt,
    state: stateOf(job),
    stage: stages.current,
    stages: stageCount(job),
    total,
    rotated: counts.acknowledged,
    waiting: counts.queued + counts.sent,
    skipped: counts.failed,
    holdingUp: isOver(job) ? [] : holdingUp(reader, job).slice(0, HOLDING_UP_SHOWN),
  };
}
