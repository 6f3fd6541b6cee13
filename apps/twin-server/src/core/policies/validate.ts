import { ApiError } from '../../base/errors.ts';
import { own } from '../../base/json/json.ts';
import { quote } from '../../base/json/keys.ts';
import type { Reader } from '../../storage/contract/collection.ts';
import type { Actor } from '../entities/actor.ts';
import { findPolicy, rightsUnder } from './enforcer.ts';
import { invalidEntry, invalidImport, policyNotFound } from './errors.ts';
import type { Policy, PolicyEntry, PolicyImport, Reference } from './record.ts';
import { appliesTo, MAX_INHERITED_BYTES, resolve, resolveEntries } from './resolve.ts';
import { siteIdOfPolicy } from './site-policies.ts';

/** Whether someone can change the policy for good. As in Ditto, an import other than a site's is trusted to supply them. */
export function hasLastingWriter(policy: Policy): boolean {
  if (Object.keys(policy.imports).some((id) => siteIdOfPolicy(id) === undefined)) return true;
  const entries = [...resolveEntries(policy, () => undefined).values()];
  const subjectsWith = (effect: 'grant' | 'revoke') =>
    entries
      .filter(
        (entry) =>
          appliesTo(entry, policy.policyId) && own(entry.resources, 'policy:/')?.[effect].includes('WRITE'),
      )
      .flatMap((entry) => Object.entries(entry.subjects));
  const revoked = new Set(subjectsWith('revoke').map(([id]) => id));
  return subjectsWith('grant').some(([id, { expiry }]) => expiry === undefined && !revoked.has(id));
}

export function checkSomeoneMayEdit(policy: Policy, changed: 'policy' | 'entry'): void {
  if (hasLastingWriter(policy)) return;
  throw new ApiError(
    403,
    `policies:${changed}.modificationinvalid`,
    `This would lock everyone out of the policy ${quote(policy.policyId)}.`,
    'It needs a subject that does not expire, with WRITE on policy:/.',
  );
}

export function checkInheritance(reader: Reader, policy: Policy): void {
  resolve(
    policy,
    (id) => findPolicy(reader, id),
    () => {
      const message = `The policy's imports and references would pull in more than ${MAX_INHERITED_BYTES} bytes.`;
      throw new ApiError(413, 'policies:policy.toolarge', message);
    },
  );
}

/** Importing an entry takes READ on it, in the policy that it comes from. */
export function checkImport(
  reader: Reader,
  actor: Actor,
  importedId: string,
  { entries = [] }: PolicyImport,
): void {
  const imported = findPolicy(reader, importedId);
  if (imported === undefined) throw policyNotFound(importedId);
  const implicit = Object.keys(imported.entries).filter(
    (label) => imported.entries[label]?.importable === 'implicit',
  );
  requireReadable(reader, actor, importedId, [...implicit, ...entries]);
}

function requireReadable(reader: Reader, actor: Actor, policyId: string, labels: string[]): void {
  const readable = rightsUnder(reader, actor, policyId, policyId).scope('READ', 'policy').child('entries');
  if (!labels.every((label) => readable.child(label).all)) throw policyNotFound(policyId);
}

/** Checks the references of an entry that is being written. */
export function checkReferences(
  reader: Reader,
  actor: Actor,
  policy: Policy,
  label: string,
  entry: PolicyEntry,
): void {
  const seen = new Set<string>();
  for (const reference of entry.references ?? []) {
    const fault = `The entry ${quote(label)} cannot refer to ${quote(reference.entry)}`;
    const name = `${reference.import ?? ''}/${reference.entry}`;
    if (seen.has(name)) throw invalidEntry(`${fault} twice.`);
    seen.add(name);
    if (reference.import === undefined) {
      if (reference.entry === label) throw invalidEntry(`${fault}, which is itself.`);
      if (!isReferable(policy, reference))
        throw invalidEntry(`${fault}, which is missing or never importable.`);
      continue;
    }
    if (own(policy.imports, reference.import) === undefined)
      throw invalidImport(`${fault}: its policy is not imported.`);
    requireReadable(reader, actor, reference.import, [reference.entry]);
    if (!isReferable(findPolicy(reader, reference.import), reference)) {
      throw invalidImport(`${fault}, which is missing or never importable.`);
    }
  }
}

function isReferable(policy: Policy | undefined, { entry }: Reference): boolean {
  return (own(policy?.entries, entry)?.importable ?? 'never') !== 'never';
}

/** Refuses a change to one part of a policy that would take away what another part refers to. */
export function checkNoOrphans(before: Policy, after: Policy): void {
  for (const [label, { references = [] }] of Object.entries(after.entries)) {
    const orphan = references.find((reference) => isOrphaned(reference, before, after));
    if (orphan === undefined) continue;
    throw new ApiError(
      409,
      `policies:${orphan.import === undefined ? 'entry' : 'import'}.referenceconflict`,
      `The entry ${quote(label)} refers to ${quote(orphan.entry)}. Remove that reference first.`,
    );
  }
}

function isOrphaned(reference: Reference, before: Policy, after: Policy): boolean {
  if (reference.import === undefined) return isReferable(before, reference) && !isReferable(after, reference);
  const [was, is] = [own(before.imports, reference.import), own(after.imports, reference.import)];
  if (was === undefined || is === undefined) return was !== undefined;
  return was.entries?.includes(reference.entry) === true && !is.entries?.includes(reference.entry);
}
