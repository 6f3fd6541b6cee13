import type { DeviceDetail } from '@twinseal/server/api/fleet';
import type { ReactNode } from 'react';
import { propertiesOf } from '../../lib/properties.ts';
import { Control } from '../../ui/Control.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { useCommandLog } from './commands.ts';

/** One control for each command that the device declares. */
export function Controls({ device }: { device: DeviceDetail }): ReactNode {
  const log = useCommandLog(device.thingId).data?.items;
  if (!device.may.command || device.link.commands.length === 0) return null;
  const properties = propertiesOf(device);
  return (
    <Panel title="Controls" flush>
      {device.link.commands.map((declared) => (
        <Control
          key={declared.command}
          device={device}
          declared={declared}
          reported={properties.find(({ id }) => id === declared.shows)?.reported}
          latest={log?.find(({ subject }) => subject === declared.command)}
        />
      ))}
    </Panel>
  );
}
