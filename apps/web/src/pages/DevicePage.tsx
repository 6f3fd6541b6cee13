import { Anchor, Button, Group } from '@mantine/core';
import type { DeviceDetail } from '@twinseal/server/api/fleet';
import { lazy, type ReactNode } from 'react';
import { Link, useParams } from 'wouter';
import { EventBrowser } from '../features/events/EventBrowser.tsx';
import { Groups } from '../features/groups/Groups.tsx';
import { LegacyKey, LegacyWarnings } from '../features/legacy/Legacy.tsx';
import { awaitsNewBundle, deviceHref } from '../lib/device.ts';
import { useGet } from '../lib/query.ts';
import { Ago } from '../ui/Ago.tsx';
import { Note } from '../ui/Note.tsx';
import { Page } from '../ui/Page.tsx';
import { STATUS_LOOKS, StatusTags } from '../ui/Status.tsx';
import { TabLinks } from '../ui/TabLinks.tsx';
import { Tag } from '../ui/Tag.tsx';
import { DeviceLive } from './DeviceLive.tsx';
import { FEATURES } from './features.ts';
import { WithDevice } from './WithDevice.tsx';

const DeviceKey = lazy(() => import('../features/keys/DeviceKey.tsx'));
const FEATURE_TABS = FEATURES.flatMap(({ deviceTabs = [] }) =>
  deviceTabs.map((tab) => ({ ...tab, Content: lazy(tab.load) })),
);

function Summary({ device }: { device: DeviceDetail }): ReactNode {
  return (
    <Group gap="0.25rem 0.75rem">
      <StatusTags device={device} />
      {device.simulated && <Tag {...STATUS_LOOKS.simulated} />}
      {device.site && (
        <Anchor component={Link} href={`/fleet?site=${device.site.id}`}>
          <bdi>{device.site.name}</bdi>
        </Anchor>
      )}
      {device.name && <code>{device.thingId}</code>}
      {device.lastSeen !== null && (
        <span>
          Last heard <Ago time={device.lastSeen} />
        </span>
      )}
    </Group>
  );
}

function LockedOut({ device }: { device: DeviceDetail }): ReactNode {
  const load = device.may.downloadBundle && (
    <Button component={Link} href={deviceHref(device.thingId, 'connect')} size="xs" variant="default">
      Load it
    </Button>
  );
  return (
    <Note tone="warn" title="It is locked out until its new bundle is loaded." action={load}>
      It got a new key <Ago time={device.key?.issuedAt} />, and has not been heard since.
    </Note>
  );
}

function Device({ device }: { device: DeviceDetail }): ReactNode {
  const { tab } = useParams();
  const { thingId, link, may } = device;
  const imported = useGet('/api/fleet/legacy-devices/{thingId}', { path: { thingId }, enabled: link.legacy });
  const legacy = link.legacy ? imported.data : undefined;
  const keys = (
    <>
      {(device.key || !link.legacy) && <DeviceKey device={device} />}
      {legacy && <LegacyKey device={legacy} mayManage={may.editPolicy} />}
      <Groups thingId={thingId} />
    </>
  );
  const tabs = [
    { slug: '', label: 'Live', order: 0, content: <DeviceLive device={device} /> },
    { slug: 'key', label: 'Key', order: 40, content: keys },
    { slug: 'security', label: 'Security', order: 60, content: <EventBrowser thingId={thingId} /> },
    ...FEATURE_TABS.filter(({ when }) => when?.(device) ?? true).map(({ Content, ...tab }) => ({
      ...tab,
      content: <Content device={device} />,
    })),
  ];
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
      {awaitsNewBundle(device) && <LockedOut device={device} />}
      {legacy && <LegacyWarnings device={legacy} />}
      <TabLinks
        label="Device"
        base={deviceHref(thingId)}
        current={tab}
        tabs={tabs.toSorted((a, b) => a.order - b.order)}
      />
    </Page>
  );
}

export default function DevicePage(): ReactNode {
  return <WithDevice>{(device) => <Device device={device} />}</WithDevice>;
}
