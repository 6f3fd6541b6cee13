import { Anchor } from '@mantine/core';
import {
  IconAlertTriangle,
  IconBellRinging,
  IconCircleCheck,
  IconPlugConnectedX,
  IconShieldX,
} from '@tabler/icons-react';
import type { Overview } from '@twinseal/server/api/fleet';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { formatNumber } from '../../lib/format.ts';
import { Ago } from '../../ui/Ago.tsx';
import { DeviceLink } from '../../ui/DeviceLink.tsx';
import { Empty } from '../../ui/Empty.tsx';
import { Feed, FeedItem } from '../../ui/Feed.tsx';
import { Panel } from '../../ui/Panel.tsx';

const SHOWN = 6;

const REASONS = {
  alert: { icon: IconBellRinging, tone: 'bad' },
  security: { icon: IconShieldX, tone: 'bad' },
  fault: { icon: IconAlertTriangle, tone: 'warn' },
  offline: { icon: IconPlugConnectedX, tone: 'warn' },
} as const;

export function Attention({ overview: { attention, counts } }: { overview: Overview }): ReactNode {
  const more = counts.attention > SHOWN && (
    <Anchor component={Link} href="/fleet?status=attention">
      See all {formatNumber(counts.attention)}
    </Anchor>
  );
  return (
    <Panel title="Needs attention" actions={more} flush>
      {attention.length === 0 ? (
        <Empty icon={IconCircleCheck} title="All is well">
          No alert is firing, no sensor has failed and no device has gone silent.
        </Empty>
      ) : (
        <Feed label="Devices that need attention">
          {attention.slice(0, SHOWN).map(({ thingId, name, reason, message, since }) => (
            <FeedItem
              key={thingId}
              {...REASONS[reason]}
              title={
                <DeviceLink thingId={thingId} name={name} tab={reason === 'security' ? reason : undefined} />
              }
              meta={
                <>
                  {since !== null && (
                    <>
                      <Ago time={since} /> ·{' '}
                    </>
                  )}
                  {message}
                </>
              }
            />
          ))}
        </Feed>
      )}
    </Panel>
  );
}
