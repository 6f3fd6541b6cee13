import type { DeviceDetail } from '@twinseal/server/api/fleet';
import type { ReactNode } from 'react';
import { EventList } from '../features/events/EventList.tsx';
import { FirstMessage } from '../features/register/FirstMessage.tsx';
import { Instructions } from '../features/register/Instructions.tsx';
import { SerialSetup } from '../features/serial/SerialSetup.tsx';
import { WifiSteps } from '../features/serial/WifiSteps.tsx';
import { DownloadBundle } from '../ui/DownloadBundle.tsx';
import { Page } from '../ui/Page.tsx';
import { Panel } from '../ui/Panel.tsx';
import { WithDevice } from './WithDevice.tsx';

function Connect({ device }: { device: DeviceDetail }): ReactNode {
  const { thingId, name, key, may } = device;
  return (
    <Page
      title={`Connect ${name ?? thingId}`}
      lead={
        key &&
        !key.ownKey && (
          <>
            Its bundle points to <code>{key.brokerUrl}</code>. To change that, download it again.
          </>
        )
      }
      actions={
        key &&
        key.state !== 'revoked' &&
        may.downloadBundle && <DownloadBundle thingId={thingId} status={key} />
      }
    >
      <FirstMessage device={device} />
      {device.openEvents > 0 && (
        <Panel title="Something arrived, and was refused" flush>
          <EventList query={{ thingId, open: true }} explained />
        </Panel>
      )}
      {key?.ownKey ? (
        <WifiSteps />
      ) : (
        <Instructions thingId={thingId} serial={may.downloadBundle && <SerialSetup thingId={thingId} />} />
      )}
    </Page>
  );
}

export default function ConnectPage(): ReactNode {
  return <WithDevice>{(device) => <Connect device={device} />}</WithDevice>;
}
