import { namespaceOf } from '../../base/ids/ids.ts';
import { own, setOwn } from '../../base/json/json.ts';
import { stringifyJson } from '../../base/json/text.ts';
import type { Effects, Policy, PolicyEntry, PolicyImport } from './record.ts';

const MAX_IMPORT_DEPTH = 10;
/** Imports and references multiply, so what they may pull in is bounded. */
export const MAX_INHERITED_BYTES = 2 * 1024 * 1024;
/** Charged for each policy that is looked up, which bounds their number at 256. */
const BYTES_PER_LOOKUP = 8192;

export type PolicyLoader = (policyId: string) => Policy | undefined;
export type Entries = Map<string, PolicyEntry>;

function importedLabel(policyId: string, label: string): string {
  return `imported-${policyId}-${label}`;
}

/**
 * The entries in force: a policy's own and those that it imports, with references merged in. What lies
 * past the bound counts as missing, and `onOverflow` is called.
 */
export function resolveEntries(policy: Policy, load: PolicyLoader, onOverflow?: () => void): Entries {
  let bytes = 0;

  function affords(value: Policy | PolicyEntry | undefined, fee = 0): boolean {
    if (bytes <= MAX_INHERITED_BYTES) bytes += fee + (value ? stringifyJson(value).length : 0);
    if (bytes > MAX_INHERITED_BYTES) onOverflow?.();
    return bytes <= MAX_INHERITED_BYTES;
  }

  function resolve(
    current: Policy,
    imports: [string, PolicyImport][],
    visited: string[],
    depth: number,
  ): Entries {
    const entries: Entries = new Map(Object.entries(current.entries));
    for (const [importedId, { entries: listed = [], transitiveImports = [] }] of imports) {
      const imported = affords(undefined, BYTES_PER_LOOKUP) ? load(importedId) : undefined;
      if (imported === undefined || !affords(imported)) continue;
      const mayOpen = (id: string): boolean => transitiveImports.includes(id) && !visited.includes(id);
      const opened = depth < MAX_IMPORT_DEPTH ? Object.keys(imported.imports).filter(mayOpen) : [];
      const deeper = Object.entries(imported.imports).filter(([id]) => opened.includes(id));
      const labels = new Set(listed);
      for (const [label, entry] of resolve(imported, deeper, [...visited, ...opened], depth + 1)) {
        if (entry.importable === 'implicit' || (entry.importable === 'explicit' && labels.has(label))) {
          const { references: _local, ...content } = entry;
          entries.set(importedLabel(importedId, label), content);
        }
      }
    }
    for (const [label, entry] of Object.entries(current.entries)) {
      if (!entry.references?.length) continue;
      const targets = entry.references.flatMap((reference) => {
        const target =
          reference.import === undefined
            ? own(current.entries, reference.entry)
            : entries.get(importedLabel(reference.import, reference.entry));
        return target === undefined || target.importable === 'never' || !affords(target) ? [] : [target];
      });
      entries.set(label, inherit(entry, targets));
    }
    return entries;
  }

  return resolve(policy, Object.entries(policy.imports), [], 0);
}

/** An entry with the content of those that it references, and what they all let it add. */
function inherit(entry: PolicyEntry, targets: PolicyEntry[]): PolicyEntry {
  const allowed = intersect(targets.map((target) => target.allowedAdditions));
  const sources = (kind: string): PolicyEntry[] =>
    allowed?.includes(kind) === false ? targets : [...targets, entry];

  const merged: PolicyEntry = { subjects: {}, resources: {}, importable: entry.importable };
  for (const [id, subject] of sources('subjects').flatMap(({ subjects }) => Object.entries(subjects))) {
    if (own(merged.subjects, id) === undefined) setOwn(merged.subjects, id, subject);
  }
  for (const [key, effects] of sources('resources').flatMap(({ resources }) => Object.entries(resources))) {
    setOwn(merged.resources, key, unite(own(merged.resources, key), effects));
  }
  const namespaces = new Set(sources('namespaces').flatMap((source) => source.namespaces ?? []));
  if (namespaces.size > 0) merged.namespaces = [...namespaces];
  const things = intersect([...targets, entry].map((source) => source.things));
  if (things) merged.things = things;
  if (allowed) merged.allowedAdditions = allowed;
  if (entry.references) merged.references = entry.references;
  return merged;
}

/** What every limit allows. An absent limit allows everything. */
function intersect(limits: (string[] | undefined)[]): string[] | undefined {
  const sets = limits.filter((limit) => limit !== undefined).map((limit) => new Set(limit));
  return sets[0] && [...sets[0]].filter((item) => sets.every((set) => set.has(item)));
}

function unite(first: Effects | undefined, second: Effects): Effects {
  if (first === undefined) return second;
  return {
    grant: [...new Set([...first.grant, ...second.grant])],
    revoke: [...new Set([...first.revoke, ...second.revoke])],
  };
}

/** `com.acme` matches that namespace alone, and `com.acme.*` those below it. No patterns match all. */
export function appliesTo({ namespaces, things }: PolicyEntry, entityId: string): boolean {
  if (things !== undefined && !things.includes(entityId)) return false;
  const namespace = namespaceOf(entityId);
  return (
    !namespaces?.length ||
    namespaces.some((pattern) =>
      pattern.endsWith('.*') ? namespace.startsWith(pattern.slice(0, -1)) : namespace === pattern,
    )
  );
}
