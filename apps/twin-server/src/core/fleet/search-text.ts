import { foldCase } from '../../base/fold-case.ts';
import { isObject, type Json, type JsonObject } from '../../base/json/json.ts';

/** A reading leaves a twin's attributes the same object, so this outlasts it. */
const texts = new WeakMap<JsonObject, string>();

function textsIn(value: Json): string[] {
  if (value === null) return [];
  return typeof value === 'object' ? Object.values(value).flatMap(textsIn) : [String(value)];
}

function textOf(attributes: Json | undefined): string {
  if (!isObject(attributes)) return '';
  let text = texts.get(attributes);
  if (text === undefined) {
    text = foldCase(textsIn(attributes).join('\n'));
    texts.set(attributes, text);
  }
  return text;
}

/** Tests whether each word is in a thing's id or in the value of an attribute, in any case. */
export function wordMatcher(query: string): (thingId: string, thing: JsonObject) => boolean {
  const words = foldCase(query).match(/\S+/g) ?? [];
  return (thingId, { attributes }) => {
    const text = textOf(attributes);
    return words.every((word) => text.includes(word) || foldCase(thingId).includes(word));
  };
}
