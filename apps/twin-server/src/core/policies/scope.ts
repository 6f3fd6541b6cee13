import { isObject, type Json, type JsonObject, setOwn } from '../../base/json/json.ts';
import { getAt, type Path, splitPath } from '../../base/json/pointer.ts';
import type { RuleTree } from './rules.ts';

function childrenAt(trees: readonly RuleTree[], key: string): RuleTree[] {
  const children: RuleTree[] = [];
  for (const tree of trees) {
    const child = tree.children?.get(key);
    if (child !== undefined) children.push(child);
  }
  return children;
}

function holdsAt(trees: readonly RuleTree[], inherited: boolean): boolean {
  return !trees.some((tree) => tree.revokes) && (inherited || trees.some((tree) => tree.grants));
}

/** Whether some grant below stands, with no revoke at its own place. */
function isGrantedBelow(trees: readonly RuleTree[]): boolean {
  const granting = trees.filter((tree) => tree.grantsBelow);
  if (!trees.some((tree) => tree.revokesBelow)) return granting.length > 0;
  for (const key of keysOf(granting)) {
    const children = childrenAt(trees, key);
    if (holdsAt(children, false) || isGrantedBelow(children)) return true;
  }
  return false;
}

function* keysOf(trees: readonly RuleTree[]): Iterable<string> {
  const seen = new Set<string>();
  for (const tree of trees) {
    for (const key of tree.children?.keys() ?? []) {
      if (!seen.has(key)) yield key;
      seen.add(key);
    }
  }
}

/**
 * Where one permission holds, at a resource and below it. The deepest rule on the way to a resource
 * decides, and a revoke beats a grant at the same depth. It consults the trees of rules side by side,
 * since a merged copy would cost each policy as much as all that it imports.
 */
export class Scope {
  static readonly ALL: Scope = new Scope(true, []);
  static readonly NONE: Scope = new Scope(false, []);

  /** It holds for this resource, whatever is said of those below. */
  readonly here: boolean;
  /** It holds here and everywhere below. */
  readonly all: boolean;
  /** It holds here or somewhere below. */
  readonly any: boolean;
  /** Empty if it is the same everywhere below. */
  readonly #trees: readonly RuleTree[];
  /** Those asked for so far that are neither `ALL` nor `NONE`. */
  #children: Map<string, Scope> | undefined;

  private constructor(here: boolean, trees: readonly RuleTree[]) {
    this.here = here;
    this.all = here && trees.length === 0;
    this.any = here || trees.length > 0;
    this.#trees = trees;
  }

  static of(trees: readonly RuleTree[], inherited = false): Scope {
    const here = holdsAt(trees, inherited);
    const differsBelow = here ? trees.some((tree) => tree.revokesBelow) : isGrantedBelow(trees);
    if (differsBelow) return new Scope(here, trees);
    return here ? Scope.ALL : Scope.NONE;
  }

  /** The keys below which it differs from `here`. */
  get exceptions(): ReadonlyMap<string, Scope> {
    const uniform = this.here ? Scope.ALL : Scope.NONE;
    const children = [...keysOf(this.#trees)].map((key) => [key, this.child(key)] as const);
    return new Map(children.filter(([, child]) => child !== uniform));
  }

  child(key: string): Scope {
    if (this.#trees.length === 0) return this;
    const known = this.#children?.get(key);
    if (known !== undefined) return known;
    const child = Scope.of(childrenAt(this.#trees, key), this.here);
    if (child.#trees.length > 0) {
      this.#children ??= new Map();
      this.#children.set(key, child);
    }
    return child;
  }

  at(path: Path): Scope {
    let scope: Scope = this;
    for (const key of path) scope = scope.child(key);
    return scope;
  }

  /** The parts of `value` for which the permission holds, or undefined if there are none. */
  view(value: Json): Json | undefined {
    if (this.all) return value;
    if (!this.any) return undefined;
    if (Array.isArray(value)) {
      // As in Ditto, the rules below an array apply to each of its items.
      const items = value.map((item) => this.view(item)).filter((item) => item !== undefined);
      return this.here || items.length > 0 ? items : undefined;
    }
    if (!isObject(value)) return this.here ? value : undefined;
    let visible: JsonObject | undefined = this.here ? {} : undefined;
    for (const [key, child] of Object.entries(value)) {
      // A policy's resource keys hold slashes, and so may its subject ids.
      const part = (key.includes('/') ? this.at(splitPath(key)) : this.child(key)).view(child);
      if (part === undefined) continue;
      visible ??= {};
      setOwn(visible, key, part);
    }
    return visible;
  }

  /** Whether the permission holds for everything that a merge patch would set, replace or remove. */
  coversPatch(patch: Json, current: Json | undefined): boolean {
    if (this.all || !this.any || !isObject(patch)) return this.all;
    const entries = Object.entries(patch);
    if (!isObject(current)) {
      // The patch puts an object in place of what is here.
      const overwrites = (current ?? null) !== null || entries.length === 0;
      if (Array.isArray(current) || (overwrites && !this.here)) return false;
    }
    return entries.every(([key, value]) => this.child(key).coversPatch(value, getAt(current, [key])));
  }
}
