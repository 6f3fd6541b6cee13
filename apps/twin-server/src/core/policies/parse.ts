import { ApiError } from '../../base/errors.ts';
import { checkPolicyId, isEntityId, isNamespace } from '../../base/ids/ids.ts';
import { isObject, type Json, type JsonObject, setOwn } from '../../base/json/json.ts';
import { invalidJson, isValidKey, MAX_DEPTH, missingField, quote } from '../../base/json/keys.ts';
import { formatPointer, parsePointer } from '../../base/json/pointer.ts';
import type { Actor } from '../entities/actor.ts';
import { objectOrNull, stringField } from '../entities/fields.ts';
import { invalidEntry, invalidImport } from './errors.ts';
import type { Effects, Policy, PolicyEntry, PolicyImport, Reference } from './record.ts';
import { parseSubject, parseSubjectId } from './subjects.ts';

const MAX_IMPORTS = 10;
const MAX_REFERENCES = 10;
const IMPORTABLE = ['implicit', 'explicit', 'never'] as const;
const ADDITIONS = ['subjects', 'resources', 'namespaces'];
const PERMISSION_ORDER = ['READ', 'EXECUTE', 'WRITE'];

/** Checks a policy and puts it in the form in which Ditto shows it. Unknown fields are dropped. */
export function parsePolicy(policyId: string, body: JsonObject, actor: Actor): Policy {
  return {
    policyId,
    imports: parseImports(policyId, body.imports),
    entries: parseMap('The entries', body.entries, parseLabel, (entry) => parseEntry(entry, actor)),
  };
}

export function parseLabel(label: string): string {
  if (label === '') throw invalidJson('A label cannot be empty.');
  if (/^(?:ns)?imported/.test(label)) {
    throw new ApiError(
      400,
      'policies:label.invalid',
      `The label ${quote(label)} starts with a word kept for imports.`,
    );
  }
  if (isValidKey(label)) return label;
  throw invalidEntry(`The label ${quote(label)} holds a slash or a control character.`);
}

/** `thing:attributes/` and `thing:/attributes` are one resource. */
export function parseResourceKey(key: string): string {
  const colon = key.indexOf(':');
  if (colon < 1) throw invalidJson(`The resource ${quote(key)} is not type:path, such as thing:/features.`);
  const path = parsePointer(key.slice(colon + 1));
  if (path.length > MAX_DEPTH)
    throw invalidJson(`The resource ${quote(key)} is more than ${MAX_DEPTH} levels deep.`);
  return key.slice(0, colon + 1) + formatPointer(path.map((part) => part.replaceAll('~', '~0')));
}

function parseEntry(value: Json, actor: Actor): PolicyEntry {
  const given = requireObject('An entry', value);
  const importable = IMPORTABLE.find((kind) => kind === (given.importable ?? 'implicit'));
  if (importable === undefined)
    throw invalidEntry(`An entry's importable is one of ${IMPORTABLE.join(', ')}.`);
  const entry: PolicyEntry = {
    subjects: parseMap('The subjects', given.subjects, (id) => parseSubjectId(id, actor), parseSubject),
    resources: parseMap('The resources', given.resources, parseResourceKey, parseEffects),
    importable,
  };
  const namespaces = parseNames('namespaces', given.namespaces, isNamespacePattern);
  const things = parseNames('things', given.things, isEntityId);
  const additions = parseNames('allowedAdditions', given.allowedAdditions, (kind) =>
    ADDITIONS.includes(kind),
  );
  const references = arrayField('references', given.references)?.map(parseReference) ?? [];
  if (references.length > MAX_REFERENCES)
    throw invalidEntry(`An entry has at most ${MAX_REFERENCES} references.`);
  if (namespaces) entry.namespaces = namespaces;
  if (things) entry.things = things;
  if (additions) entry.allowedAdditions = [...new Set(additions)];
  if (references.length > 0) entry.references = references;
  return entry;
}

function isNamespacePattern(pattern: string): boolean {
  const namespace = pattern.replace(/\.\*$/, '');
  return namespace !== '' && isNamespace(namespace);
}

function parseEffects(value: Json): Effects {
  const given = requireObject("A resource's permissions", value);
  const permissions = (name: string): string[] => {
    const list = arrayField(name, given[name]);
    if (list === undefined) throw missingField(name);
    const distinct = new Set(list.filter((permission) => typeof permission === 'string'));
    return [...PERMISSION_ORDER.filter((permission) => distinct.delete(permission)), ...distinct];
  };
  return { grant: permissions('grant'), revoke: permissions('revoke') };
}

function parseReference(value: Json): Reference {
  if (!isObject(value)) throw invalidEntry('A reference must be an object that names an entry.');
  if (value.entry === undefined) throw missingField('entry');
  const entry = parseLabel(stringField('entry', value.entry));
  return value.import === undefined
    ? { entry }
    : { import: checkPolicyId(stringField('import', value.import)), entry };
}

export function parseImports(policyId: string, value: Json | undefined): Record<string, PolicyImport> {
  const imports = parseMap('The imports', value, checkPolicyId, parseImport);
  const entries = Object.entries(imports);
  if (entries.length > MAX_IMPORTS) {
    throw new ApiError(400, 'policies:imports.toolarge', `A policy has at most ${MAX_IMPORTS} imports.`);
  }
  if (
    entries.some(([id, { transitiveImports }]) => id === policyId || transitiveImports?.includes(policyId))
  ) {
    throw invalidImport('A policy cannot import itself.');
  }
  return imports;
}

function parseImport(value: Json): PolicyImport {
  const given = requireObject('An import', value);
  if (Object.keys(given).length === 0) return {};
  const labels = arrayField('entries', given.entries)?.filter((label) => typeof label === 'string');
  const entries = [...new Set(labels?.map(parseLabel))];
  const transitiveImports = arrayField('transitiveImports', given.transitiveImports)?.map((id) => {
    if (typeof id !== 'string') throw invalidImport('The transitiveImports must be policy ids.');
    return checkPolicyId(id);
  });
  return transitiveImports?.length ? { entries, transitiveImports } : { entries };
}

function parseMap<Item>(
  what: string,
  value: Json | undefined,
  parseKey: (key: string) => string,
  parseItem: (item: Json) => Item,
): Record<string, Item> {
  const parsed: Record<string, Item> = {};
  for (const [key, item] of Object.entries(objectOrNull(what, value ?? null) ?? {})) {
    const name = parseKey(key);
    // A repeated key is refused, since keeping only one of the two could lose a revoke.
    if (Object.hasOwn(parsed, name))
      throw new ApiError(400, 'json.format.invalid', `${what} name ${quote(name)} twice.`);
    setOwn(parsed, name, parseItem(item));
  }
  return parsed;
}

function parseNames(
  field: string,
  value: Json | undefined,
  isValid: (name: string) => boolean,
): string[] | undefined {
  return arrayField(field, value)?.map((name) => {
    if (typeof name === 'string' && isValid(name)) return name;
    throw invalidEntry(
      `An entry's ${field} cannot hold ${typeof name === 'string' ? quote(name) : 'anything but strings'}.`,
    );
  });
}

export function arrayField(name: string, value: Json | undefined): Json[] | undefined {
  if (value === undefined || value === null) return undefined;
  if (Array.isArray(value)) return value;
  throw invalidJson(`The field ${quote(name)} must be an array.`);
}

function requireObject(what: string, value: Json): JsonObject {
  return objectOrNull(what, value) ?? {};
}
