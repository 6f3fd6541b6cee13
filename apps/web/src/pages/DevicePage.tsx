import { Anchor, Group } from '@mantine/core';
import type { DeviceDetail } from '@twinseal/server/api/fleet';
import type { LegacyDevice } from '@twinseal/server/api/legacy';
import { lazy, type ReactNode } from 'react';
import { Link, useParams } from 'wouter';
import { CommandLog } from '../features/controls/CommandLog.tsx';
import { EventBrowser } from '../features/events/EventBrowser.tsx';
import { Groups } from '../features/groups/Groups.tsx';
import { LegacyKey, LegacyWarnings } from '../features/legacy/Legacy.tsx';
import { path } from '../lib/api.ts';
import { deviceHref } from '../lib/device.ts';
import { useGet } from '../lib/query.ts';
import { Ago } from '../ui/Ago.tsx';
import { Page } from '../ui/Page.tsx';
import { STATUS_LOOKS, StatusTags } from '../ui/Status.tsx';
import { TabLinks } from '../ui/TabLinks.tsx';
import { Tag } from '../ui/Tag.tsx';
import { DeviceLive } from './DeviceLive.tsx';
import { WithDevice } from './WithDevice.tsx';

const History = lazy(() => import('../features/history/History.tsx'));
const Twin = lazy(() => import('../features/twin/Twin.tsx'));
const DeviceKey = lazy(() => import('../features/keys/DeviceKey.tsx'));
const Frames = lazy(() => import('../features/frames/Frames.tsx'));
const ThingAccess = lazy(() => import('../features/policy/ThingAccess.tsx'));

function Summary({ device }: { device: DeviceDetail }): ReactNode {
  return (
    <Group gap="0.25rem 0.75rem">
      <StatusTags device={device} />
      {device.simulated && <Tag {...STATUS_LOOKS.simulated} />}
      {device.name && <code>{device.thingId}</code>}
      {device.lastSeen !== null && (
        <span>
          Last heard <Ago time={device.lastSeen} />
        </span>
      )}
    </Group>
  );
}

function Device({ device }: { device: DeviceDetail }): ReactNode {
  const { tab } = useParams();
  const { thingId, link, may } = device;
  const imported = useGet<LegacyDevice>(path`/api/fleet/legacy-devices/${thingId}`, { enabled: link.legacy });
  const legacy = link.legacy ? imported.data : undefined;
  const keys = legacy ? (
    <LegacyKey device={legacy} mayManage={may.editPolicy} />
  ) : (
    <>
      <DeviceKey device={device} />
      <Groups thingId={thingId} />
    </>
  );
  return (
    <Page
      title={device.name ?? thingId}
      above={
        <Anchor component={Link} href="/fleet">
          Fleet
        </Anchor>
      }
      lead={<Summary device={device} />}
    >
      {legacy && <LegacyWarnings device={legacy} />}
      <TabLinks
        label="Device"
        base={deviceHref(thingId)}
        current={tab}
        tabs={[
          { slug: '', label: 'Live', content: <DeviceLive device={device} /> },
          { slug: 'history', label: 'History', content: <History device={device} /> },
          { slug: 'commands', label: 'Commands', content: <CommandLog device={device} /> },
          { slug: 'twin', label: 'Twin', content: <Twin device={device} /> },
          { slug: 'key', label: 'Key', content: keys },
          device.key !== null && {
            slug: 'broker',
            label: 'Broker view',
            content: <Frames thingId={thingId} />,
          },
          { slug: 'security', label: 'Security', content: <EventBrowser thingId={thingId} /> },
          { slug: 'access', label: 'Access', content: <ThingAccess device={device} /> },
        ]}
      />
    </Page>
  );
}

export default function DevicePage(): ReactNode {
  return <WithDevice>{(device) => <Device device={device} />}</WithDevice>;
}
