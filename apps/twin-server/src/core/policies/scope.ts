import { isObject, type Json, type JsonObject, setOwn } from '../../base/json/json.ts';
import { getAt, type Path, splitPath } from '../../base/json/pointer.ts';

/** A grant or a revoke of one permission. */
export interface Rule {
  readonly path: Path;
  readonly grants: boolean;
}

/**
 * Where one permission holds, at a resource and below it. The deepest rule on the way to a resource
 * decides, and a revoke beats a grant at the same depth.
 */
export class Scope {
  static readonly ALL: Scope = new Scope(true, new Map());
  static readonly NONE: Scope = new Scope(false, new Map());

  /** It holds for this resource, whatever is said of those below. */
  readonly here: boolean;
  /** It holds here and everywhere below. */
  readonly all: boolean;
  /** It holds here or somewhere below. */
  readonly any: boolean;
  /** The keys below which it differs from `here`. */
  readonly exceptions: ReadonlyMap<string, Scope>;

  private constructor(here: boolean, exceptions: ReadonlyMap<string, Scope>) {
    this.here = here;
    this.all = here && exceptions.size === 0;
    this.any = here || exceptions.size > 0;
    this.exceptions = exceptions;
  }

  static of(rules: readonly Rule[], inherited = false, depth = 0): Scope {
    const local = rules.filter((rule) => rule.path.length === depth);
    const here = local.length === 0 ? inherited : local.every((rule) => rule.grants);
    const uniform = here ? Scope.ALL : Scope.NONE;
    const byKey = new Map<string, Rule[]>();
    for (const rule of rules) {
      const key = rule.path[depth];
      if (key !== undefined && byKey.get(key)?.push(rule) === undefined) byKey.set(key, [rule]);
    }
    const exceptions = new Map<string, Scope>();
    for (const [key, deeper] of byKey) {
      const scope = Scope.of(deeper, here, depth + 1);
      if (scope !== uniform) exceptions.set(key, scope);
    }
    return exceptions.size === 0 ? uniform : new Scope(here, exceptions);
  }

  child(key: string): Scope {
    return this.exceptions.get(key) ?? (this.here ? Scope.ALL : Scope.NONE);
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
