import { parsePointer } from '../../base/json/pointer.ts';
import { Pool, serialOf } from '../../base/pool.ts';
import type { Permission, PolicyEntry, ResourceType } from './record.ts';

type Resources = PolicyEntry['resources'];

/** The grants and revokes of one permission, at a resource and below it. */
export interface RuleTree {
  grants: boolean;
  revokes: boolean;
  grantsBelow: boolean;
  revokesBelow: boolean;
  children: Map<string, RuleTree> | undefined;
}

function emptyTree(): RuleTree {
  return { grants: false, revokes: false, grantsBelow: false, revokesBelow: false, children: undefined };
}

const pool = new Pool<RuleSet>();

/** The resources of some entries, compiled once for all the policies and users that hold just those. */
export class RuleSet {
  readonly #sources: readonly Resources[];
  readonly #trees = new Map<string, RuleTree>();

  private constructor(sources: readonly Resources[]) {
    this.#sources = sources;
  }

  static of(sources: readonly Resources[]): RuleSet {
    return pool.share(sources.map(serialOf).join(), () => new RuleSet(sources));
  }

  tree(permission: Permission, type: ResourceType): RuleTree {
    const name = `${permission} ${type}`;
    let tree = this.#trees.get(name);
    if (tree === undefined) {
      tree = this.#compile(permission, type);
      this.#trees.set(name, tree);
    }
    return tree;
  }

  #compile(permission: Permission, type: ResourceType): RuleTree {
    const root = emptyTree();
    for (const [resource, { grant, revoke }] of this.#sources.flatMap((source) => Object.entries(source))) {
      const revokes = revoke.includes(permission);
      if (!resource.startsWith(`${type}:`) || !(revokes || grant.includes(permission))) continue;
      let tree = root;
      for (const key of parsePointer(resource.slice(type.length + 1))) {
        tree[revokes ? 'revokesBelow' : 'grantsBelow'] = true;
        tree.children ??= new Map();
        const child = tree.children.get(key) ?? emptyTree();
        tree.children.set(key, child);
        tree = child;
      }
      tree[revokes ? 'revokes' : 'grants'] = true;
    }
    return root;
  }
}
