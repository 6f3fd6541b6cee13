import type { DeviceDetail } from '@twinseal/server/api/fleet';
import type { ReactNode } from 'react';
import { stringifyJson } from '../../lib/exact-json.ts';
import { formatDuration, formatNumber, formatValue } from '../../lib/format.ts';
import { leaves } from '../../lib/properties.ts';
import { SUITE_NAMES } from '../../lib/suites.ts';
import { Ago } from '../../ui/Ago.tsx';
import { Facts } from '../../ui/Facts.tsx';
import { Panel } from '../../ui/Panel.tsx';

const MAX_ATTRIBUTES = 20;

export function About({ device }: { device: DeviceDetail }): ReactNode {
  const { link, suite } = device;
  const attributes = leaves(device.thing.attributes)
    .filter(([name]) => name !== 'name')
    .slice(0, MAX_ATTRIBUTES);
  return (
    <Panel title="About">
      <Facts
        facts={{
          ...Object.fromEntries(
            attributes.map(([name, value]) => [
              name,
              typeof value === 'string' ? value : stringifyJson(value),
            ]),
          ),
          'Sealed with': suite ? `${SUITE_NAMES[suite]}, key ${device.keyVersion}` : undefined,
          'Not sealed':
            device.status === 'no-device' ? 'Its values come through the API or a connection' : undefined,
          'Session opened': link.sessionAt ? <Ago time={link.sessionAt} /> : undefined,
          'Heard at least every': link.heartbeat ? formatDuration(link.heartbeat) : undefined,
          'Frames it refused': link.refusedFrames ? formatNumber(link.refusedFrames) : undefined,
          Revision: formatValue(device.revision),
        }}
      />
    </Panel>
  );
}
