import type { DeviceDetail } from '@twinseal/server/api/fleet';
import { lazy, type ReactNode, Suspense } from 'react';
import { AlertList } from '../features/alerts/AlertList.tsx';
import { Controls } from '../features/controls/Controls.tsx';
import { Desired } from '../features/controls/Desired.tsx';
import { EventList } from '../features/events/EventList.tsx';
import { About } from '../features/readings/About.tsx';
import { Readings } from '../features/readings/Readings.tsx';
import { DeviceType } from '../features/types/DeviceType.tsx';
import { Columns } from '../ui/Page.tsx';
import { Panel } from '../ui/Panel.tsx';

const DeviceMap = lazy(() => import('../features/map/DeviceMap.tsx'));

function Whereabouts({ device: { thingId, name, status, thing } }: { device: DeviceDetail }): ReactNode {
  const { latitude, longitude } = thing.features?.location?.properties ?? {};
  if (typeof latitude !== 'number' || typeof longitude !== 'number') return null;
  return (
    <Suspense>
      <DeviceMap thingId={thingId} name={name} status={status} latitude={latitude} longitude={longitude} />
    </Suspense>
  );
}

/** The first tab of a device's page. */
export function DeviceLive({ device }: { device: DeviceDetail }): ReactNode {
  const { thingId } = device;
  const aside = (
    <>
      <Controls device={device} />
      {device.firingAlerts > 0 && <AlertList state="firing" thingId={thingId} />}
      <Panel title="Security" flush>
        <EventList query={{ thingId, loud: true, limit: 4 }} />
      </Panel>
      <DeviceType device={device} />
      <About device={device} />
    </>
  );
  return (
    <Columns aside={aside}>
      <Readings device={device} />
      <Whereabouts device={device} />
      <Desired device={device} />
    </Columns>
  );
}
