import { getAt } from '../../base/json/pointer.ts';
import type { Reader } from '../../storage/contract/collection.ts';
import { siteRecords } from '../sites/record.ts';
import type { Thing } from '../twins/record.ts';
import { desiredPath, idOf, typeOf, typings } from '../types/record.ts';
import type { SettingSource } from '../types/schemas.ts';
import type { DeclaredCommand, DeclaredProperty } from './link-schemas.ts';
import { linkStatuses } from './link-status.ts';

export interface Description {
  readonly properties: readonly DeclaredProperty[];
  readonly commands: readonly DeclaredCommand[];
}

/** What a thing has: as its type says, and for the rest as its device declared. */
export function descriptionOf(reader: Reader, thingId: string): Description {
  const { properties = [], commands = [] } = reader.get(linkStatuses, thingId) ?? {};
  const type = typeOf(reader, thingId);
  if (!type) return { properties, commands };
  const typed = type.properties.map(({ default: _default, writable = false, ...rest }) => ({
    ...rest,
    writable,
  }));
  const commanded = type.commands.map(({ parameters = {}, ...rest }) => ({ ...rest, parameters }));
  return {
    properties: unique([...typed, ...properties], idOf),
    commands: unique([...commanded, ...commands], ({ command }) => command),
  };
}

/** Where each desired value that the thing's type knows has come from. */
export function settingSources(reader: Reader, thing: Thing): SettingSource[] {
  const type = typeOf(reader, thing.thingId);
  const inherited = reader.get(typings, thing.thingId)?.inherited ?? {};
  return (type?.properties ?? []).flatMap(({ feature, property }): SettingSource[] => {
    const id = idOf({ feature, property });
    const [value, given] = [getAt(thing, desiredPath(id)), inherited[id]];
    if (value === undefined) return [];
    if (given?.value !== value) return [{ feature, property, from: 'device' }];
    if (given.siteId === undefined) return [{ feature, property, from: 'type', name: type?.name }];
    return [{ feature, property, from: 'site', name: reader.get(siteRecords, given.siteId)?.name }];
  });
}

function unique<Item>(items: Item[], keyOf: (item: Item) => string): Item[] {
  const seen = new Set<string>();
  return items.filter((item) => !seen.has(keyOf(item)) && seen.add(keyOf(item)));
}
