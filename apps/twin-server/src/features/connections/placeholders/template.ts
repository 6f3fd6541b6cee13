import { quote } from '../../../base/json/keys.ts';
import { textOf } from '../../../link/live/headers.ts';
import { misconfigured } from '../definition/refusal.ts';
import { FUNCTIONS } from './functions.ts';
import { type Context, lookupOf, type Prefix } from './values.ts';

const MAX_STAGES = 11;
const MAX_VALUES = 100;
const PLACEHOLDER = /\{\{(.*?)\}\}/s;
/** Stands for its text, which answers do not show. */
const SECRET = /\{\{ {0,9}secret:(.*?) {0,9}\}\}/gs;
const STAGE = /(?:'[^']*'|"[^"]*"|[^|])+/g;
const ARGUMENT = /'[^']*'|"[^"]*"|[^\s,]+/g;

type Values = (context: Context) => string[];
type Stage = (values: string[], context: Context) => string[];

/** A text with Ditto's placeholders, such as `out/{{ thing:name | fn:lower() }}`. */
export class Template {
  readonly #parts: (string | Values)[];

  /** `escaped` is applied to what the placeholders give, so that it cannot change the meaning of the rest. */
  constructor(text: string, prefixes: readonly Prefix[], escaped = (value: string): string => value) {
    this.#parts = text
      .replace(SECRET, '$1')
      .split(PLACEHOLDER)
      .map((part, index) => {
        if (index % 2 === 0) return part;
        const values = compilePipeline(part, prefixes);
        return (context) => values(context).map(escaped);
      });
  }

  get isFixed(): boolean {
    return this.#parts.length === 1;
  }

  /** The text with `sample` for each placeholder, to check the rest of it. */
  filledWith(sample: string): string {
    return this.#parts.map((part) => (typeof part === 'string' ? part : sample)).join('');
  }

  /** Undefined if a placeholder has no value. Of several, it takes the first. */
  resolve(context: Context): string | undefined {
    let text = '';
    for (const part of this.#parts) {
      const value = typeof part === 'string' ? part : part(context)[0];
      if (value === undefined) return undefined;
      text += value;
    }
    return text;
  }

  /** One text for each combination of the placeholders' values. */
  resolveAll(context: Context): string[] {
    return this.#parts.reduce<string[]>(
      (texts, part) => {
        const values = typeof part === 'string' ? [part] : part(context).slice(0, MAX_VALUES);
        return texts.flatMap((text) => values.map((value) => text + value)).slice(0, MAX_VALUES);
      },
      [''],
    );
  }
}

/** A header mapping. A header whose placeholder has no value is left out. */
export function compileHeaders(
  mapping: Readonly<Record<string, string>>,
  prefixes: readonly Prefix[],
): (context: Context) => Record<string, string> {
  const templates = Object.entries(mapping).map(([name, text]) => ({
    name,
    value: new Template(text, prefixes),
  }));
  return (context) => {
    const headers: Record<string, string> = {};
    for (const { name, value } of templates) {
      const text = value.resolve(context);
      if (text !== undefined) headers[name] = text;
    }
    return headers;
  };
}

function compilePipeline(text: string, prefixes: readonly Prefix[]): Values {
  const [first = '', ...others] = (text.match(STAGE) ?? []).map((stage) => stage.trim());
  if (others.length >= MAX_STAGES)
    throw misconfigured(`A placeholder has at most ${MAX_STAGES - 1} functions.`);
  const startsEmpty = first.startsWith('fn:');
  const start: Values = startsEmpty ? () => [] : compileLookup(first, prefixes);
  const stages = (startsEmpty ? [first, ...others] : others).map((stage) => compileFunction(stage, prefixes));
  return (context) => stages.reduce((values, stage) => stage(values, context), start(context));
}

function compileLookup(placeholder: string, prefixes: readonly Prefix[]): Values {
  const lookup = lookupOf(placeholder, prefixes);
  if (lookup === undefined) {
    throw misconfigured(
      `The placeholder ${quote(placeholder)} does not exist, or cannot stand in this place.`,
      `Here a placeholder starts with one of ${prefixes.map((prefix) => `${prefix}:`).join(' ')}`,
    );
  }
  return (context) => {
    const found = lookup(context);
    if (typeof found === 'string') return [found];
    return (Array.isArray(found) ? found : [found]).flatMap((value) => textOf(value) ?? []);
  };
}

function compileFunction(text: string, prefixes: readonly Prefix[]): Stage {
  const [, name = '', list = ''] = /^fn:([\w-]+)\((.*)\)$/s.exec(text) ?? [];
  const known = FUNCTIONS.get(name);
  const given = list.match(ARGUMENT) ?? [];
  if (!known?.arities.includes(given.length)) {
    throw misconfigured(
      known
        ? `fn:${name} takes ${known.arities.join(' or ')} arguments.`
        : `${quote(text)} is not a function.`,
      `The functions are ${[...FUNCTIONS.keys()].join(', ')}.`,
    );
  }
  const args = given.map(
    (arg): Values => (/^['"]/.test(arg) ? () => [arg.slice(1, -1)] : compileLookup(arg, prefixes)),
  );
  return (values, context) =>
    known.apply(
      values,
      args.map((arg) => arg(context)[0]),
    );
}
