import { Progress, Text } from '@mantine/core';
import {
  IconAlertTriangle,
  IconCheck,
  IconClock,
  IconDownload,
  IconPlayerPause,
  IconPlayerPlay,
  IconRefresh,
} from '@tabler/icons-react';
import type { DeviceUpdate, FirmwareRollout, RolloutState, UpdateState } from '@twinseal/server/api/updates';
import type { ReactNode } from 'react';
import { formatNumber } from '../../lib/format.ts';
import { Ago } from '../../ui/Ago.tsx';
import type { Column } from '../../ui/DataTable.tsx';
import { type Look, Tag } from '../../ui/Tag.tsx';

export const ROLLOUT_LOOKS: Record<RolloutState, Look> = {
  preparing: { label: 'Preparing', tone: 'quiet', icon: IconClock },
  running: { label: 'Running', tone: 'calm', icon: IconPlayerPlay },
  halted: { label: 'Halted', tone: 'bad', icon: IconPlayerPause },
  finished: { label: 'Finished', tone: 'good', icon: IconCheck },
  cancelled: { label: 'Cancelled', tone: 'quiet' },
};

export const UPDATE_LOOKS: Record<UpdateState, Look> = {
  installed: { label: 'Installed', tone: 'good', icon: IconCheck },
  'on-trial': { label: 'On trial', tone: 'calm', icon: IconRefresh },
  loading: { label: 'Loading', tone: 'calm', icon: IconDownload },
  waiting: { label: 'Waiting', tone: 'quiet', icon: IconClock },
  failed: { label: 'Failed', tone: 'bad', icon: IconAlertTriangle },
  skipped: { label: 'Skipped', tone: 'quiet' },
};

export const UPDATE_STATES = Object.keys(UPDATE_LOOKS) as UpdateState[];

/** A bar of the devices that are through, and the counts in words. */
export function RolloutProgress({ counts }: Pick<FirmwareRollout, 'counts'>): ReactNode {
  const total = UPDATE_STATES.reduce((sum, state) => sum + counts[state], -counts.skipped) || 1;
  const parts = {
    '--good': counts.installed,
    '--accent': counts.loading + counts['on-trial'],
    '--bad': counts.failed,
  };
  const words = UPDATE_STATES.filter((state) => counts[state] > 0).map(
    (state) => `${formatNumber(counts[state])} ${UPDATE_LOOKS[state].label.toLowerCase()}`,
  );
  return (
    <div style={{ width: '100%' }}>
      <Progress.Root aria-hidden mb={4}>
        {Object.entries(parts).map(([colour, amount]) => (
          <Progress.Section key={colour} value={(100 * amount) / total} color={`var(${colour})`} />
        ))}
      </Progress.Root>
      <Text size="sm">{words.join(', ') || 'Its devices have been deleted'}</Text>
    </div>
  );
}

export const UPDATE_COLUMNS: Column<DeviceUpdate>[] = [
  { title: 'State', tight: true, cell: ({ state }) => <Tag {...UPDATE_LOOKS[state]} /> },
  {
    title: 'Detail',
    cell: ({ state, percent, detail }) => (state === 'loading' ? `${percent}% loaded` : (detail ?? '—')),
  },
  { title: 'Changed', tight: true, cell: ({ at }) => <Ago time={at} /> },
];
