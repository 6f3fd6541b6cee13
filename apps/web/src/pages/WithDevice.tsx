import { Button } from '@mantine/core';
import type { DeviceDetail } from '@twinseal/server/api/fleet';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useDevice, useThingIdInPath } from '../lib/device.ts';
import { Spinner } from '../ui/Loaded.tsx';
import { ErrorNote } from '../ui/Note.tsx';
import { Page } from '../ui/Page.tsx';

/** Draws a page for the device that the address names, live, or says why it cannot. */
export function WithDevice({ children }: { children: (device: DeviceDetail) => ReactNode }): ReactNode {
  const thingId = useThingIdInPath();
  const { device, error } = useDevice(thingId);
  if (device) return children(device);
  if (!error) return <Spinner />;
  return (
    <Page title={thingId}>
      <ErrorNote error={error} />
      <Button component={Link} href="/fleet" variant="default" mr="auto">
        Back to the fleet
      </Button>
    </Page>
  );
}
