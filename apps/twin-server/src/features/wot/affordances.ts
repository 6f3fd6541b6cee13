import type { JsonObject } from '../../base/json/json.ts';
import type { Path } from '../../base/json/pointer.ts';

/** An action or an event. Its path is that of its message in the thing. */
export interface Affordance {
  readonly name: string;
  readonly schema: JsonObject;
  readonly path: Path;
}

export interface Property extends Affordance {
  /** Undefined if nobody writes it. A device's setting is read at one path and written at another. */
  readonly writePath: Path | undefined;
}

/** What a thing or a feature offers, before any policy is applied. */
export interface Affordances {
  /** Terms for the top of the description, such as `title`. */
  readonly about: JsonObject;
  readonly properties: readonly Property[];
  readonly actions: readonly Affordance[];
  readonly events: readonly Affordance[];
  /** Features that it should have, whether or not it does. */
  readonly featureIds: readonly string[];
  /** Set if it comes from a Thing Model. */
  readonly modelUrl?: string;
}

/** The path of a feature in its thing, or the empty one for the thing itself. */
export function placeOf(featureId: string | undefined): Path {
  return featureId === undefined ? [] : ['features', featureId];
}

/** Where the properties of a Thing Model lie. */
export function valuesPath(featureId: string | undefined): Path {
  return featureId === undefined ? ['attributes'] : ['features', featureId, 'properties'];
}
