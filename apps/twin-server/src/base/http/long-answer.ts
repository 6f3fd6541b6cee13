import { Readable } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { stringifyJson } from '../json/text.ts';

const WHOLE_CHARACTERS = 256 * 1024;
const PART_CHARACTERS = 64 * 1024;
const FIRST_GROUP = 2;

/**
 * The JSON of an answer. A long list, bare or under `items`, is written out only as fast as its reader
 * takes it, so that one who never reads holds a few items and not the whole text.
 */
export function serializeAnswer(answer: unknown): string | Readable {
  const items: unknown = Array.isArray(answer) ? answer : Object(answer).items;
  if (!Array.isArray(items) || items.length <= FIRST_GROUP) return stringifyJson(answer);
  const parts = Array.isArray(answer) ? partsOfList(items) : partsOfPage(Object(answer), items);
  let start = '';
  for (let part = parts.next(); !part.done; part = parts.next()) {
    start += part.value;
    if (start.length > WHOLE_CHARACTERS) return Readable.from(paced(start, parts), { objectMode: false });
  }
  return start;
}

function* partsOfPage(page: object, items: readonly unknown[]): Generator<string> {
  const fields = Object.entries(page);
  const place = fields.findIndex(([name]) => name === 'items');
  const [before, after] = [fields.slice(0, place), fields.slice(place + 1)].map((some) =>
    stringifyJson(Object.fromEntries(some)).slice(1, -1),
  );
  yield `{${before && `${before},`}"items":`;
  yield* partsOfList(items);
  yield `${after && `,${after}`}}`;
}

/** Small items go in growing groups, since one call for many is much faster. */
function* partsOfList(items: readonly unknown[]): Generator<string> {
  for (let start = 0, count = FIRST_GROUP; start < items.length; ) {
    const text = stringifyJson(items.slice(start, start + count));
    yield (start === 0 ? '[' : ',') + text.slice(1, -1);
    start += count;
    count = text.length < PART_CHARACTERS / 2 ? Math.min(2 * count, 16) : Math.ceil(count / 2);
  }
  yield ']';
}

async function* paced(start: string, rest: Iterable<string>): AsyncIterable<string> {
  yield start;
  let text = '';
  for (const part of rest) {
    text += part;
    if (text.length < PART_CHARACTERS) continue;
    yield text;
    text = '';
    await nextTurn();
  }
  yield text;
}
