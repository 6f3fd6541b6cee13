import { PARTITION_COUNT } from '../../storage/contract/cluster.ts';
import type { Foundation } from '../../storage/foundation.ts';

/** A server that was killed keeps its partitions for a few seconds, and that is no fault. */
const PATIENCE_SECONDS = 15;
const REMINDER_SECONDS = 60;

const COMPLAINT =
  'Several servers share this database, and this one runs the embedded broker, which the others cannot hear. ' +
  'Devices that connect to it are ignored unless their partition is here. ' +
  'Give every server the same TWINSEAL_BROKER_URL, or run one server only.';

/** An embedded broker serves one server. While another shares the database, this logs an error and fails `/health`. */
export function requireSingleServer({
  cluster,
  lifecycle,
  log,
  readiness,
}: Pick<Foundation, 'cluster' | 'lifecycle' | 'log' | 'readiness'>): void {
  let seconds = 0;
  lifecycle.every(1000, () => {
    seconds = cluster.partitions.size === PARTITION_COUNT ? 0 : seconds + 1;
    if (seconds % REMINDER_SECONDS === PATIENCE_SECONDS) log.error(COMPLAINT);
  });
  readiness.set('outside-broker', () => seconds < PATIENCE_SECONDS);
}
