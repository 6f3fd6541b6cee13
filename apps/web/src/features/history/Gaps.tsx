import { Text } from '@mantine/core';
import { GAP_WORDS } from '@twinseal/server/api/gap-words';
import type { Gap } from '@twinseal/server/api/series';
import type { ReactNode } from 'react';
import { count, formatDuration, formatTime, SECOND } from '../../lib/format.ts';

const LISTED = 3;

const lengthOf = ({ from, to }: Gap): number => to - from;

/** The longest gaps of a chart in words. */
export function Gaps({ gaps }: { gaps: Gap[] }): ReactNode {
  if (gaps.length === 0) return null;
  const longest = gaps.toSorted((one, other) => lengthOf(other) - lengthOf(one)).slice(0, LISTED);
  return (
    <Text component="ul" size="xs" c="dimmed" m={0} pl="md" aria-label="Gaps">
      {gaps
        .filter((gap) => longest.includes(gap))
        .map((gap) => (
          <li key={`${gap.from} ${gap.cause}`} title={GAP_WORDS[gap.cause].meaning}>
            {GAP_WORDS[gap.cause].name}: {formatDuration(Math.ceil(lengthOf(gap) / SECOND) * SECOND)} from{' '}
            {formatTime(gap.from)}
            {gap.readings ? `, ${count(gap.readings, 'reading')}` : ''}
          </li>
        ))}
      {gaps.length > LISTED && <li>{count(gaps.length - LISTED, 'shorter gap')}. The CSV lists them all.</li>}
    </Text>
  );
}
