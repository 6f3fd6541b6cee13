import { getHeapStatistics } from 'node:v8';
import { ApiError } from './errors.ts';

const HEAP_FULL = 0.85;

/** Call before storing something new. It stops all users together, admins too, short of a crash. */
export function checkHeap(): void {
  const { used_heap_size: used, heap_size_limit: limit } = getHeapStatistics();
  if (used < limit * HEAP_FULL) return;
  throw new ApiError(
    507,
    'storage:memory.full',
    "The server's memory is nearly full, so nothing was added.",
    'Delete things, or start it with a larger heap, as with NODE_OPTIONS=--max-old-space-size=8192.',
  );
}
