import { ApiError } from '../../base/errors.ts';
import { isObject, type Json } from '../../base/json/json.ts';
import { checkJson, quote } from '../../base/json/keys.ts';
import { sameJson } from '../../base/json/merge.ts';
import { formatPointer, getAt, nest, type Path, removeAt, setAt } from '../../base/json/pointer.ts';
import type { Transaction } from '../../storage/contract/collection.ts';
import { record as audit } from '../audit/audit.ts';
import type { AuditEntry } from '../audit/schemas.ts';
import type { Actor } from '../entities/actor.ts';
import { type Headers, missingBody, type Outcome } from '../entities/command.ts';
import { objectOrNull } from '../entities/fields.ts';
import { booleanHeader } from '../entities/headers.ts';
import { checkSize } from '../entities/limits.ts';
import {
  checkPreconditions,
  hasPreconditions,
  revisionTag,
  skippedAsEqual,
} from '../entities/preconditions.ts';
import { chargeChange, chargeNew } from '../entities/quota.ts';
import { enforcerOf, rightsUnder } from './enforcer.ts';
import { policyNotFound } from './errors.ts';
import { parseImports, parsePolicy } from './parse.ts';
import { type Policy, policies } from './record.ts';
import type { Target } from './resources.ts';
import { savePolicy } from './save.ts';
import { refuseSitePolicy } from './site-policies.ts';
import {
  checkImport,
  checkInheritance,
  checkNoOrphans,
  checkReferences,
  checkSomeoneMayEdit,
} from './validate.ts';

/** Runs a PUT or a DELETE. `note` adds to its audit entry. */
export function writePolicy(transaction: Transaction, target: Target, note?: Partial<AuditEntry>): Outcome {
  const { command, path } = target;
  const { actor, id, method, headers } = command;
  refuseSitePolicy(id);
  const value = method === 'DELETE' ? undefined : parsePart(target);
  const record = transaction.get(policies, id);
  const before = record?.policy ?? undefined;
  if (record === undefined || before === undefined) {
    if (path.length > 0 || !isObject(value)) throw policyNotFound(id);
    const policy = parsePolicy(id, value, actor);
    checkPreconditions('policies', command, undefined);
    const revision = createPolicy(transaction, actor, policy, headers);
    return { status: 201, value: policy, etag: revisionTag(revision), revision };
  }
  if (method === 'CREATE')
    throw new ApiError(409, 'policies:policy.conflict', `The policy ${quote(id)} exists already.`);

  const rights = rightsUnder(transaction, actor, id, id);
  if (!target.scope(rights, 'WRITE').all) throw target.notModifiable();
  const stored = getAt(before, path);
  if (hasPreconditions(command) && (value !== undefined || stored !== undefined)) {
    checkPreconditions('policies', command, target.tagIn(before, record.revision, rights));
  }
  if (target.valueIn(before) === undefined && value === undefined) throw target.notFound();
  if (
    value !== undefined &&
    headers['if-equal'] === 'skip' &&
    target.scope(rights, 'READ').all &&
    sameJson(stored, value)
  )
    throw skippedAsEqual('policies');

  const after = value === undefined && path.length === 0 ? null : edited(before, path, value);
  if (after !== null) {
    if (value !== undefined) checkWritten(transaction, actor, after, path);
    checkNoOrphans(before, after);
    checkSomeoneMayEdit(after, path[0] === 'entries' && path.length > 1 ? 'entry' : 'policy');
  }
  chargeChange(transaction, 'policy', id, after);
  const action = value === undefined ? 'policy.delete' : 'policy.modify';
  const revision = store(transaction, id, after, path, { actor: actor.subject, action, ...note });
  if (after === null || value === undefined) return { status: 204, revision };
  const etag = target.tagIn(after, revision, rights);
  // A list that Ditto shows as empty while it is absent is never created, except for references.
  const isNew =
    stored === undefined && (path[2] === 'references' ? !sameJson(value, []) : !target.resource.absent);
  return isNew ? { status: 201, value, etag, revision } : { status: 204, etag, revision };
}

/** Stores a policy under an id that has none, if its creator keeps control of it. Returns its revision. */
export function createPolicy(
  transaction: Transaction,
  actor: Actor,
  policy: Policy,
  headers: Headers,
): number {
  const { policyId } = policy;
  refuseSitePolicy(policyId);
  checkWritten(transaction, actor, policy, []);
  const keepsControl = enforcerOf(policy, transaction).rights(actor, policyId).scope('WRITE', 'policy').all;
  if (actor.role === 'viewer' || !(booleanHeader(headers, 'allow-policy-lockout') || keepsControl)) {
    throw new ApiError(
      403,
      'policies:policy.notcreatable',
      `You could not change the policy ${quote(policyId)} once it was created.`,
      actor.role === 'viewer'
        ? 'A viewer never writes.'
        : 'Grant yourself WRITE on policy:/, or send allow-policy-lockout: true.',
    );
  }
  checkSomeoneMayEdit(policy, 'policy');
  chargeNew(transaction, 'policy', policyId, policy, actor);
  return store(transaction, policyId, policy, [], { actor: actor.subject, action: 'policy.create' });
}

/** The command's value in its checked form, found by parsing a policy that holds nothing else. */
function parsePart({ command: { id, actor, value }, path, resource }: Target): Json {
  if (value === undefined) throw missingBody();
  checkJson(value, 0, true);
  checkSize('policy', value);
  const body = objectOrNull('A policy', nest(path, value)) ?? {};
  if (body.policyId !== undefined && body.policyId !== id) {
    throw new ApiError(
      400,
      'policies:id.notsettable',
      'The policyId in the body must be the one in the path.',
    );
  }
  return getAt(parsePolicy(id, body, actor), path) ?? resource.absent ?? null;
}

function edited(policy: Policy, path: Path, value: Json | undefined): Policy {
  const drops = value === undefined || (path[2] === 'references' && sameJson(value, []));
  // `value` was parsed in its place in a policy, so what comes out is a policy again.
  const result = (drops ? removeAt(policy, path) : setAt(policy, path, value)) as Policy;
  return path[0] === 'imports'
    ? { ...result, imports: parseImports(policy.policyId, result.imports) }
    : result;
}

/** Checks the imports and references that lie at or below `path`. */
function checkWritten(
  transaction: Transaction,
  actor: Actor,
  policy: Policy,
  [section, name, part]: Path,
): void {
  const written = <Item>(items: Record<string, Item>): [string, Item][] =>
    Object.entries(items).filter(([key]) => name === undefined || key === name);
  if (section !== 'entries') {
    for (const [id, wanted] of written(policy.imports)) checkImport(transaction, actor, id, wanted);
  }
  if (section !== 'imports' && (part === undefined || part === 'references')) {
    for (const [label, entry] of written(policy.entries))
      checkReferences(transaction, actor, policy, label, entry);
  }
  checkInheritance(transaction, policy);
}

function store(
  transaction: Transaction,
  id: string,
  policy: Policy | null,
  path: Path,
  entry: AuditEntry,
): number {
  checkSize('policy', policy);
  const revision = savePolicy(transaction, id, policy);
  const target = path.length === 0 ? id : id + formatPointer(path);
  audit(transaction, { target, ...entry, detail: { ...entry.detail, revision } });
  return revision;
}
