import { Button } from '@mantine/core';
import { IconCpu, IconPlus } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { StartDemo } from '../features/demo/Demo.tsx';
import { useMe, useRole } from '../lib/session.ts';
import { Empty } from '../ui/Empty.tsx';

export function RegisterButton(): ReactNode {
  if (!useRole('operator')) return null;
  return (
    <Button component={Link} href="/register" leftSection={<IconPlus size={16} />}>
      Register a device
    </Button>
  );
}

/** What the overview and the fleet show before there is any device. */
export function FirstRun(): ReactNode {
  const { wholeFleet } = useMe();
  if (!useRole('operator')) {
    return (
      <Empty icon={IconCpu} title="No devices to show">
        None is registered yet, or none is shared with you. Ask an admin for access.
      </Empty>
    );
  }
  const actions = (
    <>
      <RegisterButton />
      <StartDemo />
    </>
  );
  return (
    <Empty icon={IconCpu} title={wholeFleet ? 'No devices yet' : 'No devices of yours yet'} actions={actions}>
      Register one to get its key bundle; you need no board to try it.{' '}
      {wholeFleet
        ? 'Or look around first, with a fleet of simulated devices.'
        : "Others' devices show here once they are shared with you."}
    </Empty>
  );
}
