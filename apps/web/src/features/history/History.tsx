import { ActionIcon, Button, Group, SimpleGrid, Text } from '@mantine/core';
import {
  IconChartLine,
  IconChevronLeft,
  IconChevronRight,
  IconDownload,
  IconZoomIn,
  IconZoomOut,
} from '@tabler/icons-react';
import type { DeviceDetail } from '@twinseal/server/api/fleet';
import type { Buckets } from '@twinseal/server/api/history';
import { type ReactNode, useMemo } from 'react';
import { urlOf } from '../../lib/api.ts';
import { serverNow } from '../../lib/clock.ts';
import { formatTime, isCoordinate, MINUTE, SECOND } from '../../lib/format.ts';
import { type Property, propertiesOf } from '../../lib/properties.ts';
import { useGet } from '../../lib/query.ts';
import { useUrlState } from '../../lib/url-state.ts';
import { Empty } from '../../ui/Empty.tsx';
import { Loaded } from '../../ui/Loaded.tsx';
import { Panel, Sheet } from '../../ui/Panel.tsx';
import { UrlSelect } from '../../ui/UrlSelect.tsx';
import { Chart } from './Chart.tsx';
import { Gaps } from './Gaps.tsx';
import { Origins } from './Origins.tsx';
import { PRESETS, type Range, useRange } from './range.ts';
import { isHeld, type Kind, seriesOf, summaryOf } from './series.ts';

const HISTORY = '/api/fleet/history/{thingId}/{feature}/{path}';
const BUCKETS = 300;
const MAX_CHARTS = 6;

/** Each moves the start and the end by a share of the range. */
const MOVES = [
  { label: 'Earlier', icon: IconChevronLeft, start: -0.5, end: -0.5 },
  { label: 'Zoom out', icon: IconZoomOut, start: -0.5, end: 0.5 },
  { label: 'Zoom in', icon: IconZoomIn, start: 0.25, end: -0.25 },
  { label: 'Later', icon: IconChevronRight, start: 0.5, end: 0.5 },
];

function kindOf({ id, type, writable }: Property): Kind {
  if (type === 'boolean') return 'switch';
  if (writable) return 'setting';
  return isCoordinate(id) ? 'coordinate' : 'measurement';
}

function Plotted({
  property,
  buckets,
  range,
}: {
  property: Property;
  buckets: Buckets;
  range: Range;
}): ReactNode {
  const kind = kindOf(property);
  const series = useMemo(() => seriesOf(buckets, kind, serverNow()), [buckets, kind]);
  return (
    <>
      <Chart
        label={`${property.label}: ${summaryOf(buckets, kind)}`}
        kind={kind}
        series={series}
        gaps={buckets.gaps}
        from={buckets.from}
        to={buckets.to}
        onZoom={range.fix}
      />
      {buckets.origins && <Origins counts={buckets.origins} />}
      <Gaps gaps={buckets.gaps ?? []} />
    </>
  );
}

function PropertyHistory({
  thingId,
  property,
  range,
}: {
  thingId: string;
  property: Property;
  range: Range;
}): ReactNode {
  const { id, label, unit } = property;
  const { from, to } = range;
  const path = { thingId, feature: property.feature, path: property.property };
  const kind = kindOf(property);
  const query = useGet(HISTORY, {
    path,
    query: { from, to, buckets: BUCKETS, origins: true, gaps: true, held: isHeld(kind) || undefined },
    // Readings may arrive long after they were taken, so even a range in the past is read again.
    every: Math.min(MINUTE, Math.max(3 * SECOND, (to - from) / BUCKETS)),
    keepLast: true,
  });
  const save = (
    <Button
      component="a"
      href={urlOf('GET', HISTORY, { path, query: { from, to, format: 'csv', origins: true, gaps: true } })}
      download
      size="xs"
      variant="default"
      leftSection={<IconDownload size={14} />}
      aria-label={`${label} as CSV`}
    >
      CSV
    </Button>
  );
  return (
    <Panel
      title={unit ? `${label} (${unit})` : label}
      hint={query.data && 'buckets' in query.data ? summaryOf(query.data, kind) : id}
      actions={save}
    >
      <Loaded query={query}>
        {(buckets) => 'buckets' in buckets && <Plotted property={property} buckets={buckets} range={range} />}
      </Loaded>
    </Panel>
  );
}

function RangePicker({ range: { from, to, preset, follow, fix } }: { range: Range }): ReactNode {
  return (
    <>
      <Button.Group>
        {[...PRESETS.keys()].map((name) => (
          <Button
            key={name}
            size="xs"
            px={11}
            variant={name === preset ? 'filled' : 'default'}
            aria-pressed={name === preset}
            onClick={() => follow(name)}
          >
            {name}
          </Button>
        ))}
      </Button.Group>
      <ActionIcon.Group>
        {MOVES.map(({ label, icon: Glyph, start, end }) => (
          <ActionIcon
            key={label}
            size={30}
            variant="default"
            aria-label={label}
            title={label}
            onClick={() => fix(from + (to - from) * start, to + (to - from) * end)}
          >
            <Glyph size={16} />
          </ActionIcon>
        ))}
      </ActionIcon.Group>
    </>
  );
}

export default function History({ device }: { device: DeviceDetail }): ReactNode {
  const range = useRange();
  const [chosen] = useUrlState('property');
  const all = propertiesOf(device).filter(
    ({ type, reported }) => type !== 'string' && !Array.isArray(reported),
  );
  const one = all.filter(({ id }) => id === chosen);
  const shown = one.length > 0 ? one : all.slice(0, MAX_CHARTS);
  if (all.length === 0) {
    return (
      <Sheet>
        <Empty icon={IconChartLine} title="Nothing to chart yet">
          Every number that the device reports is kept and charted here.
        </Empty>
      </Sheet>
    );
  }
  const options = {
    '': all.length > MAX_CHARTS ? `First ${MAX_CHARTS} properties` : 'All properties',
    ...Object.fromEntries(all.map(({ id, label }) => [id, label])),
  };
  return (
    <>
      <Group gap="xs">
        <RangePicker range={range} />
        <UrlSelect parameter="property" label="Property" options={options} size="xs" />
        <Text size="xs" c="dimmed" ml="auto">
          {range.preset
            ? 'Drag across a chart to zoom.'
            : `${formatTime(range.from)} to ${formatTime(range.to)}`}
        </Text>
      </Group>
      <SimpleGrid cols={{ base: 1, lg: Math.min(2, shown.length) }}>
        {shown.map((property) => (
          <PropertyHistory key={property.id} thingId={device.thingId} property={property} range={range} />
        ))}
      </SimpleGrid>
    </>
  );
}
