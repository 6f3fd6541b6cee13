import { Button } from '@mantine/core';
import { IconGauge } from '@tabler/icons-react';
import type { DeviceDetail } from '@twinseal/server/api/fleet';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { deviceHref, isStale } from '../../lib/device.ts';
import { formatAs, isCoordinate } from '../../lib/format.ts';
import { type Property, propertiesOf } from '../../lib/properties.ts';
import { Empty } from '../../ui/Empty.tsx';
import { Gauge } from '../../ui/Gauge.tsx';
import { Panel } from '../../ui/Panel.tsx';
import classes from './Readings.module.css';

const MAX_TILES = 60;

type Ranged = Property & { min: number; max: number; reported: number | null | undefined };

function fitsGauge(property: Property): property is Ranged {
  const { type, min, max, reported } = property;
  const numeric = type === 'number' && typeof (reported ?? 0) === 'number';
  return (
    numeric &&
    !property.words &&
    !isCoordinate(property.id) &&
    min !== undefined &&
    max !== undefined &&
    min < max
  );
}

function NoReadings({ device }: { device: DeviceDetail }): ReactNode {
  const connect = device.status === 'never-seen' && device.may.downloadBundle && (
    <Button component={Link} href={deviceHref(device.thingId, 'connect')}>
      Connect it
    </Button>
  );
  return (
    <Empty icon={IconGauge} title="No readings yet" actions={connect}>
      Gauges appear here as soon as the device reports, with the units and ranges that it declares.
    </Empty>
  );
}

export function Readings({ device }: { device: DeviceDetail }): ReactNode {
  const properties = propertiesOf(device).filter(({ writable }) => !writable);
  const gauges = properties.filter(fitsGauge);
  const others = properties.filter((property) => !fitsGauge(property));
  const stale = isStale(device);
  return (
    <Panel
      title="Readings"
      hint={stale && properties.length > 0 && 'The device is silent. These are its last known values.'}
    >
      {properties.length === 0 && <NoReadings device={device} />}
      {gauges.length > 0 && (
        <div className={classes.gauges}>
          {gauges.map(({ id, label, reported, unit, min, max, precision }) => (
            <Gauge
              key={id}
              label={label}
              value={reported}
              unit={unit}
              min={min}
              max={max}
              precision={precision}
              stale={stale}
            />
          ))}
        </div>
      )}
      {others.length > 0 && (
        <dl className={classes.tiles} data-stale={stale || undefined}>
          {others.slice(0, MAX_TILES).map((property) => (
            <div key={property.id} title={property.id} data-fault={property.reported === null || undefined}>
              <dt>{property.label}</dt>
              <dd>{formatAs(property.reported, property)}</dd>
            </div>
          ))}
        </dl>
      )}
      {others.length > MAX_TILES && <p>The Twin tab has {others.length - MAX_TILES} more.</p>}
    </Panel>
  );
}
