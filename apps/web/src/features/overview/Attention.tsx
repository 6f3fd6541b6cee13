import { Anchor } from '@mantine/core';
import {
  IconAlertTriangle,
  IconBellRinging,
  IconCircleCheck,
  IconEyeOff,
  IconHourglass,
  IconPencilOff,
  IconPlugConnectedX,
  IconShieldX,
} from '@tabler/icons-react';
import type { Overview } from '@twinseal/server/api/fleet';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { formatNumber } from '../../lib/format.ts';
import { useGet } from '../../lib/query.ts';
import { useChosenSite, useSiteHref } from '../../lib/sites.ts';
import { Ago } from '../../ui/Ago.tsx';
import { DeviceLink } from '../../ui/DeviceLink.tsx';
import { Empty } from '../../ui/Empty.tsx';
import { Feed, FeedItem } from '../../ui/Feed.tsx';
import { Spinner } from '../../ui/Loaded.tsx';
import { Panel } from '../../ui/Panel.tsx';

const SHOWN = 6;

const TABS: Partial<Record<keyof typeof REASONS, string>> = { security: 'security', muted: 'access' };

const REASONS = {
  alert: { icon: IconBellRinging, tone: 'bad' },
  muted: { icon: IconPencilOff, tone: 'bad' },
  security: { icon: IconShieldX, tone: 'bad' },
  fault: { icon: IconAlertTriangle, tone: 'warn' },
  offline: { icon: IconPlugConnectedX, tone: 'warn' },
} as const;

/** No device needs attention, which is an all-clear only if the user would be told of everything. */
function NothingListed({ partial }: Pick<Overview, 'partial'>): ReactNode {
  const site = useChosenSite();
  const events = useGet('/api/fleet/events', { query: { site, open: true, limit: 1 } }).data;
  if (partial)
    return (
      <Empty icon={IconHourglass} title="Still looking">
        Nothing needs attention among the devices counted so far.
      </Empty>
    );
  if (events === undefined) return <Spinner />;
  if (events.total > 0) {
    const look = (
      <Anchor component={Link} href="/security?show=open">
        See them
      </Anchor>
    );
    return (
      <Empty icon={IconShieldX} title="There are open security events" actions={look}>
        They belong to no device in your fleet.
      </Empty>
    );
  }
  if (events.hidden) {
    return (
      <Empty icon={IconEyeOff} title="Nothing that you may see">
        You see only a part of the fleet, so there may be alerts or events that are not shown.
      </Empty>
    );
  }
  return (
    <Empty icon={IconCircleCheck} title="All is well">
      No alert is firing, no sensor has failed and no device has gone silent.
    </Empty>
  );
}

export function Attention({ overview: { attention, counts, partial } }: { overview: Overview }): ReactNode {
  const inSite = useSiteHref();
  const more = counts.attention > SHOWN && (
    <Anchor component={Link} href={inSite('/fleet?status=attention')}>
      See all {formatNumber(counts.attention)}
    </Anchor>
  );
  return (
    <Panel title="Needs attention" actions={more} flush>
      {attention.length === 0 ? (
        <NothingListed partial={partial} />
      ) : (
        <Feed label="Devices that need attention">
          {attention.slice(0, SHOWN).map(({ thingId, name, reason, message, since }) => (
            <FeedItem
              key={thingId}
              {...REASONS[reason]}
              title={<DeviceLink thingId={thingId} name={name} tab={TABS[reason]} />}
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
