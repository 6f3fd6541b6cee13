import { randomUUID } from 'node:crypto';
import { ApiError } from '../../base/errors.ts';
import { dashboardUrl } from '../../base/http/dashboard-url.ts';
import { STEP_MS } from '../../base/time/calendar.ts';
import { clock } from '../../base/time/clock.ts';
import { Blobs } from '../../core/blobs/blobs.ts';
import type { Principal } from '../../core/identity/principal.ts';
import { siteRecords } from '../../core/sites/record.ts';
import type { Notice } from '../../outbound/channels/notice.ts';
import type { Needs } from '../feature.ts';
import { datesOf, fileTitleOf } from './outline.ts';
import type { Reports } from './reports.ts';
import { periodOf, type ScheduleRecord, type Schedules, SETTLING_MS, scheduleRecords } from './schedules.ts';
import type { ReportQuery } from './schemas.ts';

/** Encoded for mail, this stays under the 10 MB that many mail servers take. */
const MAX_ATTACHMENT_BYTES = 7_000_000;
/** After a longer pause, the periods before are passed over. */
const CATCH_UP_MS = 35 * STEP_MS.day;
/** So long can a mail that failed be sent again. */
const ATTACHMENT_KEPT_MS = 14 * STEP_MS.day;
const BLOB_PREFIX = 'report/';

type Mail = Pick<Notice, 'lines' | 'attachment'> & { readonly outcome: string };

export type MailerNeeds = Needs<'app' | 'settings' | 'lifecycle' | 'data' | 'retention' | 'channels'>;

/** Makes the reports that are due, and hands them to the outbox. */
export class Mailer {
  readonly #needs: MailerNeeds;
  readonly #reports: Reports;
  readonly #schedules: Schedules;
  readonly #blobs: Blobs;

  constructor(needs: MailerNeeds, reports: Reports, schedules: Schedules) {
    this.#needs = needs;
    this.#reports = reports;
    this.#schedules = schedules;
    this.#blobs = new Blobs(needs.data.database);
  }

  async mailDue(): Promise<void> {
    const { data, retention, lifecycle } = this.#needs;
    const now = retention.provenNow();
    for (const schedule of [...data.all(scheduleRecords).values()]) {
      const period = await data.read((reader) =>
        periodOf(reader, schedule, Math.max(schedule.through, now - CATCH_UP_MS)),
      );
      if (period.to + SETTLING_MS > now) continue;
      await this.#mail(schedule, period, true).catch((error) => {
        if (!(error instanceof ApiError && [429, 503].includes(error.status))) lifecycle.onError(error);
      });
    }
  }

  /** Mails the last whole period now, and leaves the schedule as it is. */
  async mailLatest(schedule: ScheduleRecord): Promise<void> {
    const period = await this.#needs.data.read((reader) =>
      periodOf(reader, schedule, periodOf(reader, schedule, clock.now()).from - 1),
    );
    await this.#mail(schedule, period, false);
  }

  async removeOldAttachments(): Promise<void> {
    const before = this.#needs.retention.horizon(ATTACHMENT_KEPT_MS);
    for (const name of await this.#blobs.names()) {
      const isOld =
        name.startsWith(BLOB_PREFIX) && Number.parseInt(name.slice(BLOB_PREFIX.length), 10) < before;
      if (isOld) await this.#blobs.remove(name);
    }
  }

  /** The mail is queued in the transaction that moves the schedule on, so no period is mailed twice. */
  async #mail(schedule: ScheduleRecord, period: ReportQuery, isDue: boolean): Promise<void> {
    const { app, settings, data, channels } = this.#needs;
    const { id, siteId, channelId } = schedule;
    const author = await data.read((reader) => this.#schedules.authorOf(reader, schedule));
    const { outcome, ...mail } =
      typeof author === 'string' ? failure(author) : await this.#compose(author, siteId, period);
    const isQueued = await data.transact((transaction) => {
      const [current, site] = [transaction.get(scheduleRecords, id), transaction.get(siteRecords, siteId)];
      if (current && !site) transaction.write(scheduleRecords, id, null);
      if (!current || !site || (isDue && current.through !== schedule.through)) return false;
      const through = isDue ? period.to : current.through;
      transaction.write(scheduleRecords, id, { ...current, through, last: { at: transaction.now, outcome } });
      const dates = datesOf(period, site.timeZone);
      const title = `${mail.attachment ? 'Report' : 'No report'}: ${site.name}, ${dates.join(' to ')}`;
      const query = new URLSearchParams({ site: siteId, first: dates[0] ?? '', last: dates.at(-1) ?? '' });
      const link = `${dashboardUrl(app, settings)}/reports?${query}`;
      channels.send(transaction, channelId, {
        notice: { ...mail, title, link, urgency: 'none', recipients: [] },
        payload: {},
      });
      return true;
    });
    if (!isQueued && mail.attachment) await this.#blobs.remove(mail.attachment.blob);
  }

  async #compose(author: Principal, siteId: string, period: ReportQuery): Promise<Mail> {
    const started = await this.#reports.start(author, siteId, period).catch((error: unknown) => {
      // Such a refusal would come again at every attempt.
      if (error instanceof ApiError && [400, 404].includes(error.status)) return error;
      throw error;
    });
    if (started instanceof ApiError) return failure(started.message);
    const parts: Buffer[] = [];
    let size = 0;
    for await (const part of started.zip) {
      size += part.length;
      if (size <= MAX_ATTACHMENT_BYTES) parts.push(part);
    }
    const [pdf, title] = [await started.written, fileTitleOf(started.outline)];
    if (size <= MAX_ATTACHMENT_BYTES) {
      const lines = [
        'The report is attached, with its data and its signature.',
        `Check it with: twinseal report verify ${title}.zip`,
      ];
      return {
        lines,
        outcome: 'Queued for mail',
        attachment: await this.#attach(`${title}.zip`, Buffer.concat(parts)),
      };
    }
    if (pdf.length > MAX_ATTACHMENT_BYTES) return failure('It is too large for a mail.');
    return {
      lines: [
        'The report is attached without its data and signature, which are too large for a mail.',
        'Download all of it here:',
      ],
      outcome: 'Only the PDF was queued for mail, since the zip is too large',
      attachment: await this.#attach(`${title}.pdf`, pdf),
    };
  }

  async #attach(name: string, bytes: Buffer): Promise<Notice['attachment']> {
    const blob = `${BLOB_PREFIX}${clock.now()}-${randomUUID()}`;
    await this.#blobs.write(blob, bytes);
    return { name, blob, size: bytes.length };
  }
}

/** Those who wait for a report are told that none comes. */
function failure(reason: string): Mail {
  return { lines: ['This scheduled report was not made.', reason], outcome: `Not made. ${reason}` };
}
