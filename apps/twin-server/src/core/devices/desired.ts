import { hash } from 'node:crypto';
import { isObject, type Json, type JsonObject, setOwn } from '../../base/json/json.ts';
import { stringifyJson } from '../../base/json/text.ts';
import type { Thing } from '../twins/record.ts';
import type { DesiredRefusal } from './link-schemas.ts';
import type { LinkStatus } from './link-status.ts';

const DIGEST_LENGTH = 12;

/** The desired properties of a twin by feature, as its device is sent them. */
export function desiredOf(thing: Thing | null | undefined): JsonObject {
  const desired: JsonObject = {};
  for (const [id, feature] of Object.entries(isObject(thing?.features) ? thing.features : {})) {
    if (isObject(feature) && isObject(feature.desiredProperties))
      setOwn(desired, id, feature.desiredProperties);
  }
  return desired;
}

/** The same for equal values, in whatever order their keys are. */
export function desiredDigest(desired: JsonObject): string {
  return hash('sha256', stringifyJson(withSortedKeys(desired)), 'base64').slice(0, DIGEST_LENGTH);
}

/** What the device refused of the twin's present desired values. Undefined until it has answered them. */
export function desiredAnswer(
  thing: Thing,
  link: LinkStatus | undefined,
): readonly DesiredRefusal[] | undefined {
  // Version 1 stored refusals without saying which values they were about.
  if (link?.desiredAnswered === undefined && link?.desiredRefusals?.length) return link.desiredRefusals;
  // The first release did not note which values were answered.
  if (link?.desiredAnswered === undefined) return link?.desiredRefusals;
  const isAnswered = link.desiredAnswered === desiredDigest(desiredOf(thing));
  return isAnswered ? (link.desiredRefusals ?? []) : undefined;
}

function withSortedKeys(value: Json): Json {
  if (!isObject(value)) return value;
  const entries = Object.entries(value).sort(([one], [other]) => (one < other ? -1 : 1));
  return Object.fromEntries(entries.map(([key, item]) => [key, withSortedKeys(item)]));
}
