import { Group, Text } from '@mantine/core';
import type { Overview } from '@twinseal/server/api/fleet';
import type { ReactNode } from 'react';
import { formatNumber, MINUTE } from '../../lib/format.ts';
import { useGet } from '../../lib/query.ts';
import { Note } from '../../ui/Note.tsx';
import { Panel } from '../../ui/Panel.tsx';
import classes from './Overview.module.css';

const WINDOW_MS = 5 * MINUTE;

export function Rate({ overview: { rate, readingsPerSecond } }: { overview: Overview }): ReactNode {
  if (readingsPerSecond === null) return null;
  const peak = Math.max(0, ...rate.map(([, value]) => value));
  const end = rate.at(-1)?.[0] ?? 0;
  const x = (time: number): number => 100 - ((end - time) / WINDOW_MS) * 100;
  const line = rate.map(([time, value]) => `${x(time)},${99 - (value / (peak || 1)) * 94}`).join(' ');
  return (
    <Panel title="Message rate" actions={<b>{formatNumber(readingsPerSecond)} readings/s</b>}>
      <div>
        <svg
          className={classes.rate}
          viewBox="0 0 100 100"
          preserveAspectRatio="none"
          role="img"
          aria-label="Readings a second over the last five minutes"
        >
          <polygon points={`${x(rate[0]?.[0] ?? end)},100 ${line} 100,100`} />
          <polyline points={line} />
        </svg>
        <Group justify="space-between" mt={4}>
          {['5 min ago', `peak ${formatNumber(peak)}/s`, 'now'].map((words) => (
            <Text key={words} size="xs" c="dimmed">
              {words}
            </Text>
          ))}
        </Group>
      </div>
    </Panel>
  );
}

export function BrokerWarning(): ReactNode {
  const broker = useGet('/api/fleet/broker', { every: 5000 }).data;
  if (broker?.connected !== false) return null;
  return (
    <Note tone="bad" title="The server cannot reach its broker.">
      It keeps trying. Devices hold their readings meanwhile, as far as their queues allow.
    </Note>
  );
}
