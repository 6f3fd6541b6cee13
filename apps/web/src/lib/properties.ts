import type { DeclaredProperty } from '@twinseal/server/api/declarations';
import type { DeviceDetail } from '@twinseal/server/api/fleet';
import { humanize } from './format.ts';

/** What a device declares about a property, beside what its twin holds. */
export interface Property extends DeclaredProperty {
  /** `feature/property` */
  id: string;
  label: string;
  /** Null is a sensor fault; undefined is no reading. */
  reported: unknown;
  desired: unknown;
}

/** Every value that is not an object, by its path. */
export function leaves(tree: object | undefined, prefix = ''): [path: string, value: unknown][] {
  return Object.entries(tree ?? {}).flatMap(([key, value]: [string, unknown]) =>
    typeof value === 'object' && value !== null && !Array.isArray(value)
      ? leaves(value, `${prefix}${key}/`)
      : [[prefix + key, value]],
  );
}

function undeclared(id: string, value: unknown, writable: boolean): DeclaredProperty {
  const [feature = '', ...rest] = id.split('/');
  const kind = typeof value;
  const type = kind === 'boolean' || kind === 'string' ? kind : 'number';
  return { feature, property: rest.join('/'), type, writable };
}

type Named = { feature: string; property: string; label?: string | null };

function ownLabel({ property, label }: Named): string {
  return label ?? humanize(property.replaceAll('/', ' '));
}

/** Gives each property a label. Those that would share one get their feature's name, or their path. */
export function withLabels<Item extends Named>(items: Item[]): (Item & { label: string })[] {
  const features = new Map<string, string[]>();
  for (const item of items) {
    const sharing = features.get(ownLabel(item)) ?? [];
    features.set(ownLabel(item), sharing);
    sharing.push(item.feature);
  }
  return items.map((item) => {
    const label = ownLabel(item);
    const sharing = features.get(label) ?? [];
    if (sharing.length === 1) return { ...item, label };
    const isAlone = sharing.indexOf(item.feature) === sharing.lastIndexOf(item.feature);
    return {
      ...item,
      label: `${isAlone ? humanize(item.feature) : `${item.feature}/${item.property}`} · ${label}`,
    };
  });
}

/** The declared properties in the device's order, then any others that the twin holds. */
export function propertiesOf({ thing, link }: DeviceDetail): Property[] {
  const features = Object.entries(thing.features ?? {});
  const reported = new Map(features.flatMap(([name, part]) => leaves(part.properties, `${name}/`)));
  const desired = new Map(features.flatMap(([name, part]) => leaves(part.desiredProperties, `${name}/`)));
  const known = new Map(link.properties.map((item) => [`${item.feature}/${item.property}`, item]));
  for (const [id, value] of [...reported, ...desired]) {
    if (!known.has(id)) known.set(id, undeclared(id, value, desired.has(id)));
  }
  return withLabels(
    [...known].map(([id, item]) => ({ ...item, id, reported: reported.get(id), desired: desired.get(id) })),
  );
}
