import { isObject, type JsonObject, setOwn } from '../../../base/json/json.ts';
import type { Provenance } from '../../../core/twins/schemas.ts';
import { entityIdIn } from '../placeholders/values.ts';
import type { Told } from './mapper.ts';

/** What a mapper that takes readings is told. */
export interface Reading {
  readonly provenance: Provenance;
  readonly thingId: string;
  /** By feature, then by property. A null is a sensor fault. */
  readonly values: JsonObject;
}

/** Undefined for anything else, such as a message or a reply. */
export function readingIn({ frame, provenance }: Told): Reading | undefined {
  if (provenance === undefined || !isObject(frame.value)) return undefined;
  const values: JsonObject = {};
  for (const id in frame.value) {
    const feature = frame.value[id];
    if (isObject(feature) && isObject(feature.properties)) setOwn(values, id, feature.properties);
  }
  return { thingId: entityIdIn(frame.topic), provenance, values };
}

/** One word for who vouches for a value. */
export function originWord({ origin }: Provenance): 'sealed' | 'legacy' | 'user' | 'connection' {
  return origin.kind === 'user' && origin.connection !== undefined ? 'connection' : origin.kind;
}
