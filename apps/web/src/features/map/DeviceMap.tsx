import { Box } from '@mantine/core';
import type { Position } from '@twinseal/server/api/fleet';
import { type ReactNode, useMemo, useState } from 'react';
import { formatCoordinate } from '../../lib/format.ts';
import { Panel } from '../../ui/Panel.tsx';
import { TrailMap } from './TrailMap.tsx';

export default function DeviceMap({ thingId, name, status, latitude, longitude }: Position): ReactNode {
  const positions = useMemo(
    () => [{ thingId, name, status, latitude, longitude }],
    [thingId, name, status, latitude, longitude],
  );
  const [start] = useState(positions);
  return (
    <Panel
      title="Position"
      hint={`${formatCoordinate(latitude)}, ${formatCoordinate(longitude)}, with its trail over the last day`}
      flush
    >
      <Box style={{ '--height': '20rem' }}>
        <TrailMap positions={positions} trailed={[thingId]} fit={start} follow={positions} />
      </Box>
    </Panel>
  );
}
