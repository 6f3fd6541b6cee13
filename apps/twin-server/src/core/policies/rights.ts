import { parsePointer, splitPath } from '../../base/json/pointer.ts';
import type { Effects, Permission, ResourceType } from './record.ts';
import { type Rule, Scope } from './scope.ts';

type Resources = Record<string, Effects>;

/** All that one policy lets one actor do. */
export class Rights {
  static readonly NONE: Rights = new Rights([], false);

  /** The two scopes that nearly every request and reading asks for. */
  readonly readThing: Scope;
  readonly writeThing: Scope;
  /** When the first of the time-limited entries behind these rights ends, if there are any. */
  readonly until: number | undefined;
  readonly #grants: readonly Resources[];
  readonly #readOnly: boolean;
  readonly #scopes = new Map<string, Scope>();

  constructor(grants: readonly Resources[], readOnly: boolean, until?: number) {
    this.until = until;
    this.#grants = grants;
    this.#readOnly = readOnly;
    this.readThing = this.scope('READ', 'thing');
    this.writeThing = this.scope('WRITE', 'thing');
  }

  scope(permission: Permission, type: ResourceType): Scope {
    const name = `${permission} ${type}`;
    let scope = this.#scopes.get(name);
    if (scope === undefined) {
      scope = this.#readOnly && permission !== 'READ' ? Scope.NONE : Scope.of(this.#rules(permission, type));
      this.#scopes.set(name, scope);
    }
    return scope;
  }

  /** The scope at a resource key, such as `message:/inbox/messages/led`. */
  on(permission: Permission, resource: string): Scope {
    const type = resource.slice(0, resource.indexOf(':'));
    if (type !== 'thing' && type !== 'policy' && type !== 'message') return Scope.NONE;
    return this.scope(permission, type).at(splitPath(resource.slice(type.length + 1)));
  }

  #rules(permission: Permission, type: ResourceType): Rule[] {
    const rules: Rule[] = [];
    for (const [key, { grant, revoke }] of this.#grants.flatMap((resources) => Object.entries(resources))) {
      if (!key.startsWith(`${type}:`)) continue;
      const path = parsePointer(key.slice(type.length + 1));
      if (revoke.includes(permission)) rules.push({ path, grants: false });
      else if (grant.includes(permission)) rules.push({ path, grants: true });
    }
    return rules;
  }
}
