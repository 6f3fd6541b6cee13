import { namespaceOf } from '../../base/ids/ids.ts';
import { own, setOwn } from '../../base/json/json.ts';
import { stringifyJson } from '../../base/json/text.ts';
import { oncePer } from '../../base/pool.ts';
import type { Effects, Policy, PolicyEntry, PolicyImport } from './record.ts';

const MAX_IMPORT_DEPTH = 10;
/** Imports and references multiply, so what they may pull in is bounded. */
export const MAX_INHERITED_BYTES = 2 * 1024 * 1024;
/** Charged for each policy that is looked up, which bounds their number at 256. */
const BYTES_PER_LOOKUP = 8192;

export type PolicyLoader = (policyId: string) => Policy | undefined;

/** An entry in force. It points to the subjects and resources that it inherits, and copies none. */
export interface ResolvedEntry extends Omit<PolicyEntry, 'subjects' | 'resources'> {
  /** Of a subject that is in several, the first counts. */
  readonly subjects: readonly PolicyEntry['subjects'][];
  readonly resources: readonly PolicyEntry['resources'][];
}

type Entries = Map<string, ResolvedEntry>;

export interface Resolved {
  readonly own: Entries;
  /** By the id of each imported policy. */
  readonly imported: Map<string, Entries>;
}

const lengthOf = oncePer((value: object) => stringifyJson(value).length);
const asResolved = oncePer(
  (entry: PolicyEntry): ResolvedEntry => ({
    ...entry,
    subjects: [entry.subjects],
    resources: [entry.resources],
  }),
);
export const asSet = oncePer((list: string[]) => new Set(list));
/** What an entry would take in a policy's text. */
const flatLengthOf = oncePer((entry: ResolvedEntry) => lengthOf(flatten(entry)));

function byLabel({ own, imported }: Resolved): [string, ResolvedEntry][] {
  const entries = [...own];
  for (const [policyId, some] of imported)
    for (const [label, entry] of some) entries.push([`imported-${policyId}-${label}`, entry]);
  return entries;
}

/**
 * The entries in force: a policy's own and those that it imports, with what they reference. What lies
 * past the bound counts as missing, and `onOverflow` is called.
 */
export function resolve(policy: Policy, load: PolicyLoader, onOverflow?: () => void): Resolved {
  let bytes = 0;

  function affords(length: number): boolean {
    bytes += length;
    if (bytes > MAX_INHERITED_BYTES) onOverflow?.();
    return bytes <= MAX_INHERITED_BYTES;
  }

  function open(
    current: Policy,
    imports: [string, PolicyImport][],
    visited: string[],
    depth: number,
  ): Resolved {
    const resolved: Resolved = { own: new Map(), imported: new Map() };
    for (const [importedId, { entries: listed = [], transitiveImports = [] }] of imports) {
      const imported = affords(BYTES_PER_LOOKUP) ? load(importedId) : undefined;
      if (imported === undefined || !affords(lengthOf(imported))) continue;
      const mayOpen = (id: string): boolean => transitiveImports.includes(id) && !visited.includes(id);
      const opened = depth < MAX_IMPORT_DEPTH ? Object.keys(imported.imports).filter(mayOpen) : [];
      const deeper = Object.entries(imported.imports).filter(([id]) => opened.includes(id));
      const labels = new Set(listed);
      const taken = byLabel(open(imported, deeper, [...visited, ...opened], depth + 1)).filter(
        ([label, { importable }]) =>
          importable === 'implicit' || (importable === 'explicit' && labels.has(label)),
      );
      resolved.imported.set(importedId, new Map(taken));
    }
    for (const [label, entry] of Object.entries(current.entries)) {
      const targets = entry.references?.flatMap((reference) => {
        const local = own(current.entries, reference.entry);
        const target =
          reference.import === undefined
            ? local && asResolved(local)
            : resolved.imported.get(reference.import)?.get(reference.entry);
        return !target || target.importable === 'never' || !affords(flatLengthOf(target)) ? [] : [target];
      });
      const plain = asResolved(entry);
      resolved.own.set(label, targets && entry.references?.length ? inherit(plain, targets) : plain);
    }
    return resolved;
  }

  return open(policy, Object.entries(policy.imports), [], 0);
}

/** The entries in force, as a policy would spell them out. */
export function resolveEntries(policy: Policy, load: PolicyLoader): Map<string, PolicyEntry> {
  const resolved = resolve(policy, load);
  return new Map(
    byLabel(resolved).map(([label, entry]) => {
      const { references: _local, ...content } = entry;
      return [label, flatten(resolved.own.has(label) ? entry : content)];
    }),
  );
}

/** An entry with the content of those that it references, and what they all let it add. */
function inherit(entry: ResolvedEntry, targets: ResolvedEntry[]): ResolvedEntry {
  const allowed = intersect(targets.map((target) => target.allowedAdditions));
  const sources = (kind: string): ResolvedEntry[] =>
    allowed?.includes(kind) === false ? targets : [...targets, entry];

  const merged: ResolvedEntry = {
    subjects: sources('subjects').flatMap(({ subjects }) => subjects),
    resources: sources('resources').flatMap(({ resources }) => resources),
    importable: entry.importable,
  };
  const namespaces = new Set(sources('namespaces').flatMap((source) => source.namespaces ?? []));
  if (namespaces.size > 0) merged.namespaces = [...namespaces];
  const things = intersect([...targets, entry].map((source) => source.things));
  if (things) merged.things = things;
  if (allowed) merged.allowedAdditions = allowed;
  if (entry.references) merged.references = entry.references;
  return merged;
}

function flatten(entry: ResolvedEntry): PolicyEntry {
  const flat: PolicyEntry = { ...entry, subjects: {}, resources: {} };
  for (const [id, subject] of entry.subjects.flatMap((some) => Object.entries(some))) {
    if (own(flat.subjects, id) === undefined) setOwn(flat.subjects, id, subject);
  }
  for (const [key, effects] of entry.resources.flatMap((some) => Object.entries(some))) {
    setOwn(flat.resources, key, unite(own(flat.resources, key), effects));
  }
  return flat;
}

/** What every limit allows. An absent limit allows everything. */
function intersect(limits: (string[] | undefined)[]): string[] | undefined {
  const [first, ...others] = limits.filter((limit) => limit !== undefined);
  const sets = others.map((limit) => new Set(limit));
  return sets.length === 0 ? first : first?.filter((item) => sets.every((set) => set.has(item)));
}

function unite(first: Effects | undefined, second: Effects): Effects {
  if (first === undefined) return second;
  return {
    grant: [...new Set([...first.grant, ...second.grant])],
    revoke: [...new Set([...first.revoke, ...second.revoke])],
  };
}

/** `com.acme` matches that namespace alone, and `com.acme.*` those below it. No patterns match all. */
export function appliesTo(
  { namespaces, things }: Pick<PolicyEntry, 'namespaces' | 'things'>,
  entityId: string,
): boolean {
  if (things !== undefined && !asSet(things).has(entityId)) return false;
  const namespace = namespaceOf(entityId);
  return (
    !namespaces?.length ||
    namespaces.some((pattern) =>
      pattern.endsWith('.*') ? namespace.startsWith(pattern.slice(0, -1)) : namespace === pattern,
    )
  );
}
