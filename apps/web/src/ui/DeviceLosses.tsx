import type { DeviceDetail } from '@twinseal/server/api/fleet';
import type { ReactNode } from 'react';
import { count } from '../lib/format.ts';
import { useGet } from '../lib/query.ts';
import { AlsoGoes, listNames } from './AlsoGoes.tsx';
import { Loaded } from './Loaded.tsx';

/** What a device loses with its key. `more` comes first. */
export function DeviceLosses({
  device,
  more = [],
}: {
  device: DeviceDetail;
  more?: (string | false)[];
}): ReactNode {
  const { thingId, link } = device;
  const groups = useGet('/api/fleet/groups', { query: { thingId } });
  const commands = useGet('/api/fleet/devices/{thingId}/commands', { path: { thingId } });
  const queued = commands.data?.items.filter(({ state }) => state === 'queued').length ?? 0;
  return (
    <Loaded query={groups}>
      {({ items }) => (
        <AlsoGoes
          items={[
            ...more,
            items.length > 0 &&
              `Its place in the ${items.length > 1 ? 'groups' : 'group'} ${listNames(items.map(({ name }) => name))}`,
            link.legacy && 'Its imported legacy key',
            queued > 0 && `${count(queued, 'queued command')}, which will never be sent`,
          ]}
        />
      )}
    </Loaded>
  );
}
