import { statfsSync } from 'node:fs';

/** Less than a commit may need. */
const LEAST_FREE_BYTES = 1024 * 1024;

/** Whether the disk that holds `path` is as good as full. False if that cannot be told. */
export function isDiskFull(path: string): boolean {
  try {
    const { bavail, bsize, blocks } = statfsSync(path);
    return blocks > 0 && bavail * bsize < LEAST_FREE_BYTES;
  } catch {
    return false;
  }
}
