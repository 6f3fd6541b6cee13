import { isObject, type JsonObject } from '../../base/json/json.ts';
import type { Path } from '../../base/json/pointer.ts';
import type { Rights } from '../../core/policies/rights.ts';
import type { Scope } from '../../core/policies/scope.ts';
import { MERGE_PATCH } from '../../core/signals/signal.ts';
import type { LiveThing } from '../../core/twins/record.ts';
import { type Affordance, type Affordances, type Property, placeOf, valuesPath } from './affordances.ts';

export const TD_MEDIA_TYPE = 'application/td+json';
const CONTEXT = 'https://www.w3.org/2022/wot/td/v1.1';
const SECURITY = {
  basic_sc: { in: 'header', scheme: 'basic' },
  bearer_sc: { in: 'header', scheme: 'bearer', name: 'Authorization' },
};
const ERROR = {
  type: 'object',
  properties: {
    status: { type: 'integer', minimum: 400, maximum: 599 },
    error: { type: 'string' },
    message: { type: 'string' },
    description: { type: 'string' },
  },
  required: ['status', 'error', 'message'],
};
const AS = {
  get: { 'htv:methodName': 'GET', contentType: 'application/json' },
  put: { 'htv:methodName': 'PUT', contentType: 'application/json' },
  post: { 'htv:methodName': 'POST', contentType: 'application/json' },
  patch: { 'htv:methodName': 'PATCH', contentType: MERGE_PATCH },
  stream: { 'htv:methodName': 'GET', subprotocol: 'sse', contentType: 'text/event-stream' },
};

/** Who asks for the description of what. */
export interface Asking {
  readonly record: LiveThing;
  readonly featureId: string | undefined;
  readonly rights: Rights;
  /** The server's address, without a closing slash. */
  readonly serverUrl: string;
  readonly security: keyof typeof SECURITY;
}

/** A W3C Thing Description 1.1 with only what the caller may read, write, invoke and hear. */
export function thingDescription(offered: Affordances, asking: Asking): JsonObject {
  const { record, featureId, rights, security } = asking;
  const place = placeOf(featureId);
  const mayUse = (permission: 'READ' | 'WRITE', { path }: Affordance): boolean =>
    rights.scope(permission, 'message').at(path).all;
  const properties = offered.properties.filter(({ path }) => rights.readThing.at(path).any);
  const forms = wholeForms(offered, properties, asking);
  return {
    '@context': [CONTEXT],
    title: featureId ?? record.thing.thingId,
    '@type': 'Thing',
    ...offered.about,
    id: `urn:${hrefOf([record.thing.thingId, ...place])}`,
    base: urlOf(asking, place),
    links: linksOf(offered, asking),
    security,
    securityDefinitions: { [security]: SECURITY[security] },
    created: new Date(record.created).toISOString(),
    ...(forms.length > 0 && { forms }),
    ...section('properties', properties, (property) => propertyOf(property, asking)),
    ...section(
      'actions',
      offered.actions.filter((action) => mayUse('WRITE', action)),
      ({ schema, path }) => ({
        synchronous: true,
        ...schema,
        forms: [form(asking, 'invokeaction', path, 'post')],
      }),
    ),
    ...section(
      'events',
      offered.events.filter((event) => mayUse('READ', event)),
      ({ schema, path }) => ({ ...schema, forms: [form(asking, 'subscribeevent', path, 'stream')] }),
    ),
    schemaDefinitions: { ...Object(offered.about.schemaDefinitions), dittoError: ERROR },
  };
}

function section<Item extends Affordance>(
  name: string,
  items: readonly Item[],
  describe: (item: Item) => JsonObject,
): JsonObject {
  if (items.length === 0) return {};
  return { [name]: Object.fromEntries(items.map((item) => [item.name, describe(item)])) };
}

function mayWrite({ writePath }: Property, rights: Rights): boolean {
  return writePath !== undefined && rights.writeThing.at(writePath).all;
}

function propertyOf(property: Property, asking: Asking): JsonObject {
  const { schema, path, writePath = path } = property;
  const isWritable = mayWrite(property, asking.rights);
  const writes = [
    form(asking, 'writeproperty', writePath, 'put'),
    form(asking, 'writeproperty', writePath, 'patch'),
  ];
  return {
    observable: true,
    ...readableSchema(schema, asking.rights.readThing.at(path)),
    ...(!isWritable && { readOnly: true }),
    forms: [
      form(asking, 'readproperty', path, 'get'),
      ...(isWritable ? writes : []),
      form(asking, ['observeproperty', 'unobserveproperty'], path, 'stream'),
    ],
  };
}

/** Leaves out the members of an object that the reader will never get. */
function readableSchema(schema: JsonObject, scope: Scope): JsonObject {
  if (scope.all || !isObject(schema.properties)) return schema;
  const { default: _default, const: _const, required, ...rest } = schema;
  const isReadable = (name: unknown): boolean => scope.child(String(name)).any;
  const members = Object.entries(schema.properties)
    .filter(([name]) => isReadable(name))
    .map(([name, member]) => [name, isObject(member) ? readableSchema(member, scope.child(name)) : member]);
  return {
    ...rest,
    properties: Object.fromEntries(members),
    ...(Array.isArray(required) && { required: required.filter(isReadable) }),
  };
}

/** Forms for all properties or events at once. Only a model's properties lie in one object, under their names. */
function wholeForms(
  { modelUrl }: Affordances,
  properties: readonly Property[],
  asking: Asking,
): JsonObject[] {
  if (modelUrl === undefined) return [];
  const { featureId, rights } = asking;
  const values = valuesPath(featureId);
  const outbox = [...placeOf(featureId), 'outbox', 'messages'];
  const reads = properties.length > 0;
  const writes = properties.some((property) => mayWrite(property, rights));
  const hears = rights.scope('READ', 'message').at(outbox).any;
  return [
    reads && form(asking, 'readallproperties', values, 'get'),
    reads && form(asking, 'readmultipleproperties', values, 'get'),
    writes && rights.writeThing.at(values).all && form(asking, 'writeallproperties', values, 'put'),
    writes && form(asking, 'writemultipleproperties', values, 'patch'),
    reads && form(asking, ['observeallproperties', 'unobserveallproperties'], values, 'stream'),
    hears && form(asking, ['subscribeallevents', 'unsubscribeallevents'], outbox, 'stream'),
  ].filter((item) => item !== false);
}

function linksOf({ about, featureIds, modelUrl }: Affordances, asking: Asking): JsonObject[] {
  const { record, featureId, rights } = asking;
  const links: JsonObject[] = [];
  if (featureId !== undefined)
    links.push({ rel: 'collection', href: urlOf(asking, []), type: TD_MEDIA_TYPE });
  if (modelUrl !== undefined && rights.readThing.at([...placeOf(featureId), 'definition']).all)
    links.push({ rel: 'type', href: modelUrl, type: 'application/tm+json' });
  if (Array.isArray(about.links)) links.push(...about.links.filter(isObject));
  if (featureId !== undefined) return links;
  for (const id of new Set([...featureIds, ...Object.keys(Object(record.thing.features))])) {
    const place = placeOf(id);
    if (rights.readThing.at(place).any) links.push({ rel: 'item', type: TD_MEDIA_TYPE, href: hrefOf(place) });
  }
  return links;
}

function form({ featureId }: Asking, op: string | string[], path: Path, as: keyof typeof AS): JsonObject {
  const href = hrefOf(path.slice(placeOf(featureId).length));
  return { op, href, ...AS[as], additionalResponses: [{ success: false, schema: 'dittoError' }] };
}

function urlOf({ serverUrl, record }: Asking, place: Path): string {
  return `${serverUrl}/api/2/things/${hrefOf([record.thing.thingId, ...place])}/`;
}

function hrefOf(path: Path): string {
  return path.map((key) => encodeURIComponent(key).replaceAll('%3A', ':')).join('/');
}
