import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Issuer } from '../../../link/acks/issuer.ts';
import type { Services } from '../../feature.ts';
import { declaredLabels } from '../definition/labels.ts';
import { masked } from '../definition/secrets.ts';
import type { StoredConnection } from '../record.ts';
import type { Connection } from '../schemas.ts';
import type { Incoming } from '../transports/transport.ts';
import { TRANSPORTS } from '../transports/transports.ts';
import { mappersOf } from './engines.ts';
import { Line } from './line.ts';
import type { Monitor } from './monitor.ts';
import { RunningSource } from './source.ts';
import type { Surroundings } from './surroundings.ts';
import { RunningTarget } from './target.ts';
import { giveWeakAcks } from './weak-acks.ts';

const LEAVING_MS = 2000;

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
      declared: new Issuer(services.acks, declaredLabels(connection.id, connection.sources)),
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
    giveWeakAcks(around, this.targets);
  }

  /** The broker goes on keeping messages for those of its sources' addresses that are `stillWanted`. */
  async stop(stillWanted: readonly string[], isDeleted: boolean): Promise<void> {
    const { connection, isOwner } = this.assignment;
    const addresses = connection.sources.flatMap((source) => source.addresses);
    const unwanted = isOwner ? addresses.filter((address) => !stillWanted.includes(address)) : [];
    const { session } = this.line;
    if (session) {
      const done = Promise.allSettled([
        unwanted.length > 0 && session.unsubscribe?.(unwanted),
        ...this.targets.map((target) => target.leave(isDeleted)),
      ]);
      await Promise.race([done, sleep(LEAVING_MS, undefined, { ref: false })]);
    }
    this.#stopping.abort();
    await Promise.all([this.line.finished, ...this.targets.map(({ finished }) => finished)]);
  }

  async #receive(message: Incoming): Promise<boolean> {
    return !(await Promise.all(this.#sources.map((source) => source.receive(message)))).includes(false);
  }
}
