import type { BaseLogger } from 'pino';
import { ApiError } from '../../base/errors.ts';

/** What to tell the client of an open connection about a failure. A fault of ours is logged instead. */
export function asRefusal(error: unknown, log: Pick<BaseLogger, 'error'>): ApiError {
  if (error instanceof ApiError) return error;
  log.error({ err: error }, 'Stream failed');
  return new ApiError(500, 'internalerror', 'The server failed to answer.', 'Its log gives the cause.');
}
