import { isObject, type Json, type JsonObject, own } from '../../../base/json/json.ts';
import { invalidJson, missingField, quote } from '../../../base/json/keys.ts';
import { textOf } from '../../../link/live/headers.ts';

const MAX_ITEMS = 50;

/** Reads the fields of one object in a definition. A null counts as absent, and a refusal names the place. */
export class Fields {
  readonly json: JsonObject;
  readonly #place: string;

  constructor(json: Json | undefined, place = '') {
    if (!isObject(json)) throw invalidJson(`${place ? quote(place) : 'A connection'} must be a JSON object.`);
    this.json = json;
    this.#place = place && `${place}/`;
  }

  text(name: string): string | undefined {
    return this.#read(name, 'a string', (value) => typeof value === 'string');
  }

  requiredText(name: string): string {
    const text = this.text(name);
    if (text === undefined) throw missingField(this.#place + name);
    return text;
  }

  choice<Choice extends string>(name: string, choices: readonly Choice[]): Choice | undefined {
    const isChoice = (value: Json): value is Choice => choices.some((choice) => choice === value);
    return this.#read(name, `one of ${choices.join(', ')}`, isChoice);
  }

  integer(name: string): number | undefined {
    return this.#read(name, 'a whole number', (value): value is number => Number.isSafeInteger(value));
  }

  flag(name: string): boolean | undefined {
    return this.#read(name, 'true or false', (value) => typeof value === 'boolean');
  }

  texts(name: string): string[] | undefined {
    const isTexts = (value: Json): value is string[] =>
      isList(value) && value.every((item) => typeof item === 'string');
    const texts = this.#read(name, `a list of up to ${MAX_ITEMS} strings`, isTexts);
    return texts && [...new Set(texts)];
  }

  object(name: string): Fields | undefined {
    const value = own(this.json, name) ?? undefined;
    return value === undefined ? undefined : new Fields(value, this.#place + name);
  }

  objects(name: string): Fields[] {
    const items = this.#read(name, `a list of up to ${MAX_ITEMS} objects`, isList) ?? [];
    return items.map((item, index) => new Fields(item, `${this.#place}${name}/${index}`));
  }

  /** An object whose values are taken as text, whatever their type. */
  textMap(name: string): Record<string, string> | undefined {
    const entries = Object.entries(this.object(name)?.json ?? {});
    if (entries.length > MAX_ITEMS) throw this.#refusal(name, `an object of up to ${MAX_ITEMS} fields`);
    const texts = entries.flatMap(([key, value]) => (value === null ? [] : [[key, textOf(value)]]));
    return this.object(name) && Object.fromEntries(texts);
  }

  #read<Value extends Json>(
    name: string,
    expected: string,
    fits: (value: Json) => value is Value,
  ): Value | undefined {
    const value = own(this.json, name) ?? undefined;
    if (value === undefined || fits(value)) return value;
    throw this.#refusal(name, expected);
  }

  #refusal(name: string, expected: string): Error {
    return invalidJson(`${quote(this.#place + name)} must be ${expected}.`);
  }
}

function isList(value: Json): value is Json[] {
  return Array.isArray(value) && value.length <= MAX_ITEMS;
}
