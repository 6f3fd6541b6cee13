import { ApiError } from '../../base/errors.ts';
import { isObject, type Json, type JsonObject, own } from '../../base/json/json.ts';
import { isValidKey, quote } from '../../base/json/keys.ts';
import { getAt, type Path, setAt, splitPath } from '../../base/json/pointer.ts';
import { stringifyJson } from '../../base/json/text.ts';
import { messagePath } from '../../core/signals/address.ts';
import { type Affordance, type Affordances, valuesPath } from './affordances.ts';
import { invalidModel } from './downloads.ts';
import { linksOf, type Resolver, relationOf } from './resolve.ts';

const PLACEHOLDER = /\{\{([^{}]+)\}\}/g;
const MAX_PLACEHOLDER_LENGTH = 256;
/** Terms that a description states anew, or that only a model has. */
const NOT_COPIED = /^(?:tm:|(?:properties|actions|events|forms|security|securityDefinitions|base|id)$)/;
const NEUTRAL: Record<string, Json> = { boolean: false, integer: 0, number: 0, string: '', array: [] };

/** What a resolved Thing Model offers at a thing or one of its features. `thing` has the placeholders' values. */
export function modelledAffordances(
  template: JsonObject,
  modelUrl: string,
  thing: JsonObject,
  featureId: string | undefined,
): Affordances {
  const values = valuesPath(featureId);
  const given = getAt(thing, [...values, 'model-placeholders']);
  const model = filledObject(template, isObject(given) ? given : {});
  const messages = (name: string, box: 'inbox' | 'outbox'): Affordance[] =>
    membersOf(model[name]).map(([name, schema]) => ({
      name,
      schema,
      path: messagePath({ featureId, box }, name),
    }));
  return {
    modelUrl,
    about: aboutOf(model),
    properties: membersOf(model.properties).map(([name, schema]) => {
      const path = [...values, ...pathOf(name, schema)];
      return { name, schema, path, writePath: schema.readOnly === true ? undefined : path };
    }),
    actions: messages('actions', 'inbox'),
    events: messages('events', 'outbox'),
    featureIds: submodelsOf(model).map(([id]) => id),
  };
}

/** The attributes and features with which a thing of this model starts. */
export async function skeletonOf(resolver: Resolver, modelUrl: string): Promise<JsonObject> {
  const model = await resolver.model(modelUrl);
  const attributes = initialValues(model);
  let skeleton: JsonObject = attributes ? { attributes } : {};
  for (const [id, url] of submodelsOf(model)) {
    const properties = initialValues(await resolver.model(url));
    const feature = { definition: [url], ...(properties && { properties }) };
    skeleton = { ...skeleton, features: setAt(skeleton.features, [id], feature) };
  }
  return skeleton;
}

function membersOf(value: Json | undefined): [string, JsonObject][] {
  return Object.entries(isObject(value) ? value : {}).flatMap(([name, member]) =>
    isObject(member) ? [[name, member]] : [],
  );
}

function pathOf(name: string, { 'ditto:category': category }: JsonObject): Path {
  return splitPath(typeof category === 'string' ? `${category}/${name}` : name);
}

function submodelsOf(model: JsonObject): [featureId: string, url: string][] {
  return linksOf(model)
    .filter((link) => relationOf(link) === 'tm:submodel')
    .map(({ instanceName, href }) => {
      if (typeof instanceName === 'string' && isValidKey(instanceName)) return [instanceName, String(href)];
      throw invalidModel('Each tm:submodel needs an instanceName that can be the id of a feature.');
    });
}

function aboutOf(model: JsonObject): JsonObject {
  const { version, '@type': type = [] } = model;
  const types = [type].flat().map((name) => (name === 'tm:ThingModel' ? 'Thing' : name));
  return {
    ...Object.fromEntries(Object.entries(model).filter(([name]) => !NOT_COPIED.test(name))),
    '@type': types.length === 1 ? 'Thing' : types,
    links: linksOf(model).filter((link) => !relationOf(link).startsWith('tm:')),
    ...(isObject(version) && { version: { instance: version.model ?? '', ...version } }),
  };
}

function initialValues(model: JsonObject): Json | undefined {
  const optional = new Set([model['tm:optional']].flat());
  let values: Json | undefined;
  for (const [name, schema] of membersOf(model.properties)) {
    if (!optional.has(`/properties/${name}`))
      values = setAt(values, pathOf(name, schema), initialValue(schema));
  }
  return values;
}

function initialValue(schema: JsonObject): Json {
  const { type, minimum, maximum, required } = schema;
  const stated = schema.const ?? schema.default ?? [schema.enum].flat()[0];
  if (stated !== undefined) return stated;
  if (typeof minimum === 'number' && minimum > 0) return minimum;
  if (typeof maximum === 'number' && maximum < 0) return maximum;
  if (type !== 'object') return own(NEUTRAL, String(type)) ?? null;
  const needed = new Set([required].flat());
  const members = membersOf(schema.properties).filter(([name]) => needed.has(name));
  return Object.fromEntries(members.map(([name, member]) => [name, initialValue(member)]));
}

function filledObject(object: JsonObject, values: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(object).map(([key, member]) => [key, filled(member, values)]));
}

/** A text that is one placeholder and nothing else takes the type of its value. */
function filled(template: Json, values: JsonObject): Json {
  if (isObject(template)) return filledObject(template, values);
  if (Array.isArray(template)) return template.map((item) => filled(item, values));
  if (typeof template !== 'string') return template;
  const whole = /^\{\{([^{}]+)\}\}$/.exec(template)?.[1];
  if (whole !== undefined) return placeholderValue(whole, values);
  return template.replace(PLACEHOLDER, (_text, name: string) => {
    const value = placeholderValue(name, values);
    return typeof value === 'string' ? value : stringifyJson(value);
  });
}

function placeholderValue(name: string, values: JsonObject): Json {
  const value = own(values, name.trim());
  if (value !== undefined && stringifyJson(value).length <= MAX_PLACEHOLDER_LENGTH) return value;
  throw new ApiError(
    400,
    'wot:tm.placeholder.unresolved',
    `The Thing Model has the placeholder ${quote(name)}, and there is no value for it that you may read.`,
    `Put one of up to ${MAX_PLACEHOLDER_LENGTH} characters in the attribute or property model-placeholders.`,
  );
}
