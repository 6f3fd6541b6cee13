import { clock } from '../../base/time/clock.ts';
import type { Consumer } from '../../core/changes/consumer.ts';
import type { Core } from '../../core/core.ts';
import { findThing, type LiveThing } from '../../core/twins/record.ts';
import { cursors } from '../../storage/contract/log.ts';
import { partitionOfKey } from '../../storage/contract/partitions.ts';
import type { Foundation } from '../../storage/foundation.ts';
import { ActiveThings } from './active.ts';
import { Hearing } from './hearing.ts';
import { Judge } from './judge.ts';
import { Judges } from './judges.ts';
import { hasBacklog, Judging } from './judging.ts';
import { judgeAgain, type Past, readPast } from './late.ts';
import type { Notifier } from './notifier.ts';
import { activeWatches, isActive, ruleRecords, thingOfKey, watchesKey, watchRecords } from './record.ts';
import { type TwinChange, twinChanges } from './samples.ts';
import { ThingAlerts } from './thing-alerts.ts';

const CONSUMER = 'alerts';
/** A backlog that follows a reading has begun by then, even if its first message had to be sent again. */
const BACKLOG_BEGINS_MS = 7000;
/** Each may start an alert under every rule, and other requests wait for the whole transaction. */
const THINGS_PER_TRANSACTION = 10;
const THINGS_PER_REVIEW = 500;

type Parts = Pick<Foundation, 'settings' | 'data' | 'cluster' | 'lifecycle' | 'log'> &
  Pick<Core, 'users' | 'changes'> & { readonly notifier: Notifier };

/** What to do for one thing. `settled` is as `Judging.review` takes it. */
interface Task {
  readonly thingId: string | null;
  readonly changes?: TwinChange[];
  readonly settled?: LiveThing | undefined;
  readonly pasts?: ReadonlyMap<Judge, Past>;
}

/** Runs the rules for the things of this server's partitions: on each change, and when something falls due. */
export class AlertEngine {
  readonly hearing = new Hearing();
  judges = new Judges([]);
  active: ActiveThings;
  /** Set when rules, rights or partitions have changed, so that any thing may now be in breach. */
  needsSweep = false;
  readonly #parts: Parts;
  #consumer: Consumer<TwinChange> | undefined;
  #loadedFor: ReadonlySet<number> | undefined;
  #reviewedUnder: Judges | undefined;
  #turn: Promise<unknown> = Promise.resolve();
  #isStopped = false;

  constructor(parts: Parts) {
    this.#parts = parts;
    this.active = new ActiveThings(parts.settings.maxAlertsPerRule);
  }

  async stop(): Promise<void> {
    this.#isStopped = true;
    await this.#consumer?.stop();
  }

  owns(thingId: string | null): boolean {
    return this.#parts.cluster.partitions.has(partitionOfKey(thingId ?? ''));
  }

  /** Takes in changed rules and authors. With `afresh` it also forgets which things they cover. */
  prepareJudges(afresh = false): void {
    const { data, users, changes, log } = this.#parts;
    const known = this.judges.byRule;
    const judges = [...data.all(ruleRecords).values()].flatMap((rule) => {
      const [author, judge] = [users.principal(rule.author), known.get(rule.id)];
      if (!rule.enabled || !author) return [];
      return judge?.rule === rule && judge.author === author ? judge : new Judge(rule, author);
    });
    if (
      !afresh &&
      judges.length === known.size &&
      judges.every((judge) => known.get(judge.rule.id) === judge)
    )
      return;
    this.judges = new Judges(judges);
    this.needsSweep = true;
    this.hearing.rulesChanged();
    if (judges.length === 0 || this.#isStopped) return;
    this.#consumer ??= changes.consume({
      name: CONSUMER,
      kinds: [twinChanges],
      handle: (events) => this.#inTurn(() => this.#take(events)),
      onGap: () => {
        log.warn('Alerts fell so far behind that some readings were not judged');
        this.prepareJudges(true);
      },
    });
  }

  async tick(): Promise<void> {
    this.prepareJudges();
    await this.#inTurn(async () => {
      if (this.#reviewedUnder !== this.judges) this.active.lookAtAll();
      this.#reviewedUnder = this.judges;
    });
    for (const thingId of this.hearing.takeSilent(this.judges.silencesMs)) this.active.lookAt(thingId);
    await this.review(this.active.takeDue());
    for (const thingId of this.active.withSettledLateReadings())
      await this.#inTurn(() => this.#judgeLate(thingId));
    if (this.judges.byRule.size === 0) await this.#rest();
  }

  /** What it cannot finish is tried again at a later tick. */
  async review(thingIds: readonly (string | null)[]): Promise<void> {
    const owned = thingIds.filter((thingId) => this.owns(thingId));
    try {
      while (owned.length > 0 && !this.#isStopped) {
        const tasks = await this.#parts.data.read((reader) =>
          owned.slice(0, THINGS_PER_REVIEW).map((thingId) => ({
            thingId,
            settled: thingId === null ? undefined : findThing(reader, thingId),
          })),
        );
        // No timer may run out while the reading that stops it is still in the feed.
        await this.#consumer?.caughtUp();
        if (this.#isStopped) return;
        await this.#inTurn(() => this.#run(tasks));
        owned.splice(0, tasks.length);
      }
    } finally {
      for (const thingId of owned) this.active.lookAt(thingId);
    }
  }

  /** Runs for every reading. Only one that may start or move an alert goes on to a transaction. */
  async #take(events: readonly TwinChange[]): Promise<void> {
    const { judges, active, hearing } = this;
    const watchesSilence = judges.silencesMs.length > 0;
    const isWanted = ({ rule }: Judge): boolean => active.isOpenTo(rule.id);
    const tasks = new Map<string, Required<Pick<Task, 'thingId' | 'changes'>>>();
    for (const event of events) {
      const { key: thingId, change } = event;
      if (!('cause' in change)) {
        if (watchesSilence) hearing.heard(thingId, change.at);
      } else if (change.op === 'create' || change.path[0] !== 'features') {
        judges.forget(thingId);
        active.lookAt(thingId);
      }
      let task = tasks.get(thingId);
      if (!task) {
        const matters =
          active.has(thingId) ||
          (judges.all.mayStart(change, isWanted) && judges.of(thingId).mayStart(change, isWanted));
        if (!matters) continue;
        task = { thingId, changes: [] };
        tasks.set(thingId, task);
      }
      task.changes.push(event);
      if ('late' in change) active.noteLateReading(thingId);
    }
    await this.#run([...tasks.values()]);
  }

  async #judgeLate(thingId: string): Promise<void> {
    const { data } = this.#parts;
    const [watches, isPartial] = await data.read(
      (reader) => [reader.get(watchRecords, watchesKey(thingId)), hasBacklog(reader, thingId)] as const,
    );
    const isAwaited = Object.values(watches?.byRule ?? {}).some(
      ({ deferredAt }) => deferredAt !== undefined && clock.since(deferredAt) < BACKLOG_BEGINS_MS,
    );
    if ((isPartial || isAwaited) && !this.active.isOverdue(thingId)) return;
    const pasts = new Map<Judge, Past>();
    for (const [ruleId, watch] of Object.entries(watches?.byRule ?? {})) {
      const judge = this.judges.byRule.get(ruleId);
      if (judge && watch.lateFrom !== undefined)
        pasts.set(judge, await readPast(data, thingId, judge, watch));
    }
    await this.#run([{ thingId, pasts }]);
  }

  async #run(tasks: readonly Task[]): Promise<void> {
    const { data, notifier } = this.#parts;
    for (let start = 0; start < tasks.length; start += THINGS_PER_TRANSACTION) {
      const { judges, active } = this;
      const { results, turnedAway } = await data.transact((transaction) => {
        const { admit, turnedAway } = active.admission();
        const circumstances = { judges: judges.byRule, listeningMs: this.hearing.listeningMs, admit };
        const results = tasks
          .slice(start, start + THINGS_PER_TRANSACTION)
          .map(({ thingId, changes, settled, pasts }) => {
            const alerts = new ThingAlerts(transaction, notifier, thingId);
            const covering = alerts.twin ? judges.covering(transaction, alerts.twin) : judges.all;
            const judging = new Judging(alerts, circumstances, covering.judges);
            if (changes) judging.take(changes);
            for (const [judge, past] of pasts ?? []) judgeAgain(alerts, judge, past);
            judging.review(settled);
            return { standing: alerts.save(), covering: alerts.twin && changes && covering };
          });
        return { results, turnedAway };
      });
      for (const ruleId of turnedAway) active.turnedAway.add(ruleId);
      for (const { standing, covering } of results) {
        active.update(standing);
        if (covering && standing.thingId !== null) judges.remember(standing.thingId, covering);
      }
    }
  }

  /** One piece of work at a time, each with `active` true to the store and to this server's partitions. */
  #inTurn(work: () => Promise<void>): Promise<void> {
    const done = this.#turn.then(() => this.#load()).then(work);
    this.#turn = done.catch(() => undefined);
    return done;
  }

  async #load(): Promise<void> {
    const { data, cluster, settings } = this.#parts;
    const { partitions } = cluster;
    if (this.#loadedFor === partitions) return;
    const active = new ActiveThings(settings.maxAlertsPerRule);
    for await (const page of data.scan(watchRecords, { index: activeWatches, equals: 'any', partitions })) {
      for (const { key, value } of page) {
        const activeRules = Object.entries(value.byRule).flatMap(([ruleId, watch]) =>
          isActive(watch) ? ruleId : [],
        );
        active.update({ thingId: thingOfKey(key), activeRules, dueInMs: 0, hasLateReadings: false });
      }
    }
    this.active = active;
    this.#loadedFor = partitions;
    this.hearing.interrupt();
    this.prepareJudges(true);
  }

  /** A server without rules reads no changes, and has none kept for it. */
  async #rest(): Promise<void> {
    const { data, changes } = this.#parts;
    const consumer = this.#consumer;
    this.#consumer = undefined;
    await consumer?.stop();
    if (!this.#consumer && data.all(cursors).has(CONSUMER)) await changes.forget(CONSUMER);
  }
}
