import { ApiError } from '../../base/errors.ts';
import type { JsonObject } from '../../base/json/json.ts';
import { quote } from '../../base/json/keys.ts';
import { getAt } from '../../base/json/pointer.ts';
import type { Actor } from '../../core/entities/actor.ts';
import { VisibleThing } from '../../core/fleet/visible-thing.ts';
import { thingNotFound } from '../../core/twins/errors.ts';
import { Guard } from '../../core/twins/guard.ts';
import { findThing, type LiveThing } from '../../core/twins/record.ts';
import { notFound } from '../../core/twins/resources.ts';
import type { Reader, Store } from '../../storage/contract/collection.ts';
import { type Affordances, placeOf } from './affordances.ts';
import { declaredAffordances } from './declared.ts';
import { type Asking, thingDescription } from './description.ts';
import { type Downloads, notAllowed } from './downloads.ts';
import { modelledAffordances } from './modelled.ts';
import { Resolver } from './resolve.ts';

export interface Question extends Omit<Asking, 'record' | 'rights'> {
  readonly actor: Actor;
  readonly thingId: string;
}

/** Describes a thing or a feature: by its Thing Model if that may be fetched, and else by what it declares. */
export async function describe(data: Store, downloads: Downloads, question: Question): Promise<JsonObject> {
  const { featureId } = question;
  const url = await data.read((reader) => modelUrlOf(askingOf(reader, question).record, featureId));
  const model = url !== undefined && downloads.allows(url) && (await new Resolver(downloads).model(url));

  // The policy is asked again, since the model may have taken seconds.
  return data.read((reader) => {
    const asking = askingOf(reader, question);
    const visible = new VisibleThing(reader, asking.record, asking.rights.readThing);
    if (model) return thingDescription(modelledAffordances(model, url, visible.thing, featureId), asking);
    const declared = declaredAffordances(visible, featureId);
    if (isThere(visible, declared, featureId)) return thingDescription(declared, asking);
    if (featureId !== undefined) throw notFound('feature', question.thingId, placeOf(featureId));
    if (url !== undefined) throw notAllowed();
    throw new ApiError(
      404,
      'wot:definition.invalid',
      `There is nothing to describe the thing ${quote(question.thingId)} by.`,
      'It has no type, device, attribute or feature, and its definition is not the URL of a Thing Model.',
    );
  });
}

function askingOf(reader: Reader, question: Question): Asking {
  const { actor, thingId, featureId } = question;
  const guard = new Guard(reader);
  const record = findThing(reader, thingId);
  if (!guard.sees(actor, record)) throw thingNotFound(thingId);
  const rights = guard.rights(actor, record);
  const place = placeOf(featureId);
  if (!rights.readThing.at(place).any) throw notFound('feature', thingId, place);
  return { ...question, record, rights };
}

/** A feature has a list of definitions, of which the first is its own model. */
function modelUrlOf({ thing }: LiveThing, featureId: string | undefined): string | undefined {
  const [first] = [getAt(thing, [...placeOf(featureId), 'definition'])].flat();
  return typeof first === 'string' && /^https?:\/\//.test(first) ? first : undefined;
}

function isThere(visible: VisibleThing, { properties }: Affordances, featureId: string | undefined): boolean {
  if (properties.length > 0) return true;
  if (featureId !== undefined) return getAt(visible.thing, placeOf(featureId)) !== undefined;
  return [visible.type, visible.device, visible.link, visible.thing.features].some(Boolean);
}
