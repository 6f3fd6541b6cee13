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

const THING_KEYS = ['thingId', 'policyId', 'definition', 'attributes', 'features'];
const FEATURE_KEYS = ['definition', 'properties', 'desiredProperties'];

function membersOf(tree: Version): [string, Tree][] {
  return tree instanceof Map ? [...tree] : [];
}

/** Why the server would drop a part of `twin` without a word, as Ditto does. */
export function shapeProblem(twin: Tree): string | undefined {
  if (!(twin instanceof Map)) return 'A twin is a JSON object.';
  const unknownIn = (tree: Tree, known: string[]): string | undefined =>
    membersOf(tree).find(([key]) => !known.includes(key))?.[0];
  const stray = unknownIn(twin, THING_KEYS);
  if (stray !== undefined) {
    return `A twin has no "${stray}". It holds ${THING_KEYS.join(', ')}. Put your own values under attributes.`;
  }
  for (const [name, feature] of membersOf(twin.get('features'))) {
    const key = unknownIn(feature, FEATURE_KEYS);
    if (key !== undefined)
      return `The feature "${name}" can have no "${key}". It holds ${FEATURE_KEYS.join(', ')}.`;
  }
  return undefined;
}

const PLAIN_KEY = /^[\p{L}\p{N}_.:-]+$/u;
const COMPARABLE = /^(?:true|false|null|-?\d{1,18}(?:\.\d+)?|".{0,200}")$/;
const MAX_CONDITION_LENGTH = 1500;

function termsFor(patch: Version, current: Version, path: string): string[] {
  if (current instanceof Map) {
    // A patch that replaces an object touches all of its members.
    const keys = [...(patch instanceof Map ? patch : current).keys()].filter((key) => PLAIN_KEY.test(key));
    return keys.flatMap((key) =>
      termsFor(patch instanceof Map ? patch.get(key) : patch, current.get(key), `${path}/${key}`),
    );
  }
  if (current === undefined) return [`not(exists(${path}))`];
  return COMPARABLE.test(current) ? [`eq(${path},${current})`] : [];
}

/** RQL that holds while the values that `patch` replaces are as in `current`, as far as RQL can say so. */
export function conditionFor(patch: Tree, current: Tree): string | undefined {
  let length = 0;
  const terms = termsFor(patch, current, '').filter((term) => {
    length += term.length;
    return length <= MAX_CONDITION_LENGTH;
  });
  return terms.length > 0 ? `and(${terms.join()})` : undefined;
}
