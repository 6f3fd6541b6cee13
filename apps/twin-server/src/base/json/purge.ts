import type { RE2JS } from 're2js';
import { ApiError, messageOf } from '../errors.ts';
import { isObject, type Json, type JsonObject, own, setOwn } from './json.ts';
import { quote } from './keys.ts';
import { forEachLeaf } from './pointer.ts';

const MAX_PATTERNS = 16;
const MAX_PATTERN_LENGTH = 256;
const MAX_INSTRUCTIONS = 2000;
/** RE2 takes time in proportion to instructions times characters, which is what this counts. */
const MAX_STEPS = 3_000_000;

/** The regular expressions of a patch, by their keys. `"{{ ~2022-.*~ }}": null` removes each key that matches. */
export type Purges = ReadonlyMap<string, RE2JS>;

function refuse(message: string): ApiError {
  return new ApiError(400, 'things:merge.invalid', message);
}

function patternOf(key: string): string | undefined {
  if (!key.startsWith('{{') || !key.endsWith('}}')) return undefined;
  return /^~(.*)~$/s.exec(key.slice(2, -2).trim())?.[1];
}

/** The most that a patch could do where its patterns are not expanded here: remove all that each stands beside. */
export function widestEffect(patch: Json): Json {
  if (!isObject(patch)) return patch;
  const entries = Object.entries(patch);
  if (entries.some(([key, value]) => value === null && patternOf(key) !== undefined)) return null;
  return Object.fromEntries(entries.map(([key, value]) => [key, widestEffect(value)]));
}

export async function compilePurges(patch: Json): Promise<Purges> {
  const patterns = new Map<string, string>();
  forEachLeaf(patch, (path, leaf) => {
    const key = path.at(-1) ?? '';
    const pattern = leaf === null ? patternOf(key) : undefined;
    if (pattern !== undefined) patterns.set(key, pattern);
  });
  const purges = new Map<string, RE2JS>();
  if (patterns.size === 0) return purges;
  if (patterns.size > MAX_PATTERNS) throw refuse(`A patch can hold at most ${MAX_PATTERNS} patterns.`);
  const engine = await import('re2js');
  for (const [key, pattern] of patterns) {
    try {
      if (pattern.length > MAX_PATTERN_LENGTH)
        throw new Error(`it is longer than ${MAX_PATTERN_LENGTH} characters`);
      const compiled = engine.RE2JS.compile(pattern);
      if (compiled.programSize() > MAX_INSTRUCTIONS) throw new Error('it repeats too much');
      purges.set(key, compiled);
    } catch (error) {
      throw refuse(`The pattern ${quote(pattern)} cannot be used: ${messageOf(error)}.`);
    }
  }
  return purges;
}

/** A plain merge patch with the same effect on `target`, so that the journal holds no patterns. */
export function expandPurges(target: Json | undefined, patch: Json, purges: Purges): Json {
  let steps = 0;

  function matches(pattern: RE2JS, key: string): boolean {
    steps += pattern.programSize() * (key.length + 1);
    if (steps > MAX_STEPS)
      throw refuse('The patterns take too long on these keys. Use fewer or simpler ones.');
    return pattern.matches(key);
  }

  function expand(current: Json | undefined, changes: Json): Json {
    if (!isObject(changes)) return changes;
    const existing = isObject(current) ? current : {};
    const plain: JsonObject = {};
    const patterns: RE2JS[] = [];
    for (const [key, value] of Object.entries(changes)) {
      const pattern = value === null ? purges.get(key) : undefined;
      if (pattern) patterns.push(pattern);
      else setOwn(plain, key, expand(own(existing, key), value));
    }
    for (const [key, old] of Object.entries(existing)) {
      if (patterns.some((pattern) => matches(pattern, key)))
        setOwn(plain, key, replacing(old, own(plain, key)));
    }
    return plain;
  }

  return purges.size === 0 ? patch : expand(target, patch);
}

/** A patch that leaves nothing of `old`: a key that is purged and set again starts afresh. */
function replacing(old: Json, patch: Json | undefined): Json {
  if (!isObject(old) || !isObject(patch)) return patch ?? null;
  const complete = { ...patch };
  for (const [key, value] of Object.entries(old)) setOwn(complete, key, replacing(value, own(patch, key)));
  return complete;
}
