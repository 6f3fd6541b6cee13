import type { Logger } from 'pino';
import type { Issuer } from '../../../link/acks/issuer.ts';
import type { Services } from '../../feature.ts';
import type { Connection } from '../schemas.ts';
import type { Transport } from '../transports/transport.ts';
import type { Mappers } from './engines.ts';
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
  /** For the `declaredAcks` of all its sources, which its targets ask their receivers for. */
  readonly declared: Issuer;
  /** True on the one server that reads its sources and passes on the live channel. */
  readonly isOwner: boolean;
  /** Aborts when the connection is closed or changed, or the server stops. */
  readonly signal: AbortSignal;
}
