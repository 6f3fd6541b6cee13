import type { DeviceRow } from '@twinseal/server/api/fleet';
import { memo, type ReactNode } from 'react';
import { isStale } from '../../lib/device.ts';
import { formatAs } from '../../lib/format.ts';
import { withLabels } from '../../lib/properties.ts';
import { Ago } from '../../ui/Ago.tsx';
import { DeviceLink } from '../../ui/DeviceLink.tsx';
import { StatusTags } from '../../ui/Status.tsx';
import classes from './Fleet.module.css';

const SHOWN_VALUES = 3;

export const Cells = memo(function Cells({ row }: { row: DeviceRow }): ReactNode {
  const remarks = [
    row.name && row.thingId,
    row.firmware && `firmware ${row.firmware}`,
    row.simulated && 'simulated',
  ].filter(Boolean);
  return (
    <>
      <td>
        <DeviceLink thingId={row.thingId} name={row.name} />
        <small>{remarks.join(' · ')}</small>
      </td>
      <td className={classes.status}>
        <div>
          <StatusTags device={row} />
        </div>
      </td>
      <td className={classes.values}>
        <div data-stale={isStale(row) || undefined}>
          {withLabels(row.values)
            .slice(0, SHOWN_VALUES)
            .map(({ feature, property, label, value, ...display }) => (
              <div key={`${feature}/${property}`}>
                {formatAs(value, { property, ...display })}
                <small>{label}</small>
              </div>
            ))}
        </div>
      </td>
      <td className={classes.seen}>
        <Ago time={row.lastSeen} />
      </td>
      <td className={classes.key}>
        {row.keyVersion === null ? '—' : `v${row.keyVersion}`}
        {row.rotating && <small>rotating</small>}
      </td>
    </>
  );
});
