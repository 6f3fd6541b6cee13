import type { Logger } from 'pino';
import { ApiError } from '../../base/errors.ts';

const QUIET_MS = 10_000;

/** A full disk fails every reading, and the log must not add to the trouble: one line per ten seconds. */
export function failureLog(log: Logger): (error: unknown) => void {
  let quietUntil = 0;
  let failures = 0;
  return (error) => {
    failures++;
    if (performance.now() < quietUntil) return;
    quietUntil = performance.now() + QUIET_MS;
    if (error instanceof ApiError)
      log.warn({ failures }, `Devices keep their readings for now. ${error.message}`);
    else log.error({ err: error, failures }, 'The link could not finish a step.');
    failures = 0;
  };
}
