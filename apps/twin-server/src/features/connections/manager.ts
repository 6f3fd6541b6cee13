import { hostname } from 'node:os';
import { ApiError } from '../../base/errors.ts';
import type { Json } from '../../base/json/json.ts';
import { quote } from '../../base/json/keys.ts';
import type { Services } from '../feature.ts';
import { forgetRetained } from './home-assistant/record.ts';
import { losses } from './record.ts';
import { Reports } from './runtime/reports.ts';
import { Supervisor } from './runtime/supervisor.ts';
import type { ConnectionLogs, ConnectionOverview } from './schemas.ts';
import { type Call, ConnectionStore, type Shown } from './store.ts';
import { connectionFailed, tryConnection } from './trial.ts';
import { logsOf, metricsOf, statusOf, summaryOf } from './views.ts';

const USUAL_PORTS: Record<string, number> = { 'mqtt:': 1883, 'mqtts:': 8883, 'ws:': 80, 'wss:': 443 };

/** All that can be done with connections. A server loads it only when one exists or is asked for. */
export class Manager {
  readonly store: ConnectionStore;
  readonly supervisor: Supervisor;
  readonly #services: Services;
  readonly #reports: Reports;
  readonly #commands = new Map<string, (call: Call) => Promise<unknown>>([
    ['connectivity.commands:openConnection', (call) => this.#open(call)],
    ['connectivity.commands:closeConnection', (call) => this.#settled(this.store.command(call, 'close'))],
    ['connectivity.commands:resetConnectionMetrics', ({ id }) => this.#resetMetrics(id)],
    ['connectivity.commands:enableConnectionLogs', ({ id }) => this.#reports.gather(id, 'log-successes')],
    ['connectivity.commands:resetConnectionLogs', ({ id }) => this.#reports.gather(id, 'reset-log')],
    ['twinseal.commands:skipBacklog', (call) => this.#settled(this.store.command(call, 'skip'))],
  ]);

  constructor(services: Services) {
    this.#services = services;
    this.store = new ConnectionStore(services);
    this.supervisor = new Supervisor(services);
    this.#reports = new Reports(services, this.supervisor);
  }

  save(call: Call, body: Json | undefined): Promise<Shown & { isNew: boolean }> {
    return this.#settled(this.store.save(call, this.store.read(call.id, body)));
  }

  test(id: string, body: Json | undefined): Promise<void> {
    return tryConnection(this.store.read(id, body));
  }

  async remove(call: Call): Promise<void> {
    await this.#settled(this.store.remove(call));
    await forgetRetained(this.#services.data, call.id);
  }

  async command(call: Call, name: string): Promise<void> {
    const command = this.#commands.get(name);
    if (command === undefined) {
      const known = `The commands are ${[...this.#commands.keys()].join(', ')}.`;
      throw new ApiError(400, 'connectivity:command.invalid', `${quote(name)} is not a command.`, known);
    }
    this.store.find(call.id);
    await command(call);
  }

  async status(id: string): Promise<object> {
    const { connection, record } = this.store.find(id);
    return statusOf(connection, record.modified, await this.#reports.gather(id, 'state'));
  }

  async metrics(id: string): Promise<object> {
    return metricsOf(this.store.find(id).connection, await this.#reports.gather(id, 'state'));
  }

  async logs(id: string): Promise<ConnectionLogs> {
    return logsOf(this.store.find(id).connection.id, await this.#reports.gather(id, 'log'));
  }

  async overview(): Promise<ConnectionOverview> {
    const items = this.store.list().map(async ({ connection, record }) => {
      const lostAt = Math.max(0, ...record.cursors.map((name) => this.#services.data.get(losses, name) ?? 0));
      const summary = summaryOf(connection, await this.#reports.gather(connection.id, 'state'));
      return { ...summary, revision: record.revision, ...(lostAt > 0 && { lostAt }) };
    });
    return { items: await Promise.all(items), deviceBrokers: this.#deviceBrokers() };
  }

  async #settled<Result>(change: Promise<Result>): Promise<Result> {
    const result = await change;
    await this.supervisor.reconcile();
    return result;
  }

  /** As in Ditto, it stays open and keeps trying even if this attempt fails. */
  async #open(call: Call): Promise<void> {
    await this.store.command(call, 'open');
    const lines = (await this.#reports.gather(call.id, 'connect')).flatMap(({ line }) => line ?? []);
    if (lines.length > 0 && lines.every(({ state }) => state === 'open')) return;
    throw connectionFailed(lines.find(({ problem }) => problem)?.problem ?? 'It has not connected yet.');
  }

  async #resetMetrics(id: string): Promise<void> {
    const { data } = this.#services;
    const lost = this.store.find(id).record.cursors.filter((name) => data.get(losses, name));
    await data.transact((transaction) => {
      for (const name of lost) transaction.write(losses, name, null);
    });
    await this.#reports.gather(id, 'reset-counts');
  }

  #deviceBrokers(): string[] {
    const { url, alternatives } = this.#services.brokerAddress.locate();
    const known = [url, ...alternatives].flatMap((address) => {
      const { protocol, hostname: host, port } = new URL(address);
      const names = [host.toLowerCase()];
      if (/^(?:127\.|localhost$|\[::1\]$)/.test(host))
        names.push('127.0.0.1', 'localhost', '[::1]', hostname().toLowerCase());
      return names.map((name) => `${name}:${port || USUAL_PORTS[protocol]}`);
    });
    return [...new Set(known)];
  }
}
