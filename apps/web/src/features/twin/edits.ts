// A reporting device raises its twin's revision all the time, so "the revision moved" cannot be the test
// for a conflict. An edit conflicts only where someone else changed the same value.

/** An object's members, or the JSON text of anything else. Numbers stay text, so no digit is lost. */
export type Tree = Map<string, Tree> | string;

export interface Conflict {
  path: string;
  theirs: string | undefined;
  yours: string | undefined;
}

const TOKEN = /"(?:[^"\\]|\\.)*"|[{}[\]]|[^\s"{}[\],:]+/g;

/** `text` must be valid JSON. */
export function parseTree(text: string): Tree {
  const tokens = (text.match(TOKEN) ?? []).reverse();
  function until(end: string, read: () => void): void {
    while (tokens.length > 0 && tokens.at(-1) !== end) read();
    tokens.pop();
  }
  function value(): Tree {
    const token = tokens.pop() ?? 'null';
    if (token === '[') {
      const items: Tree[] = [];
      until(']', () => items.push(value()));
      return `[${items.map(textOf).join(',')}]`;
    }
    if (token !== '{') return token;
    const members = new Map<string, Tree>();
    until('}', () => members.set(JSON.parse(tokens.pop() ?? '""'), value()));
    return members;
  }
  return value();
}

export function textOf(tree: Tree): string {
  if (typeof tree === 'string') return tree;
  return `{${[...tree].map(([key, member]) => `${JSON.stringify(key)}:${textOf(member)}`).join(',')}}`;
}

/** The merge patch that turns `base` into `edited`, or undefined when they are the same. */
export function patchBetween(base: Tree | undefined, edited: Tree | undefined): Tree | undefined {
  if (edited === undefined) return base === undefined ? undefined : 'null';
  if (!(base instanceof Map && edited instanceof Map)) return base === edited ? undefined : edited;
  const patch = new Map<string, Tree>();
  for (const key of new Set([...base.keys(), ...edited.keys()])) {
    const change = patchBetween(base.get(key), edited.get(key));
    if (change !== undefined) patch.set(key, change);
  }
  return patch.size > 0 ? patch : undefined;
}

type Version = Tree | undefined;

/** Where both `yours` and `theirs` have left `base`, and differ. */
export function conflictsOf(base: Version, yours: Version, theirs: Version, path = ''): Conflict[] {
  const same = (a: Version, b: Version): boolean => patchBetween(a, b) === undefined;
  if (same(base, yours) || same(base, theirs) || same(yours, theirs)) return [];
  if (yours instanceof Map && theirs instanceof Map) {
    const before = base instanceof Map ? base : new Map<string, Tree>();
    const keys = [...new Set([...before.keys(), ...yours.keys()])];
    return keys.flatMap((key) =>
      conflictsOf(before.get(key), yours.get(key), theirs.get(key), `${path}/${key}`),
    );
  }
  return [{ path, theirs: theirs && textOf(theirs), yours: yours && textOf(yours) }];
}
