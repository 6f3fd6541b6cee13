import {
  type Icon,
  IconBell,
  IconChartLine,
  IconGauge,
  IconGridDots,
  IconHome2,
  IconMap2,
  IconNumber123,
  IconToggleRight,
} from '@tabler/icons-react';
import type { Tile } from '@twinseal/server/api/boards';

interface Kind {
  label: string;
  icon: Icon;
  /** Of a new tile. */
  width: number;
  height: number;
}

export const KINDS: Record<Tile['type'], Kind> = {
  value: { label: 'Value', icon: IconNumber123, width: 3, height: 2 },
  gauge: { label: 'Gauge', icon: IconGauge, width: 3, height: 3 },
  chart: { label: 'Chart', icon: IconChartLine, width: 6, height: 4 },
  grid: { label: 'Devices', icon: IconGridDots, width: 6, height: 3 },
  plan: { label: 'Floor plan', icon: IconHome2, width: 6, height: 5 },
  map: { label: 'Map', icon: IconMap2, width: 4, height: 4 },
  alerts: { label: 'Alerts', icon: IconBell, width: 4, height: 3 },
  control: { label: 'Control', icon: IconToggleRight, width: 3, height: 2 },
};

export const COMBINED = { mean: 'Mean', min: 'Lowest', max: 'Highest', sum: 'Sum' } as const;

export const SPANS = new Map([
  [1, 'Last hour'],
  [6, 'Last 6 hours'],
  [24, 'Last 24 hours'],
  [7 * 24, 'Last 7 days'],
  [30 * 24, 'Last 30 days'],
  [365 * 24, 'Last year'],
]);

export const spanOf = (hours = 1): string => SPANS.get(hours) ?? `Last ${hours} hours`;
