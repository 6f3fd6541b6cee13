import { isObject, type Json } from '../../base/json/json.ts';
import type { Reader } from '../../storage/contract/collection.ts';
import type { Store } from '../../storage/contract/store.ts';
import { descriptionOf } from '../devices/description.ts';
import type { DeclaredCommand, DeclaredProperty } from '../devices/link-schemas.ts';
import type { Principal } from '../identity/principal.ts';
import { Guard } from '../twins/guard.ts';
import { propertyPath } from '../twins/property-path.ts';
import { findThing } from '../twins/record.ts';
import { idOf, typeRecords } from '../types/record.ts';
import type { Fleet } from './fleet.ts';
import type { Known, Selection } from './schemas.ts';

const THINGS_LOOKED_AT = 200;
const MAX_ITEMS = 1000;

/** The properties and commands that forms can offer: those of every type, and of the first things selected. */
export async function knownItems(
  { data, fleet }: { readonly data: Store; readonly fleet: Fleet },
  principal: Principal,
  selection: Selection,
): Promise<Known> {
  const properties = new Map<string, DeclaredProperty>();
  const commands = new Map<string, DeclaredCommand>();
  const add = (found: Omit<Known, 'partial'>): void => {
    for (const item of found.properties)
      if (properties.size < MAX_ITEMS && !properties.has(idOf(item))) properties.set(idOf(item), item);
    for (const item of found.commands)
      if (commands.size < MAX_ITEMS && !commands.has(item.command)) commands.set(item.command, item);
  };
  let looked = 0;
  for await (const page of fleet.pages(principal, selection, ({ thingId }) => thingId)) {
    const thingIds = page.slice(0, THINGS_LOOKED_AT - looked);
    for (const found of await data.read((reader) => thingIds.map((id) => itemsOf(reader, principal, id))))
      add(found);
    looked += page.length;
    if (looked >= THINGS_LOOKED_AT) break;
  }
  for (const type of data.all(typeRecords).values()) {
    if (selection.type !== undefined && selection.type !== type.id) continue;
    add({
      properties: type.properties.map(({ default: _default, writable = false, ...rest }) => ({
        ...rest,
        writable,
      })),
      commands: type.commands.map(({ parameters = {}, ...rest }) => ({ ...rest, parameters })),
    });
  }
  return {
    properties: [...properties.values()],
    commands: [...commands.values()],
    partial: looked >= THINGS_LOOKED_AT,
  };
}

function itemsOf(reader: Reader, principal: Principal, thingId: string): Omit<Known, 'partial'> {
  const [record, guard] = [findThing(reader, thingId), new Guard(reader)];
  const { properties, commands } = descriptionOf(reader, thingId);
  const features = isObject(record?.thing.features) ? record.thing.features : {};
  const reported = Object.entries(features)
    .flatMap(([feature, part]) => (isObject(part) ? leavesOf(feature, [], part.properties) : []))
    .slice(0, MAX_ITEMS);
  const readable = guard.rights(principal, record).readThing;
  return {
    properties: [...properties, ...reported].filter((each) => readable.at(propertyPath(each)).all),
    commands: guard.can(principal, record, 'READ', 'message:/') ? [...commands] : [],
  };
}

function leavesOf(feature: string, path: string[], value: Json | undefined): DeclaredProperty[] {
  if (isObject(value))
    return Object.entries(value).flatMap(([key, item]) => leavesOf(feature, [...path, key], item));
  const kind = typeof value;
  const type = kind === 'boolean' || kind === 'string' ? kind : 'number';
  return path.length > 0 ? [{ feature, property: path.join('/'), type, writable: false }] : [];
}
