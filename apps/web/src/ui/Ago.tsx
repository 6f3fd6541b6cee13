import type { ReactNode } from 'react';
import { useClock } from '../lib/clock.ts';
import { formatRelative, formatTime } from '../lib/format.ts';

/** A time as "3 min ago", kept current, with the exact time on hover. */
export function Ago({ time }: { time: number | null | undefined }): ReactNode {
  const words = useClock((now) => (time ? formatRelative(time, now) : ''));
  if (!time) return 'never';
  return (
    <time dateTime={new Date(time).toISOString()} title={formatTime(time)} style={{ whiteSpace: 'nowrap' }}>
      {words}
    </time>
  );
}
