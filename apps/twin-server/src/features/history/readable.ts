import { getAt } from '../../base/json/pointer.ts';
import { clock } from '../../base/time/clock.ts';
import type { SeriesName } from '../../core/fleet/history.ts';
import type { VisibleThing } from '../../core/fleet/visible-thing.ts';
import type { Principal } from '../../core/identity/principal.ts';
import { thingNotFound } from '../../core/twins/errors.ts';
import { propertyPath } from '../../core/twins/property-path.ts';
import { logLedgers } from '../../link/backlog/record.ts';
import type { Reader } from '../../storage/contract/collection.ts';
import type { Needs } from '../feature.ts';
import type { Present } from './gaps.ts';
import { seriesName } from './harvest.ts';
import { type Horizons, horizonsOf } from './keeping.ts';
import type { SeriesKey } from './series.ts';

export type ReadNeeds = Needs<'data' | 'fleet' | 'settings' | 'retention'>;

type Property = Pick<SeriesName, 'feature' | 'property'>;

/** A series that the asker may read, with what the records say about it. */
export interface ReadableSeries extends SeriesName, SeriesKey {
  readonly horizons: Horizons;
  readonly present: Present;
}

export function splitSeries(series: string): Property {
  const slash = series.indexOf('/');
  return { feature: series.slice(0, slash), property: series.slice(slash + 1) };
}

export function mayRead({ scope }: VisibleThing, property: Property): boolean {
  return scope.at(propertyPath(property)).all;
}

/** `isKnown` if the thing has the property now, or declares it. */
export function nameSeries(visible: VisibleThing, wanted: Property): SeriesName & { isKnown: boolean } {
  const { feature, property } = wanted;
  const declared = visible.description.properties.find(
    (each) => each.feature === feature && each.property === property,
  );
  const value = getAt(visible.twin.thing, propertyPath(wanted));
  const type = declared?.type ?? typeof value;
  return {
    thingId: visible.thingId,
    feature,
    property,
    label: declared?.label,
    unit: declared?.unit,
    isHeld: declared?.writable === true || type === 'boolean' || type === 'string',
    isKnown: declared !== undefined || value !== undefined,
  };
}

/** Undefined unless the principal has READ on that very property. */
export function findSeries(
  needs: ReadNeeds,
  reader: Reader,
  principal: Principal,
  { thingId, feature, property }: Property & { readonly thingId: string },
): ReadableSeries | undefined {
  const visible = needs.fleet.find(reader, principal, thingId);
  if (!visible || !mayRead(visible, { feature, property })) return undefined;
  const now = clock.now();
  const { next = 0, end = 0, latest } = reader.get(logLedgers, thingId) ?? {};
  const isSilent = ['offline', 'revoked'].includes(visible.status(now));
  return {
    ...nameSeries(visible, { feature, property }),
    series: seriesName(feature, property),
    horizons: horizonsOf(needs, reader, thingId),
    present: {
      now,
      silentSince: (isSilent && visible.twin.lastSeen) || undefined,
      backlog: end > next ? { readings: end - next, since: latest?.takenAt ?? 0 } : undefined,
    },
  };
}

export async function requireSeries(
  needs: ReadNeeds,
  principal: Principal,
  wanted: Property & { readonly thingId: string },
): Promise<ReadableSeries> {
  const series = await needs.data.read((reader) => findSeries(needs, reader, principal, wanted));
  if (!series) throw thingNotFound(wanted.thingId);
  return series;
}
