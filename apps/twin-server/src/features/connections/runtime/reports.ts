import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { type Channel, PARTITION_COUNT } from '../../../storage/contract/cluster.ts';
import type { Services } from '../../feature.ts';
import type { LogEntry } from '../schemas.ts';
import { CONNECT_TIMEOUT_MS } from '../transports/transport.ts';
import type { LineState } from './line.ts';
import type { Monitor, Tally } from './monitor.ts';
import type { Supervisor } from './supervisor.ts';
import type { TargetState } from './target.ts';

const PATIENCE_MS = 1500;

/** Those from `connect` on have an effect. */
export type Ask = 'state' | 'log' | 'connect' | 'reset-counts' | 'reset-log' | 'log-successes';

/** How a connection fares on one server. */
export interface Report {
  readonly server: string;
  readonly partitions: number;
  readonly isOwner: boolean;
  /** Absent where it does not run. */
  readonly line: LineState | undefined;
  readonly targets: TargetState[];
  readonly tallies: Tally[];
  readonly entries: LogEntry[];
  readonly verbose: Monitor['verbose'];
}

const QUESTIONS: Channel<{ ticket: string; id: string; ask: Ask }> = { name: 'connection-questions-v1' };
const ANSWERS: Channel<{ ticket: string; report: Report }> = { name: 'connection-answers-v1' };

/** Asks every server about a connection, and answers for this one. */
export class Reports {
  readonly #services: Services;
  readonly #supervisor: Supervisor;

  constructor(services: Services, supervisor: Supervisor) {
    const { cluster, lifecycle } = services;
    this.#services = services;
    this.#supervisor = supervisor;
    cluster.subscribe(QUESTIONS, ({ ticket, id, ask }) => {
      this.#answer(id, ask).then((report) => cluster.publish(ANSWERS, { ticket, report }), lifecycle.onError);
    });
  }

  /** It has heard all servers when their partitions add up, and does not wait long for a silent one. */
  gather(id: string, ask: Ask): Promise<Report[]> {
    const { cluster } = this.#services;
    const ticket = randomUUID();
    const reports: Report[] = [];
    return new Promise((resolve) => {
      const finish = (): void => {
        clearTimeout(timer);
        stop();
        resolve(reports.sort((a, b) => a.server.localeCompare(b.server)));
      };
      const timer = setTimeout(finish, PATIENCE_MS + (ask === 'connect' ? CONNECT_TIMEOUT_MS : 0));
      const stop = cluster.subscribe(ANSWERS, (answer) => {
        if (answer.ticket === ticket) reports.push(answer.report);
        if (reports.reduce((sum, { partitions }) => sum + partitions, 0) >= PARTITION_COUNT) finish();
      });
      cluster.publish(QUESTIONS, { ticket, id, ask });
    });
  }

  async #answer(id: string, ask: Ask): Promise<Report> {
    const { vault, cluster } = this.#services;
    if (ask === 'connect') {
      await vault.catchUp?.();
      await this.#supervisor.reconcile();
    }
    const [running, monitor] = [this.#supervisor.running.get(id), this.#supervisor.monitors.get(id)];
    const isOwner = running?.assignment.isOwner ?? false;
    if (ask === 'connect') await running?.line.tryNow();
    if (ask === 'reset-counts') monitor?.resetCounts();
    if (ask === 'log-successes') monitor?.logSuccesses();
    if (ask === 'reset-log') {
      monitor?.resetLog();
      if (isOwner) monitor?.tell('success', 'Successfully reset the logs.');
    }
    return {
      server: `${hostname()}:${process.pid}`,
      partitions: cluster.partitions.size,
      isOwner,
      line: running?.line.state,
      targets: running?.targets.map(({ state }) => state) ?? [],
      tallies: monitor?.tallies ?? [],
      entries: (ask === 'log' && monitor?.entries) || [],
      verbose: monitor?.isVerbose ? monitor.verbose : undefined,
    };
  }
}
