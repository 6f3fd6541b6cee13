import { parseJson } from '../../base/json/text.ts';

/**
 * One change in a journal entry, whose body has a line of `[collection,key,change]` for each.
 * `text` is the change's JSON. It is kept until the next checkpoint, so it is made a view of the
 * body, which leaves the collector far less to copy.
 */
export interface Line {
  readonly name: string;
  readonly key: string;
  readonly change: unknown;
  text: string;
}

const headOf = (name: string, key: string): string => `["${name}",${JSON.stringify(key)},`;

export function joinLines(lines: readonly Line[]): string {
  const whole = lines.map(({ name, key, text }) => `${headOf(name, key)}${text}]`);
  const body = whole.join('\n');
  let end = -1;
  lines.forEach((line, index) => {
    end += 1 + (whole[index]?.length ?? 0);
    line.text = body.slice(end - 1 - line.text.length, end - 1);
  });
  return body;
}

export function* splitLines(body: string): Generator<Line> {
  for (const line of body.split('\n')) {
    const [name, key, change] = parseJson(line) as [string, string, unknown];
    yield { name, key, change, text: line.slice(headOf(name, key).length, -1) };
  }
}
