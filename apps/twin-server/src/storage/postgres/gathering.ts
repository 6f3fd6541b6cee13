import { PARTITION_COUNT } from '../contract/partitions.ts';

const ALONE_MS = 100;
const LONGEST_MS = 300;

/**
 * How long a server that owns so many partitions gathers work that can wait. A commit costs as much as dozens
 * of readings, so one that gets a third of them waits three times as long, and its batches stay as large.
 */
export function gatherMs(owned: number): number {
  return Math.min(LONGEST_MS, (ALONE_MS * PARTITION_COUNT) / owned);
}
