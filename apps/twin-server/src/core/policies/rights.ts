import { splitPath } from '../../base/json/pointer.ts';
import type { Permission, ResourceType } from './record.ts';
import type { RuleSet } from './rules.ts';
import { Scope } from './scope.ts';

/** All that one policy lets one actor do. */
export class Rights {
  static readonly NONE: Rights = new Rights([], false);

  /** The two scopes that nearly every request and reading asks for. */
  readonly readThing: Scope;
  readonly writeThing: Scope;
  /** When the first of the time-limited entries behind these rights ends, if there are any. */
  readonly until: number | undefined;
  readonly #rules: readonly RuleSet[];
  readonly #readOnly: boolean;
  readonly #scopes = new Map<string, Scope>();

  constructor(rules: readonly RuleSet[], readOnly: boolean, until?: number) {
    this.until = until;
    this.#rules = rules;
    this.#readOnly = readOnly;
    this.readThing = this.scope('READ', 'thing');
    this.writeThing = this.scope('WRITE', 'thing');
  }

  scope(permission: Permission, type: ResourceType): Scope {
    const name = `${permission} ${type}`;
    let scope = this.#scopes.get(name);
    if (scope === undefined) {
      scope =
        this.#readOnly && permission !== 'READ'
          ? Scope.NONE
          : Scope.of(this.#rules.map((rules) => rules.tree(permission, type)));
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
}
