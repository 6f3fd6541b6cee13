import { cut } from '../../base/cut.ts';
import { isObject } from '../../base/json/json.ts';
import { getAt } from '../../base/json/pointer.ts';
import { clock } from '../../base/time/clock.ts';
import type { DeclaredProperty } from '../../core/devices/link-schemas.ts';
import { allowedSilence } from '../../core/devices/link-status.ts';
import type { AlertSummary } from '../../core/fleet/fleet.ts';
import type { VisibleThing } from '../../core/fleet/visible-thing.ts';
import { propertyPath } from '../../core/twins/property-path.ts';
import { idOf } from '../../core/types/record.ts';
import type { BoardDevice, BoardValue, Severity } from './schemas.ts';
import type { Writes, Written } from './writes.ts';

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

/** Undefined if the thing neither has nor declares the property, or the user may not read it. */
export function readValue(visible: VisibleThing, property: string): BoardValue | undefined {
  const [feature = '', ...below] = property.split('/');
  const path = propertyPath({ feature, property: below.join('/') });
  if (!visible.scope.at(path).all) return undefined;
  const declared = visible.description.properties.find((each) => idOf(each) === property);
  const found = getAt(visible.twin.thing, path);
  if (isObject(found) || Array.isArray(found) || (found === undefined && !declared)) return undefined;
  const { label, unit, min, max, precision, words }: Partial<DeclaredProperty> = declared ?? {};
  const isText = typeof found === 'string' || typeof found === 'bigint';
  const value = isText ? cut(String(found), MAX_TEXT_LENGTH) : found;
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

function firstOf(visible: VisibleThing, wanted: Wanted): string | undefined {
  return wanted.first ? measuresOf(visible).find((id) => readValue(visible, id)) : undefined;
}

export function propertiesFor(visible: VisibleThing, wanted: Wanted): string[] {
  const effects = visible.description.commands.flatMap(({ command, shows }) =>
    shows && wanted.commands.has(command) ? shows : [],
  );
  return [...new Set([...wanted.properties, ...effects, firstOf(visible, wanted) ?? []].flat())];
}

/** A device need not repeat a switch, a text or a setting while it is heard. Any other value must keep coming. */
function isOld(
  visible: VisibleThing,
  { property, value }: BoardValue,
  written: Written | undefined,
): boolean {
  const { link } = visible;
  if (!written || written.refusedAt > (written.at ?? 0)) return true;
  const isSetting = visible.description.properties.some((each) => each.writable && idOf(each) === property);
  const holds = link !== undefined && (typeof value !== 'number' || isSetting);
  return !holds && written.isOverdue(allowedSilence(link));
}

export function describeDevice(
  visible: VisibleThing,
  wanted: Wanted,
  writes: Writes,
  alerts: readonly AlertSummary[],
): BoardDevice {
  const { thingId } = visible;
  const presence = visible.status(clock.now());
  const status = (presence === 'online' || presence === 'asleep') && visible.isMuted ? 'muted' : presence;
  return {
    thingId,
    name: cut(visible.name || thingId, MAX_TEXT_LENGTH),
    status,
    stale: stalenessOf(visible, status),
    simulated: visible.device?.simulated || undefined,
    alarm: worstOf(alerts),
    values: propertiesFor(visible, wanted).flatMap((id) => {
      const [value, written] = [readValue(visible, id), writes.of(thingId, id)];
      if (value?.value === undefined) return value ?? [];
      return {
        ...value,
        stale: isOld(visible, value, written) ? { since: written?.at ?? null } : undefined,
        typed: (written?.isTyped && status !== 'no-device') || undefined,
        alarm: worstOf(alerts.filter(({ condition }) => `${condition.feature}/${condition.property}` === id)),
      };
    }),
    first: firstOf(visible, wanted),
    position: wanted.position ? positionOf(visible) : undefined,
  };
}
