import { Button, Group } from '@mantine/core';
import { IconLicense } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { onFields } from '../../lib/form.ts';
import { useGet } from '../../lib/query.ts';
import { useUrlState } from '../../lib/url-state.ts';
import { Empty } from '../../ui/Empty.tsx';
import { Loaded } from '../../ui/Loaded.tsx';
import { Sheet } from '../../ui/Panel.tsx';
import { ThingField } from '../../ui/ThingField.tsx';
import ThingAccess from './ThingAccess.tsx';

export function PolicyFinder(): ReactNode {
  const [thingId, setThingId] = useUrlState('thing');
  const device = useGet('/api/fleet/devices/{thingId}', { path: { thingId }, enabled: thingId !== '' });
  return (
    <>
      <form onSubmit={onFields((fields) => setThingId(fields.text('thingId')))}>
        <Group gap="xs">
          <ThingField aria-label="Thing ID" placeholder="Thing ID" defaultValue={thingId} flex="0 1 22rem" />
          <Button type="submit" variant="default">
            Open
          </Button>
        </Group>
      </form>
      {thingId ? (
        <Loaded query={device}>{(found) => <ThingAccess device={found} />}</Loaded>
      ) : (
        <Sheet>
          <Empty icon={IconLicense} title="Choose a thing">
            Each has a policy. Open one to see who can read and change what, or to let a vendor in for a
            while.
          </Empty>
        </Sheet>
      )}
    </>
  );
}
