import { ApiError } from '../../base/errors.ts';
import { checkPolicyId } from '../../base/ids/ids.ts';
import type { Json } from '../../base/json/json.ts';
import { quote } from '../../base/json/keys.ts';
import { formatPointer, getAt, type Path, splitPath } from '../../base/json/pointer.ts';
import type { DittoCommand } from '../entities/command.ts';
import { contentTag, revisionTag } from '../entities/preconditions.ts';
import { findResource, type Method, type Resource } from '../entities/resource.ts';
import { parseLabel, parseResourceKey } from './parse.ts';
import type { Policy } from './record.ts';
import type { Rights } from './rights.ts';
import type { Scope } from './scope.ts';
import { parseSubjectId } from './subjects.ts';

export interface PolicyResource extends Resource {
  /** What it is taken to be while its entry or import does not state it. */
  readonly absent?: Json;
  /** Set where Ditto gives no entity tag. */
  readonly untagged?: true;
}

const FIXED: Method[] = ['GET', 'PUT'];
const REMOVABLE: Method[] = ['GET', 'PUT', 'DELETE'];

function resource(
  pattern: string,
  code: string,
  noun: string,
  methods: Method[],
  more?: Pick<PolicyResource, 'absent' | 'untagged'>,
): PolicyResource {
  return { pattern: splitPath(pattern), code, noun, methods, ...more };
}

const LIST = { absent: [] };
const UNTAGGED_LIST = { absent: [], untagged: true as const };

export const POLICY_RESOURCES: readonly PolicyResource[] = [
  resource('', 'policy', 'a policy', REMOVABLE),
  resource('entries', 'policy', 'all entries', FIXED),
  resource('entries/:label', 'entry', 'an entry', REMOVABLE),
  resource('entries/:label/subjects', 'subjects', "an entry's subjects", FIXED),
  resource('entries/:label/subjects/*', 'subject', 'a subject', REMOVABLE),
  resource('entries/:label/resources', 'resources', "an entry's resources", FIXED),
  resource('entries/:label/resources/*', 'resource', 'the permissions on a resource', REMOVABLE),
  resource('entries/:label/namespaces', 'entry', "an entry's namespaces", FIXED, UNTAGGED_LIST),
  resource('entries/:label/importable', 'policy', 'how an entry may be imported', FIXED, { untagged: true }),
  resource('entries/:label/allowedAdditions', 'policy', 'what may be added to an entry', REMOVABLE, LIST),
  resource('entries/:label/references', 'policy', "an entry's references", REMOVABLE, LIST),
  resource('imports', 'imports', 'all imports', REMOVABLE),
  resource('imports/:importedPolicyId', 'import', 'an import', REMOVABLE),
  resource('imports/:importedPolicyId/entries', 'policy', 'the entries that an import lists', FIXED, LIST),
  resource(
    'imports/:importedPolicyId/transitiveImports',
    'policy',
    "an import's transitive imports",
    FIXED,
    UNTAGGED_LIST,
  ),
];

/** The part of a policy that a command is about. */
export class Target {
  readonly command: DittoCommand;
  readonly resource: PolicyResource;
  /** The keys in the policy's JSON, of which the last may hold slashes. */
  readonly path: Path;

  constructor(command: DittoCommand) {
    checkPolicyId(command.id);
    this.command = command;
    this.resource = findResource(POLICY_RESOURCES, command.path, command.method);
    const path = command.path.slice(0, 3);
    const [section, name, part] = path;
    if (name !== undefined) (section === 'entries' ? parseLabel : checkPolicyId)(name);
    if (command.path.length > 3) {
      const key = command.path.slice(3).join('/');
      path.push(part === 'subjects' ? parseSubjectId(key, command.actor) : parseResourceKey(key));
    }
    this.path = path;
  }

  scope(rights: Rights, permission: 'READ' | 'WRITE'): Scope {
    return rights.scope(permission, 'policy').at(this.path.flatMap(splitPath));
  }

  /** Undefined if it is missing. Throws if the entry or import around it is missing. */
  valueIn(policy: Policy): Json | undefined {
    const parent = this.path.slice(0, 2);
    if (this.path.length > 2 && getAt(policy, parent) === undefined) {
      throw this.notFound(parent[0] === 'entries' ? 'entry' : 'import');
    }
    return getAt(policy, this.path) ?? this.resource.absent;
  }

  tagIn(policy: Policy, revision: number, rights: Rights): string | undefined {
    if (this.path.length === 0) return revisionTag(revision);
    if (this.resource.untagged) return undefined;
    return contentTag(getAt(policy, this.path) ?? this.resource.absent, this.scope(rights, 'READ'), revision);
  }

  notFound(code = this.resource.code): ApiError {
    return new ApiError(
      404,
      `policies:${code}.notfound`,
      `${this.#name()} does not exist, or you may not read it.`,
    );
  }

  notModifiable(): ApiError {
    return new ApiError(
      403,
      `policies:${this.resource.code}.notmodifiable`,
      `${this.#name()} is not yours to change.`,
      'The policy must grant you WRITE on it and on everything under it.',
    );
  }

  #name(): string {
    const policy = `policy ${quote(this.command.id)}`;
    return this.path.length === 0 ? `The ${policy}` : `${quote(formatPointer(this.path))} of the ${policy}`;
  }
}
