import type { Json } from '../../base/json/json.ts';
import { parseJson, stringifyJson } from '../../base/json/text.ts';

/**
 * One change in a journal entry, whose body has a line of `[collection,key,change,note?]` for each.
 * `text` is the change's JSON. It is kept until the next checkpoint, so it is made a view of the
 * body, which leaves the collector far less to copy.
 */
export interface Line {
  readonly name: string;
  readonly key: string;
  readonly change: unknown;
  note: Json | undefined;
  text: string;
}

const headOf = (name: string, key: string): string => `["${name}",${JSON.stringify(key)},`;

const tailOf = (note: Json | undefined): string => (note === undefined ? ']' : `,${stringifyJson(note)}]`);

export function joinLines(lines: readonly Line[]): string {
  const tails = lines.map(({ note }) => tailOf(note));
  const whole = lines.map(({ name, key, text }, index) => `${headOf(name, key)}${text}${tails[index]}`);
  const body = whole.join('\n');
  let end = -1;
  lines.forEach((line, index) => {
    end += 1 + (whole[index]?.length ?? 0);
    const textEnd = end - (tails[index]?.length ?? 0);
    line.text = body.slice(textEnd - line.text.length, textEnd);
  });
  return body;
}

export function* splitLines(body: string): Generator<Line> {
  for (const line of body.split('\n')) {
    const [name, key, change, note] = parseJson(line) as [string, string, Json, Json?];
    yield { name, key, change, note, text: line.slice(headOf(name, key).length, -tailOf(note).length) };
  }
}
