import { isObject } from '../../base/json/json.ts';
import { getAt } from '../../base/json/pointer.ts';
import { clock } from '../../base/time/clock.ts';
import type { DeclaredProperty } from '../../core/devices/link-schemas.ts';
import { allowedSilence } from '../../core/devices/link-status.ts';
import type { AlertSummary } from '../../core/fleet/fleet.ts';
import type { VisibleThing } from '../../core/fleet/visible-thing.ts';
import { idOf } from '../../core/types/record.ts';
import type { BoardDevice, BoardValue, Severity } from './schemas.ts';

const MAX_TEXT_LENGTH = 80;
const MAX_OFFERED = 32;

/** What the tiles of a board show of one device, besides its name and status. */
export interface Wanted {
  readonly properties: Set<string>;
  /** The command whose effect a control shows. */
  readonly commands: Set<string>;
  first?: boolean;
  position?: boolean;
}

/** Never to half a character. */
const shortened = (text: string): string => text.slice(0, MAX_TEXT_LENGTH).replace(/\p{Cs}$/u, '');

const pathOf = (property: string): string[] => [
  'features',
  ...property.split('/').toSpliced(1, 0, 'properties'),
];

/** Undefined if the thing neither has nor declares the property, or the user may not read it. */
export function readValue(visible: VisibleThing, property: string): BoardValue | undefined {
  const path = pathOf(property);
  if (!visible.scope.at(path).all) return undefined;
  const declared = visible.description.properties.find((each) => idOf(each) === property);
  const found = getAt(visible.twin.thing, path);
  if (isObject(found) || Array.isArray(found) || (found === undefined && !declared)) return undefined;
  const { label, unit, min, max, precision, words }: Partial<DeclaredProperty> = declared ?? {};
  const isText = typeof found === 'string' || typeof found === 'bigint';
  const value = isText ? shortened(String(found)) : found;
  return { property, value, label, unit, min, max, precision, words };
}

/** What the thing measures, in the order in which it declares that. Settings and its position are left out. */
export function measuresOf(visible: VisibleThing): string[] {
  const { properties } = visible.description;
  const ids = new Set(properties.map(idOf));
  visible.forEachValue((feature, property) => ids.add(idOf({ feature, property })));
  for (const declared of properties) if (declared.writable) ids.delete(idOf(declared));
  return [...ids].filter((id) => !id.startsWith('location/')).slice(0, MAX_OFFERED);
}

export function positionOf(visible: VisibleThing): BoardDevice['position'] {
  const [latitude, longitude] = ['latitude', 'longitude'].map(
    (axis) => readValue(visible, `location/${axis}`)?.value,
  );
  if (typeof latitude !== 'number' || typeof longitude !== 'number') return undefined;
  return Math.abs(latitude) <= 90 && Math.abs(longitude) <= 180 ? { latitude, longitude } : undefined;
}

/** A thing with no device promises no pace, so it gets that of a device which states none. */
function stalenessOf({ twin }: VisibleThing, status: BoardDevice['status']): BoardDevice['stale'] {
  if (status === 'online' || status === 'asleep') return undefined;
  // A muted device is still heard, while its values stand still.
  if (status !== 'no-device') return { since: status === 'muted' ? null : twin.lastSeen };
  return clock.since(twin.modified) > allowedSilence(undefined) ? { since: twin.modified } : undefined;
}

function worstOf(alerts: readonly AlertSummary[]): Severity | undefined {
  return alerts.some(({ severity }) => severity === 'critical') ? 'critical' : alerts[0]?.severity;
}

export function describeDevice(
  visible: VisibleThing,
  wanted: Wanted,
  alerts: readonly AlertSummary[],
): BoardDevice {
  const { thingId, twin } = visible;
  const presence = visible.status(clock.now());
  const status = (presence === 'online' || presence === 'asleep') && visible.isMuted ? 'muted' : presence;
  const stale = stalenessOf(visible, status);
  const first = wanted.first ? measuresOf(visible).find((id) => readValue(visible, id)) : undefined;
  const effects = visible.description.commands.flatMap(({ command, shows }) =>
    shows && wanted.commands.has(command) ? shows : [],
  );
  const properties = new Set([...wanted.properties, ...effects, ...(first ? [first] : [])]);
  return {
    thingId,
    name: shortened(visible.name || thingId),
    status,
    stale,
    reportedAt:
      !stale && clock.since(twin.modified) > allowedSilence(visible.link) ? twin.modified : undefined,
    simulated: visible.device?.simulated || undefined,
    alarm: worstOf(alerts),
    values: [...properties].flatMap((id) => {
      const value = readValue(visible, id);
      const own = alerts.filter(({ condition }) => `${condition.feature}/${condition.property}` === id);
      return value ? { ...value, alarm: worstOf(own) } : [];
    }),
    first,
    position: wanted.position ? positionOf(visible) : undefined,
  };
}
