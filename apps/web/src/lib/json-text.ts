import { parseJson } from './exact-json.ts';

const TOKEN = /"(?:[^"\\]|\\.)*"|\{\s*\}|\[\s*\]|[{}[\],:]|[^\s"{}[\],:]+/g;

/** Indents JSON without parsing its numbers, which would round 64-bit integers. */
export function indentJson(text: string): string {
  let depth = 0;
  const newLine = (): string => `\n${'  '.repeat(depth)}`;
  const pieces = (text.match(TOKEN) ?? []).map((token) => {
    if (token === '{' || token === '[') {
      depth += 1;
      return token + newLine();
    }
    if (token === '}' || token === ']') {
      depth -= 1;
      return newLine() + token;
    }
    if (token === ',') return token + newLine();
    return token === ':' ? ': ' : token;
  });
  return pieces.join('');
}

/** Why `text` is not JSON, or undefined when it is. */
export function jsonProblem(text: string): string | undefined {
  try {
    JSON.parse(text);
    return undefined;
  } catch (error) {
    return `This is not valid JSON. ${error instanceof Error ? error.message : ''}`;
  }
}

/** What a user typed as a value: JSON when it parses, else plain text. */
export function parseTyped(text: string): unknown {
  return jsonProblem(text) ? text : parseJson(text);
}
