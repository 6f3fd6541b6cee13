import { changesOf } from '../../core/changes/kind.ts';
import { siteRecords } from '../../core/sites/record.ts';
import type { Needs } from '../feature.ts';
import { Mailer, type MailerNeeds } from './mailer.ts';
import { Reports } from './reports.ts';
import { addReportRoutes, addScheduleRoutes } from './routes.ts';
import { Schedules, scheduleForgetter } from './schedules.ts';

const CHECK_MS = 60_000;
const TIDY_MS = 3_600_000;

export function install(
  needs: MailerNeeds & Needs<'cluster' | 'users' | 'changes' | 'fleet' | 'vault' | 'secrets'>,
): void {
  const { lifecycle, cluster, users, changes } = needs;
  const [reports, schedules] = [new Reports(needs), new Schedules(needs)];
  const mailer = new Mailer(needs, reports, schedules);

  users.onRemoval(scheduleForgetter);
  changes.follow(changesOf(siteRecords), 'all', ({ key, after }) => {
    if (!after) schedules.removeOfSite(key).catch(lifecycle.onError);
  });
  lifecycle.every(CHECK_MS, () => cluster.leads && mailer.mailDue());
  lifecycle.every(TIDY_MS, () => cluster.leads && mailer.removeOldAttachments());
  // Added last, so that it stops first and the job above ends soon.
  lifecycle.add({ start: () => undefined, stop: () => reports.stop() });

  addReportRoutes(needs, reports);
  addScheduleRoutes(needs, schedules, mailer);
}
