import { Anchor } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { deviceHref } from '../lib/device.ts';

export function DeviceLink({
  thingId,
  name,
  tab,
}: {
  thingId: string;
  name?: string | null;
  tab?: string;
}): ReactNode {
  return (
    <Anchor component={Link} href={deviceHref(thingId, tab)} fw={560}>
      <bdi>{name || thingId}</bdi>
    </Anchor>
  );
}
