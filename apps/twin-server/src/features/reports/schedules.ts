import { randomUUID } from 'node:crypto';
import { ApiError } from '../../base/errors.ts';
import { periodAround } from '../../base/time/calendar.ts';
import { record as audit } from '../../core/audit/audit.ts';
import { seesFleet } from '../../core/events/views.ts';
import { hasRole, type Principal } from '../../core/identity/principal.ts';
import { type Forgetter, formerName } from '../../core/identity/removals.ts';
import { roleAt, siteNotFound, siteRecords } from '../../core/sites/record.ts';
import { channelRecords, kindOf } from '../../outbound/channels/record.ts';
import { type Reader, records } from '../../storage/contract/collection.ts';
import type { Needs } from '../feature.ts';
import type { NewSchedule, ReportQuery, Schedule } from './schemas.ts';

const MAX_SCHEDULES = 2000;
/** A period is reported this long after its end, so that late readings are in. */
export const SETTLING_MS = 3_600_000;

export interface ScheduleRecord extends NewSchedule {
  readonly id: string;
  readonly author: string;
  /** Every period that ends by this time is dealt with. */
  readonly through: number;
  readonly last?: Schedule['last'];
}

/** By id. */
export const scheduleRecords = records<ScheduleRecord>('report-schedules');

/** A later user of the same name must not inherit them. */
export const scheduleForgetter: Forgetter = {
  store: 'data',
  forget: ({ name, rewrite }) =>
    rewrite(scheduleRecords, (schedule) =>
      schedule.author === name ? { ...schedule, author: formerName(name) } : undefined,
    ),
};

/** The day, week or month of the schedule's site that holds a time. */
export function periodOf(reader: Reader, { siteId, every }: NewSchedule, time: number): ReportQuery {
  const [from, to] = periodAround(time, every, reader.get(siteRecords, siteId)?.timeZone ?? 'UTC');
  return { from, to };
}

type Parts = Needs<'data' | 'users' | 'channels'>;

/** Which reports are mailed, to which channel, and with whose rights. */
export class Schedules {
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  list(principal: Principal): Promise<Schedule[]> {
    const { data } = this.#parts;
    return data.read((reader) =>
      [...data.all(scheduleRecords).values()]
        .filter((schedule) => shows(reader, principal, schedule))
        .sort((a, b) => a.siteId.localeCompare(b.siteId) || a.id.localeCompare(b.id))
        .map((schedule) => this.view(reader, principal, schedule)),
    );
  }

  create(principal: Principal, wanted: NewSchedule): Promise<Schedule> {
    const { data, channels } = this.#parts;
    const id = randomUUID();
    return data.transact((transaction) => {
      if (!roleAt(transaction, principal, wanted.siteId)) throw siteNotFound(wanted.siteId);
      if (kindOf(channels.find(transaction, principal, wanted.channelId)) !== 'email')
        throw new ApiError(
          400,
          'reports:channel.invalid',
          'A report can only go to a channel of the kind email.',
        );
      const all = [...data.all(scheduleRecords).values()];
      const schedule = { id, ...wanted, author: principal.name, through: transaction.now };
      const fields = ['siteId', 'every', 'channelId', 'author'] as const;
      if (all.some((other) => fields.every((field) => other[field] === schedule[field])))
        throw new ApiError(409, 'reports:schedule.conflict', 'You have this very schedule already.');
      if (all.length >= MAX_SCHEDULES)
        throw new ApiError(409, 'reports:schedules.full', `There can be at most ${MAX_SCHEDULES} schedules.`);
      transaction.write(scheduleRecords, id, schedule);
      audit(transaction, {
        actor: principal.subject,
        action: 'report-schedule.create',
        target: id,
        detail: wanted,
      });
      return this.view(transaction, principal, schedule);
    });
  }

  remove(principal: Principal, id: string): Promise<void> {
    return this.#parts.data.transact((transaction) => {
      const { siteId } = this.findOwn(transaction, principal, id);
      transaction.write(scheduleRecords, id, null);
      audit(transaction, {
        actor: principal.subject,
        action: 'report-schedule.delete',
        target: id,
        detail: { siteId },
      });
    });
  }

  /** Only an empty site can be deleted, so nothing is left to report on. */
  async removeOfSite(siteId: string): Promise<void> {
    const { data } = this.#parts;
    const ids = [...data.all(scheduleRecords).values()]
      .filter((each) => each.siteId === siteId)
      .map(({ id }) => id);
    if (ids.length === 0) return;
    await data.transact((transaction) => {
      for (const id of ids) transaction.write(scheduleRecords, id, null);
    });
  }

  findOwn(reader: Reader, principal: Principal, id: string): ScheduleRecord {
    const schedule = reader.get(scheduleRecords, id);
    if (!schedule || !shows(reader, principal, schedule))
      throw new ApiError(404, 'reports:schedule.notfound', 'There is no schedule with this id.');
    if (mayChange(principal, schedule)) return schedule;
    throw new ApiError(
      403,
      'reports:schedule.notmodifiable',
      `Only ${schedule.author} or an admin may do this.`,
    );
  }

  /** The user with whose rights its reports are made, or why there is none. */
  authorOf(reader: Reader, { author, siteId, channelId }: ScheduleRecord): Principal | string {
    const principal = this.#parts.users.principal(author);
    if (!reader.get(channelRecords, channelId)) return 'Its channel was deleted.';
    if (!principal) return 'The user who scheduled it was removed.';
    const isAllowed =
      hasRole(principal, 'operator') && seesFleet(principal) && roleAt(reader, principal, siteId);
    return isAllowed ? principal : `${author}, who scheduled it, no longer has the right to.`;
  }

  view(reader: Reader, principal: Principal, schedule: ScheduleRecord): Schedule {
    const { through, last = null, ...rest } = schedule;
    const author = this.authorOf(reader, schedule);
    return {
      ...rest,
      siteName: reader.get(siteRecords, schedule.siteId)?.name ?? schedule.siteId,
      channelName: reader.get(channelRecords, schedule.channelId)?.name ?? null,
      nextAt: periodOf(reader, schedule, through).to + SETTLING_MS,
      last,
      problem: typeof author === 'string' ? author : null,
      mayChange: mayChange(principal, schedule),
    };
  }
}

function shows(reader: Reader, principal: Principal, { siteId }: ScheduleRecord): boolean {
  return seesFleet(principal) && roleAt(reader, principal, siteId) !== undefined;
}

function mayChange(principal: Principal, { author }: ScheduleRecord): boolean {
  return hasRole(principal, author === principal.name ? 'operator' : 'admin');
}
