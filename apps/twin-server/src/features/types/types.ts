import { Value } from 'typebox/value';
import { ApiError } from '../../base/errors.ts';
import type { JsonObject } from '../../base/json/json.ts';
import { checkJson, quote } from '../../base/json/keys.ts';
import { nest } from '../../base/json/pointer.ts';
import { record as audit } from '../../core/audit/audit.ts';
import { descriptionOf } from '../../core/devices/description.ts';
import { isReadOnly } from '../../core/entities/actor.ts';
import { hasRole, type Principal } from '../../core/identity/principal.ts';
import { lineageOf, roleAt, siteNotFound } from '../../core/sites/record.ts';
import { Guard } from '../../core/twins/guard.ts';
import { checkSetting } from '../../core/types/ranges.ts';
import {
  byType,
  findType,
  idOf,
  type Settings,
  type TypeRecord,
  typeRecords,
  typings,
} from '../../core/types/record.ts';
import { TypeContent, type TypeProperty } from '../../core/types/schemas.ts';
import type { Reader, Transaction } from '../../storage/contract/collection.ts';
import type { Store } from '../../storage/contract/store.ts';
import type { DeviceType, NewType } from './schemas.ts';
import { settingsDigest } from './spreading.ts';
import { readThingModel } from './thing-model.ts';

const MAX_TYPES = 200;
const MAX_SITE_SETTINGS = 10_000;

const invalid = (message: string): ApiError => new ApiError(400, 'types:type.invalid', message);

export class Types {
  readonly #data: Store;

  constructor(data: Store) {
    this.#data = data;
  }

  list(principal: Principal): Promise<DeviceType[]> {
    const types = [...this.#data.all(typeRecords).values()].sort((a, b) => a.name.localeCompare(b.name));
    return this.#data.read((reader) => types.map((type) => this.#view(reader, principal, type)));
  }

  get(principal: Principal, id: string): Promise<DeviceType> {
    return this.#data.read((reader) => this.#view(reader, principal, findType(reader, id)));
  }

  create(admin: Principal, { id, thingId, model, ...given }: NewType): Promise<DeviceType> {
    const { leftOut, ...imported } = model ? readThingModel(model as JsonObject) : { leftOut: undefined };
    return this.#data.transact((transaction) => {
      if (transaction.get(typeRecords, id))
        throw new ApiError(409, 'types:type.conflict', `There is a device type ${quote(id)} already.`);
      if (this.#data.all(typeRecords).size >= MAX_TYPES)
        throw new ApiError(409, 'types:limit.reached', `There can be at most ${MAX_TYPES} device types.`);
      const found = thingId === undefined ? imported : declaredBy(transaction, admin, thingId);
      const name = given.name ?? ('name' in found ? found.name : undefined) ?? id;
      const type = write(transaction, admin, { id, siteSettings: {} }, { ...found, ...given, name });
      return { ...this.#view(transaction, admin, type), leftOut };
    });
  }

  replace(admin: Principal, id: string, content: TypeContent): Promise<DeviceType> {
    return this.#data.transact((transaction) =>
      this.#view(transaction, admin, write(transaction, admin, findType(transaction, id), content)),
    );
  }

  setSiteSettings(principal: Principal, id: string, siteId: string, settings: Settings): Promise<DeviceType> {
    return this.#data.transact((transaction) => {
      const role = roleAt(transaction, principal, siteId);
      if (!role) throw siteNotFound(siteId);
      // The settings pass the policies of the site's things, so a role for the whole fleet is not enough.
      const isMember = lineageOf(transaction, siteId).some(({ members }) =>
        principal.subjects.some((subject) => members[subject] === 'operator'),
      );
      if (!(isMember || hasRole(principal, 'admin')) || isReadOnly(principal))
        throw new ApiError(
          403,
          'sites:site.notmodifiable',
          `Only admins, and members who operate ${quote(siteId)}, may set its settings.`,
        );
      const known = findType(transaction, id);
      const { [siteId]: _replaced, ...others } = known.siteSettings;
      const type = {
        ...known,
        siteSettings: Object.keys(settings).length > 0 ? { ...others, [siteId]: settings } : others,
      };
      checkSiteSettings(type);
      transaction.write(typeRecords, id, type);
      audit(transaction, {
        actor: principal.subject,
        action: 'type.settings',
        target: id,
        detail: { siteId, settings },
      });
      return this.#view(transaction, principal, type);
    });
  }

  async remove(admin: Principal, id: string): Promise<void> {
    const count = await this.#data.count(typings, { index: byType, equals: id });
    if (count > 0) {
      const message = `The type ${quote(id)} is still that of ${count === 1 ? 'a device' : `${count} devices`}.`;
      throw new ApiError(409, 'types:type.inuse', message, 'Give them another type, or none, first.');
    }
    await this.#data.transact((transaction) => {
      findType(transaction, id);
      transaction.write(typeRecords, id, null);
      audit(transaction, { actor: admin.subject, action: 'type.delete', target: id });
    });
  }

  #view(reader: Reader, principal: Principal, type: TypeRecord): DeviceType {
    const visible = Object.entries(type.siteSettings).filter(([siteId]) => roleAt(reader, principal, siteId));
    return {
      id: type.id,
      name: type.name,
      properties: [...type.properties],
      commands: [...type.commands],
      siteSettings: Object.fromEntries(visible),
      isSpreading: type.spread !== settingsDigest(this.#data, type),
    };
  }
}

function declaredBy(reader: Reader, admin: Principal, thingId: string): object {
  new Guard(reader).require(admin, thingId, 'READ', 'thing:/features');
  const description = descriptionOf(reader, thingId);
  if (description.properties.length + description.commands.length > 0) return description;
  throw new ApiError(
    409,
    'types:device.undeclared',
    `The device ${quote(thingId)} has declared nothing yet.`,
  );
}

/** What a device declared or a model says has not passed a route's schema, so it is checked here. */
function write(
  transaction: Transaction,
  admin: Principal,
  { id, siteSettings, spread }: Pick<TypeRecord, 'id' | 'siteSettings' | 'spread'>,
  given: object,
): TypeRecord {
  const content: unknown = JSON.parse(JSON.stringify(given));
  if (!Value.Check(TypeContent, content)) {
    const [error] = Value.Errors(TypeContent, content);
    throw invalid(`That does not make a type: ${error?.instancePath} ${error?.message}.`);
  }
  const { name, properties = [], commands = [] } = content;
  const type = { id, name, properties, commands, siteSettings, spread };
  checkProperties(properties);
  checkSiteSettings(type);
  transaction.write(typeRecords, id, type);
  audit(transaction, { actor: admin.subject, action: 'type.write', target: id });
  return type;
}

function checkProperties(properties: readonly TypeProperty[]): void {
  const ids = properties.map(idOf);
  for (const [index, property] of properties.entries()) {
    const { min = -Infinity, max = Infinity, writable } = property;
    const id = idOf(property);
    checkJson(nest(id.split('/'), 0));
    if (ids.some((other, at) => at !== index && `${other}/`.startsWith(`${id}/`)))
      throw invalid(`${id} is there twice, or has other properties within it.`);
    if (min > max) throw invalid(`The lowest value of ${id} is above its highest.`);
    if (property.default === undefined) continue;
    if (!writable) throw invalid(`${id} is not a setting, so it cannot have a default.`);
    checkSetting(property, property.default);
  }
}

function checkSiteSettings({ properties, siteSettings }: TypeRecord): void {
  const settings = new Map(
    properties.filter(({ writable }) => writable).map((property) => [idOf(property), property]),
  );
  let count = 0;
  for (const [siteId, values] of Object.entries(siteSettings)) {
    for (const [id, value] of Object.entries(values)) {
      const property = settings.get(id);
      if (!property)
        throw invalid(`The site ${quote(siteId)} sets ${quote(id)}, which is not a setting of this type.`);
      checkSetting(property, value);
      if (++count > MAX_SITE_SETTINGS)
        throw invalid(`Sites can set at most ${MAX_SITE_SETTINGS} values of one type.`);
    }
  }
}
