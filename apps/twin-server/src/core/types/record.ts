import { ApiError } from '../../base/errors.ts';
import type { Json, JsonObject } from '../../base/json/json.ts';
import { quote } from '../../base/json/keys.ts';
import { getAt, type Path } from '../../base/json/pointer.ts';
import {
  type Index,
  largeRecords,
  type Reader,
  records,
  type Transaction,
} from '../../storage/contract/collection.ts';
import type { Store } from '../../storage/contract/store.ts';
import type { SettingValue, TypeCommand, TypeProperty } from './schemas.ts';

/** By `feature/property`. */
export type Settings = Readonly<Record<string, SettingValue>>;

export interface TypeRecord {
  readonly id: string;
  readonly name: string;
  readonly properties: readonly TypeProperty[];
  readonly commands: readonly TypeCommand[];
  /** By site id. */
  readonly siteSettings: Readonly<Record<string, Settings>>;
  /** Names the settings that have reached every thing of the type. */
  readonly spread?: string;
}

export interface Inherited {
  readonly value: SettingValue;
  /** Absent for the type's own default. */
  readonly siteId?: string;
}

export interface Typing {
  /** Null while the settings of a former type are being taken back. */
  readonly typeId: string | null;
  /** The desired values that the thing got from its type or site, by `feature/property`. */
  readonly inherited: Readonly<Record<string, Inherited>>;
}

/** By id. */
export const typeRecords = records<TypeRecord>('device-types');

export const byType: Index<Typing> = {
  name: 'type',
  terms: ({ typeId }) => (typeId === null ? [] : [typeId]),
};

/** By thing id. */
export const typings = largeRecords<Typing>('typings', { indexes: [byType] });

export function idOf({ feature, property }: { feature: string; property: string }): string {
  return `${feature}/${property}`;
}

export function desiredPath(id: string): string[] {
  return ['features', ...id.split('/').toSpliced(1, 0, 'desiredProperties')];
}

export function typeOf(reader: Reader, thingId: string): TypeRecord | undefined {
  const typeId = reader.get(typings, thingId)?.typeId;
  return typeId ? reader.get(typeRecords, typeId) : undefined;
}

export function findType(reader: Pick<Store, 'get'>, id: string): TypeRecord {
  const type = reader.get(typeRecords, id);
  if (!type) throw new ApiError(404, 'types:type.notfound', `There is no device type ${quote(id)}.`);
  return type;
}

/** The caller checks the policy. The type's settings follow through the change feed. */
export function setType(transaction: Transaction, thingId: string, typeId: string | null): void {
  const known = transaction.get(typings, thingId);
  if (typeId !== null) findType(transaction, typeId);
  if ((known?.typeId ?? null) !== typeId)
    transaction.write(typings, thingId, { typeId, inherited: known?.inherited ?? {} });
}

/** A desired value as an undo should put it back: as none if it was inherited, so that it is inherited again. */
export function ownValueAt(
  reader: Reader,
  thing: JsonObject & { thingId: string },
  path: Path,
): Json | undefined {
  const value = getAt(thing, path);
  const inherited = reader.get(typings, thing.thingId)?.inherited[path.toSpliced(2, 1).slice(1).join('/')];
  return inherited?.value === value ? undefined : value;
}
