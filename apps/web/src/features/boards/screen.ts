import { IconClock, IconPencil } from '@tabler/icons-react';
import type { BoardDevice, BoardValue, ShownTile } from '@twinseal/server/api/boards';
import { createContext, use } from 'react';
import { formatAs, humanize } from '../../lib/format.ts';
import { STATUS_LOOKS } from '../../ui/Status.tsx';
import type { Look } from '../../ui/Tag.tsx';
import type { BoardState } from './stream.ts';

/** What the tiles draw from. */
export interface Screen extends BoardState {
  /** Set on a wall screen, which has no login and links to nothing. */
  wall?: { headers: Record<string, string> };
}

export const ScreenContext = createContext<Screen | undefined>(undefined);

export function useScreen(): Screen {
  const screen = use(ScreenContext);
  if (!screen) throw new Error('A tile needs a board around it.');
  return screen;
}

/** A device as one tile shows it. */
export interface Member extends BoardDevice {
  shown: BoardValue | undefined;
  /** Neither the device nor the stream has gone quiet. */
  isCurrent: boolean;
  look: Look;
}

export const ALARM_LOOKS = {
  critical: { ...STATUS_LOOKS.alert, label: 'Critical' },
  warning: { ...STATUS_LOOKS.alert, label: 'Warning', tone: 'warn' },
} satisfies Record<string, Look>;

const NOT_LIVE: Look = { ...STATUS_LOOKS['never-seen'], label: 'Not live' };
const OVERDUE: Look = { label: 'Overdue', tone: 'warn', icon: IconClock };
const TYPED: Look = { label: 'Typed by hand', tone: 'warn', icon: IconPencil };
/** Red is kept for alarms. */
const OFFLINE: Look = { ...STATUS_LOOKS.offline, tone: 'quiet' };

function lookOf({ status, alarm }: BoardDevice, shown: BoardValue | undefined): Look {
  if (alarm) return ALARM_LOOKS[alarm];
  if (status === 'offline') return OFFLINE;
  if (status !== 'online' && status !== 'asleep') return STATUS_LOOKS[status];
  if (shown?.value === null) return STATUS_LOOKS.fault;
  if (shown?.stale) return OVERDUE;
  return shown?.typed ? TYPED : STATUS_LOOKS[status];
}

const byName = new Intl.Collator(undefined, { numeric: true });

/** The tile's devices, by name. */
export function membersOf({ devices, isLive }: Screen, { thingIds, property }: ShownTile): Member[] {
  return thingIds
    .flatMap((thingId) => devices.get(thingId) ?? [])
    .map((device) => {
      const shown = device.values.find((value) => value.property === (property ?? device.first));
      return {
        ...device,
        shown,
        isCurrent: isLive && !device.stale && !shown?.stale,
        look: isLive ? lookOf(device, shown) : NOT_LIVE,
      };
    })
    .sort((a, b) => byName.compare(a.name, b.name));
}

export function labelOf(property: string, value: BoardValue | undefined): string {
  return value?.label ?? humanize(property.slice(property.indexOf('/') + 1).replaceAll('/', ' '));
}

export function textOf(shown: BoardValue | undefined): string {
  return shown && shown.value !== null ? formatAs(shown.value, shown) : '—';
}

/** A device in words, for a tooltip and for screen readers. */
export function describe({ name, shown, isCurrent, look }: Member): string {
  const hasValue = (shown?.value ?? null) !== null;
  return [name, look.label, ...(hasValue ? [`${isCurrent ? '' : 'last known '}${textOf(shown)}`] : [])].join(
    ', ',
  );
}
