import { isObject, type Json } from '../json/json.ts';
import type { Member } from './member.ts';

export type Matcher = (member: Member) => boolean;

/** Each word must be in the id or in some attribute's value, in any case. */
export function wordMatcher(text: string): Matcher {
  const words = [...new Set(text.split(/\s+/))]
    .filter((word) => word !== '')
    .map((word) => new RegExp(word.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&'), 'iu'));
  return ({ thingId, thing }) => words.every((word) => word.test(thingId) || holds(thing.attributes, word));
}

function holds(value: Json | undefined, word: RegExp): boolean {
  if (value === undefined || value === null) return false;
  if (Array.isArray(value)) return value.some((item) => holds(item, word));
  if (!isObject(value)) return word.test(String(value));
  for (const key in value) if (holds(value[key], word)) return true;
  return false;
}
