import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Services } from '../../feature.ts';
import { masked } from '../definition/secrets.ts';
import { mappersOf } from '../mappers/engines.ts';
import type { StoredConnection } from '../record.ts';
import type { Connection } from '../schemas.ts';
import type { Incoming } from '../transports/transport.ts';
import { TRANSPORTS } from '../transports/transports.ts';
import { Line } from './line.ts';
import type { Monitor } from './monitor.ts';
import { RunningSource } from './source.ts';
import type { Surroundings } from './surroundings.ts';
import { RunningTarget } from './target.ts';

const UNSUBSCRIBE_MS = 1000;

export interface Assignment {
  readonly record: StoredConnection;
  readonly connection: Connection;
  readonly isOwner: boolean;
}

/** An open connection, as far as this server runs it. */
export class RunningConnection {
  readonly assignment: Assignment;
  readonly line: Line;
  readonly targets: RunningTarget[];
  readonly #sources: RunningSource[];
  readonly #stopping = new AbortController();

  constructor(services: Services, assignment: Assignment, monitor: Monitor) {
    const { record, connection, isOwner } = assignment;
    const { signal } = this.#stopping;
    setMaxListeners(0, signal);
    const log = services.log.child({ connection: connection.id });
    const [transport, mappers] = [TRANSPORTS[connection.connectionType], mappersOf(connection)];
    const receive = (message: Incoming): Promise<boolean> => this.#receive(message);
    const line = new Line(connection, { role: isOwner ? 'owner' : 'helper', signal, receive }, monitor, log);
    const around: Surroundings = {
      services,
      connection,
      transport,
      mappers,
      line,
      monitor,
      log,
      isOwner,
      signal,
    };
    const shown = masked(connection).targets;
    this.assignment = assignment;
    this.line = line;
    this.#sources = isOwner ? connection.sources.map((source) => new RunningSource(around, source)) : [];
    this.targets = connection.targets.map(
      (target, index) =>
        new RunningTarget(around, target, shown[index]?.address ?? '', record.cursors[index] ?? ''),
    );
  }

  /** The broker goes on keeping messages for those of its sources' addresses that are `stillWanted`. */
  async stop(stillWanted?: readonly string[]): Promise<void> {
    const { connection, isOwner } = this.assignment;
    const addresses = connection.sources.flatMap((source) => source.addresses);
    const unwanted =
      stillWanted && isOwner ? addresses.filter((address) => !stillWanted.includes(address)) : [];
    if (unwanted.length > 0) {
      const done = this.line.session?.unsubscribe?.(unwanted).catch(() => undefined);
      await Promise.race([done, sleep(UNSUBSCRIBE_MS, undefined, { ref: false })]);
    }
    this.#stopping.abort();
    await Promise.all([this.line.finished, ...this.targets.map(({ finished }) => finished)]);
  }

  async #receive(message: Incoming): Promise<boolean> {
    return !(await Promise.all(this.#sources.map((source) => source.receive(message)))).includes(false);
  }
}
