import { dashboardUrl } from '../../base/http/dashboard-url.ts';
import { changesOf } from '../../core/changes/kind.ts';
import { deviceRecords } from '../../core/devices/record.ts';
import { eventGroups, isOpen } from '../../core/events/record.ts';
import { policies } from '../../core/policies/record.ts';
import type { Needs } from '../feature.ts';
import { Alerts } from './alerts.ts';
import { sendDueDigests } from './digests.ts';
import { AlertEngine } from './engine.ts';
import { Notifier } from './notifier.ts';
import { Overflow } from './overflow.ts';
import { firings, ruleRecords, watchRecords } from './record.ts';
import { adoptReleasedAlerts } from './released.ts';
import { addAlertRoutes, addRuleRoutes, addSnoozeRoutes } from './routes.ts';
import { Rules } from './rules.ts';
import { Snoozes, snoozeRecords } from './snoozes.ts';
import { Sweep } from './sweep.ts';
import { forgetUser, prune } from './upkeep.ts';
import { AlertViews } from './views.ts';

const TICK_MS = 250;
const CHECK_MS = 1000;
const PRUNE_MS = 10 * 60_000;

export const collections = [firings, watchRecords];

type Parts = Needs<
  | 'app'
  | 'settings'
  | 'log'
  | 'lifecycle'
  | 'cluster'
  | 'data'
  | 'retention'
  | 'users'
  | 'changes'
  | 'fleet'
  | 'transport'
  | 'commands'
  | 'channels'
>;

export async function install(needs: Parts): Promise<void> {
  const { app, settings, lifecycle, cluster, data, users, fleet, transport, channels } = needs;
  await adoptReleasedAlerts(data);
  const dashboard = (): string => dashboardUrl(app, settings);
  const [views, snoozes] = [new AlertViews(needs), new Snoozes(needs)];
  const alerts = new Alerts(needs, views);
  const notifier = new Notifier({ ...needs, snoozes, dashboard });
  const engine = new AlertEngine({ ...needs, notifier });
  const sweep = new Sweep({ ...needs, engine, overflow: new Overflow({ ...needs, engine, notifier }) });

  fleet.alerts = alerts;
  users.onRemoval({ store: 'data', forget: forgetUser });
  followCauses(needs, engine, sweep);
  lifecycle.every(TICK_MS, () => engine.tick());
  lifecycle.every(TICK_MS, () => sweep.runIfDue());
  lifecycle.every(TICK_MS, () => sendDueDigests(needs, dashboard()));
  lifecycle.every(PRUNE_MS, () => cluster.leads && prune(needs));
  lifecycle.every(CHECK_MS, async () => {
    if (engine.judges.byRule.size === 0) return engine.hearing.confirm();
    const isReachable = await (data.catchUp?.() ?? Promise.resolve()).then(
      () => true,
      () => false,
    );
    if (isReachable && transport.connected) engine.hearing.confirm();
  });
  // Added last, so that it stops first and the jobs above end soon.
  lifecycle.add({
    start: () => engine.prepareJudges(),
    stop: () => {
      sweep.stop();
      return engine.stop();
    },
  });

  addRuleRoutes(needs, new Rules({ data, views, channels }));
  addAlertRoutes(app, alerts);
  addSnoozeRoutes(app, snoozes);
}

/** What bears on alerts, besides the changes of things. */
function followCauses({ changes }: Parts, engine: AlertEngine, sweep: Sweep): void {
  changes.follow(changesOf(ruleRecords), 'all', () => engine.prepareJudges());
  changes.follow(changesOf(snoozeRecords), 'all', () => engine.active.lookAtAll());
  changes.follow(changesOf(policies), 'all', ({ before }) => {
    if (before && engine.judges.byRule.size > 0) sweep.rightsChanged = true;
  });
  changes.follow(changesOf(deviceRecords), 'owned', ({ key }) => {
    engine.judges.forget(key);
    if (engine.active.has(key)) engine.active.lookAt(key);
  });
  changes.follow(changesOf(eventGroups), 'all', ({ before, after }) => {
    const group = after ?? before;
    const hasTurned = (before !== undefined && isOpen(before)) !== (after !== undefined && isOpen(after));
    if (group && hasTurned && engine.judges.byRule.size > 0) engine.active.lookAt(group.thingId);
  });
}
