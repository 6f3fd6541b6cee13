import { Anchor, Group } from '@mantine/core';
import type { DeviceDetail } from '@twinseal/server/api/fleet';
import type { ReactNode } from 'react';
import { Link, useParams } from 'wouter';
import { CommandLog } from '../features/controls/CommandLog.tsx';
import { Controls } from '../features/controls/Controls.tsx';
import { Desired } from '../features/controls/Desired.tsx';
import { EventBrowser } from '../features/events/EventBrowser.tsx';
import { EventList } from '../features/events/EventList.tsx';
import { About } from '../features/readings/About.tsx';
import { Readings } from '../features/readings/Readings.tsx';
import { deviceHref } from '../lib/device.ts';
import { Ago } from '../ui/Ago.tsx';
import { Columns, Page } from '../ui/Page.tsx';
import { Panel } from '../ui/Panel.tsx';
import { STATUS_LOOKS, StatusTags } from '../ui/Status.tsx';
import { TabLinks } from '../ui/TabLinks.tsx';
import { Tag } from '../ui/Tag.tsx';
import { WithDevice } from './WithDevice.tsx';

function Summary({ device }: { device: DeviceDetail }): ReactNode {
  return (
    <Group gap="0.25rem 0.5rem">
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

function Live({ device }: { device: DeviceDetail }): ReactNode {
  const aside = (
    <>
      <Controls device={device} />
      <Panel title="Security" flush>
        <EventList query={{ thingId: device.thingId, loud: true, limit: 4 }} />
      </Panel>
      <About device={device} />
    </>
  );
  return (
    <Columns aside={aside}>
      <Readings device={device} />
      <Desired device={device} />
    </Columns>
  );
}

function Device({ device }: { device: DeviceDetail }): ReactNode {
  const { tab } = useParams();
  const { thingId } = device;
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
      <TabLinks
        label="Device"
        base={deviceHref(thingId)}
        current={tab}
        tabs={[
          { slug: '', label: 'Live', content: <Live device={device} /> },
          { slug: 'commands', label: 'Commands', content: <CommandLog device={device} /> },
          { slug: 'security', label: 'Security', content: <EventBrowser thingId={thingId} /> },
        ]}
      />
    </Page>
  );
}

export default function DevicePage(): ReactNode {
  return <WithDevice>{(device) => <Device device={device} />}</WithDevice>;
}
