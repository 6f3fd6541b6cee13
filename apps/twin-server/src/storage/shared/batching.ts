import { ApiError } from '../../base/errors.ts';

export const MAX_BACKLOG = 50_000;
export const MAX_BATCH_WRITES = 2000;
/** In characters of JSON. */
export const MAX_BATCH_SIZE = 4 * 1024 * 1024;

export function overloaded(): ApiError {
  const message = 'Too many writes are waiting; this one was not made.';
  return new ApiError(503, 'storage:overloaded', message).withHeader('retry-after', '1');
}
