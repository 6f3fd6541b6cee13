import type { Logger } from 'pino';
import type { Principal } from '../../../core/identity/principal.ts';
import type { Services } from '../../feature.ts';
import type { Mappers } from '../mappers/engines.ts';
import type { Connection } from '../schemas.ts';
import type { Transport } from '../transports/transport.ts';
import type { Line } from './line.ts';
import type { Monitor } from './monitor.ts';

/** What the sources and targets of a running connection share. */
export interface Surroundings {
  readonly services: Services;
  readonly connection: Connection;
  readonly transport: Transport;
  readonly mappers: Mappers;
  readonly line: Line;
  readonly monitor: Monitor;
  readonly log: Logger;
  /** True on the one server that reads its sources and passes on the live channel. */
  readonly isOwner: boolean;
  /** Aborts when the connection is closed or changed, or the server stops. */
  readonly signal: AbortSignal;
}

/** Policies alone say what a connection may do: it gets nothing from its role, nor from a user of that name. */
export function principalOf(connectionId: string, subjects: readonly string[]): Principal {
  return { name: `connection ${connectionId}`, subject: subjects[0] ?? '', subjects, role: 'operator' };
}
