import { ApiError } from '../../base/errors.ts';
import { namespaceOf } from '../../base/ids/ids.ts';
import { parseFields, selectFields } from '../../base/json/fields.ts';
import { isObject, type JsonObject } from '../../base/json/json.ts';
import type { Reader } from '../../storage/contract/collection.ts';
import type { Actor } from '../entities/actor.ts';
import type { Outcome } from '../entities/command.ts';
import { checkPreconditions } from '../entities/preconditions.ts';
import { findPolicy, rightsUnder } from './enforcer.ts';
import type { Policy, PolicyRecord } from './record.ts';
import { resolveEntries } from './resolve.ts';
import type { Target } from './resources.ts';
import type { Rights } from './rights.ts';
import type { Scope } from './scope.ts';

/** What the actor may read of a policy, or undefined for nothing. */
export function visiblePolicy(reader: Reader, actor: Actor, policyId: string): JsonObject | undefined {
  const policy = findPolicy(reader, policyId);
  const scope = rightsUnder(reader, actor, policyId, policyId).scope('READ', 'policy');
  return policy !== undefined && scope.any ? viewPolicy(scope, policy) : undefined;
}

function viewPolicy(scope: Scope, document: JsonObject): JsonObject {
  const view = scope.view(document);
  const visible = isObject(view) ? view : {};
  return scope.all || document.policyId === undefined ? visible : { policyId: document.policyId, ...visible };
}

/** Answers a GET from `policy` and its record, which may be past ones. `rights` are today's. */
export function readPolicy(
  reader: Reader,
  target: Target,
  policy: Policy,
  record: PolicyRecord,
  rights: Rights,
): Outcome {
  const { command, path } = target;
  const { revision } = record;
  const scope = target.scope(rights, 'READ');
  const stored = scope.any ? target.valueIn(policy) : undefined;
  if (stored === undefined) throw target.notFound();

  // A resolved policy changes with its imports, so its own revision cannot tag it.
  const isResolved = path.length === 0 && wantsResolved(command.headers['policy-view']);
  // Ditto tags the entries of an import only when they are written.
  const etag = isResolved || path[2] === 'entries' ? undefined : target.tagIn(policy, revision, rights);
  if (etag !== undefined && !checkPreconditions('policies', command, etag))
    return { status: 304, etag, revision };
  if (path.length > 0) return { status: 200, value: scope.view(stored) ?? {}, etag, revision };

  let document: JsonObject = isResolved ? resolvedFor(reader, command.actor, policy) : policy;
  if (command.fields !== undefined) {
    const _created = new Date(record.created).toISOString();
    const _modified = new Date(record.modified).toISOString();
    const _namespace = namespaceOf(policy.policyId);
    const whole = { ...document, _namespace, _revision: revision, _created, _modified };
    document = selectFields(whole, parseFields(command.fields), null);
  }
  return { status: 200, value: viewPolicy(scope, document), etag, revision };
}

function wantsResolved(view = ''): boolean {
  const name = view.trim().toLowerCase();
  if (name === '' || name === 'original' || name === 'resolved') return name === 'resolved';
  throw new ApiError(400, 'policies:view.invalid', 'The policy-view is either original or resolved.');
}

/** The policy with its imports merged in, less the entries that the actor may not read where they come from. */
function resolvedFor(reader: Reader, actor: Actor, policy: Policy): JsonObject {
  const entries = resolveEntries(policy, (id) => {
    const imported = findPolicy(reader, id);
    if (imported === undefined) return undefined;
    const readable = rightsUnder(reader, actor, id, id).scope('READ', 'policy').child('entries');
    const visible = Object.entries(imported.entries).filter(([label]) => readable.child(label).all);
    return { ...imported, entries: Object.fromEntries(visible) };
  });
  return { ...policy, entries: Object.fromEntries(entries) };
}
