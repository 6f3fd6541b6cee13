import { Button } from '@mantine/core';
import { IconAntenna, IconCheck } from '@tabler/icons-react';
import type { DeviceDetail } from '@twinseal/server/api/fleet';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { awaitsNewBundle, deviceHref } from '../../lib/device.ts';
import { Sheet } from '../../ui/Panel.tsx';
import classes from './Register.module.css';
import { Steps } from './Steps.tsx';

export function FirstMessage({ device }: { device: DeviceDetail }): ReactNode {
  const waiting = device.lastSeen === null || awaitsNewBundle(device);
  return (
    <>
      <Steps done={waiting ? 1 : 3} />
      <Sheet>
        <div className={classes.beacon}>
          <span className={classes.lamp} data-waiting={waiting || undefined}>
            {waiting ? <IconAntenna aria-hidden /> : <IconCheck stroke={2.5} aria-hidden />}
          </span>
          <div role="status">
            <h2>{waiting ? 'Waiting for the first message' : 'The first message has arrived'}</h2>
            <p>
              {waiting
                ? 'Start the device in one of the ways below. This page notices by itself.'
                : 'It was sealed on the device and opened here. The broker saw only ciphertext.'}
            </p>
          </div>
          {!waiting && (
            <Button component={Link} href={deviceHref(device.thingId)}>
              Open the device
            </Button>
          )}
        </div>
      </Sheet>
    </>
  );
}
