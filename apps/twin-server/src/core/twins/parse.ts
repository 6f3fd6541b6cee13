import { ApiError } from '../../base/errors.ts';
import { checkPolicyId } from '../../base/ids/ids.ts';
import { type Json, type JsonObject, setOwn } from '../../base/json/json.ts';
import { checkJson, checkKey, invalidJson, MAX_DEPTH, quote } from '../../base/json/keys.ts';
import { getAt, nest, type Path } from '../../base/json/pointer.ts';
import { objectOrNull, stringField } from '../entities/fields.ts';
import { checkSize } from '../entities/limits.ts';

const DEFINITION = /^(?:[\w.-]+:[\w.-]+:[\w.-]+|https?:\/\/[^\s/]\S*)$/;

/** Checks a value that is to be written at `path`, and drops the fields that a thing does not have. */
export function parseValue(thingId: string, path: Path, value: Json, isPatch: boolean): Json {
  checkDepth(path);
  if (path[0] === 'policyId' && value !== null) return checkPolicyId(typeof value === 'string' ? value : '');
  if (path[0] === 'policyId' && !isPatch) checkPolicyId('');
  const body = objectOrNull('A thing', nest(path, value)) ?? {};
  checkIds(thingId, body, isPatch);

  const content: JsonObject = {};
  const { policyId = null, definition, attributes, features } = body;
  if (isPatch && body.thingId !== undefined) content.thingId = thingId;
  if (policyId !== null) content.policyId = checkPolicyId(stringField('policyId', policyId));
  if (definition !== undefined) content.definition = parseDefinition(definition);
  if (attributes !== undefined) content.attributes = objectOrNull('The attributes', attributes);
  if (features !== undefined) content.features = parseFeatures(features);
  checkJson(content);
  const parsed = getAt(content, path) ?? null;
  checkSize('thing', parsed);

  if (isPatch && Object.keys(content).length === 0) {
    throw new ApiError(400, 'things:merge.invalid', 'The patch changes nothing that a thing has.');
  }
  return parsed;
}

/** `parseValue` below the attributes or a feature's properties, where any JSON will do. The path's keys are valid. */
export function parseFreeForm(path: Path, value: Json): Json {
  checkDepth(path);
  checkJson(value, path.length);
  checkSize('thing', value);
  return value;
}

function checkDepth(path: Path): void {
  if (path.length > MAX_DEPTH) throw invalidJson(`The path is more than ${MAX_DEPTH} levels deep.`);
}

function checkIds(thingId: string, body: JsonObject, isPatch: boolean): void {
  if (isPatch && body.thingId === null)
    throw new ApiError(400, 'things:id.notdeletable', 'A thing cannot lose its id.');
  if (body.thingId !== undefined && body.thingId !== thingId) {
    throw new ApiError(400, 'things:id.notsettable', 'The thingId in the body must be the one in the path.');
  }
  if (isPatch && body.policyId === null) {
    throw new ApiError(400, 'things:policyId.notdeletable', 'A thing cannot be without a policy.');
  }
}

function parseFeatures(value: Json): JsonObject | null {
  const given = objectOrNull('The features', value);
  if (given === null) return null;
  const features: JsonObject = {};
  for (const [id, feature] of Object.entries(given)) {
    checkKey(id);
    setOwn(features, id, parseFeature(objectOrNull(`The feature ${quote(id)}`, feature)));
  }
  return features;
}

function parseFeature(given: JsonObject | null): JsonObject | null {
  if (given === null) return null;
  const feature: JsonObject = {};
  if (given.definition !== undefined) feature.definition = parseFeatureDefinition(given.definition);
  for (const key of ['properties', 'desiredProperties']) {
    const properties = given[key];
    if (properties !== undefined) feature[key] = objectOrNull(`A feature's ${key}`, properties);
  }
  return feature;
}

function parseFeatureDefinition(value: Json): Json {
  if (value === null) return null;
  if (!Array.isArray(value)) throw invalidJson("A feature's definition must be an array.");
  if (value.length === 0) {
    throw new ApiError(400, 'things:feature.definition.empty', "A feature's definition cannot be empty.");
  }
  return value.map((identifier) => parseDefinition(identifier ?? ''));
}

function parseDefinition(value: Json): string | null {
  if (value === null) return null;
  if (typeof value !== 'string')
    throw new ApiError(400, 'json.format.invalid', 'A definition must be a string.');
  if (DEFINITION.test(value)) return value;
  throw new ApiError(
    400,
    'things:definition.identifier.invalid',
    `The definition ${quote(value)} is neither namespace:name:version nor an HTTP URL.`,
  );
}
