import { type Static, Type } from 'typebox';

const Names = Type.Array(Type.String());

const Subject = Type.Object({
  type: Type.String({ description: 'A note for people.' }),
  expiry: Type.Optional(Type.String({ description: 'An ISO 8601 time. Access ends exactly then.' })),
});
const Subjects = Type.Record(Type.String(), Subject, { examples: [{ 'local:alice': { type: 'user' } }] });

const Effects = Type.Object({ grant: Names, revoke: Names });
const Resources = Type.Record(Type.String(), Effects, {
  examples: [{ 'thing:/features': { grant: ['READ', 'WRITE'], revoke: [] } }],
});

const Importable = Type.Enum(['implicit', 'explicit', 'never']);
const References = Type.Array(Type.Object({ import: Type.Optional(Type.String()), entry: Type.String() }));

export const PolicyEntry = Type.Object({
  subjects: Subjects,
  resources: Resources,
  importable: Type.Optional(Importable),
  namespaces: Type.Optional(Names),
  things: Type.Optional(Type.Array(Type.String(), { description: 'The entry holds for these things only.' })),
  allowedAdditions: Type.Optional(Names),
  references: Type.Optional(References),
});
export type PolicyEntry = Static<typeof PolicyEntry>;

const Entries = Type.Record(Type.String(), PolicyEntry);
const Import = Type.Object({ entries: Type.Optional(Names), transitiveImports: Type.Optional(Names) });
const Imports = Type.Record(Type.String(), Import);

/** GET and PUT /api/2/policies/{policyId} */
export const Policy = Type.Object({
  policyId: Type.Optional(Type.String()),
  imports: Type.Optional(Imports),
  entries: Entries,
});
export type Policy = Static<typeof Policy>;

/** By each resource's pattern. What is not listed is a list of names. */
export const POLICY_PARTS = {
  '': Policy,
  entries: Entries,
  'entries/:label': PolicyEntry,
  'entries/:label/subjects': Subjects,
  'entries/:label/subjects/*': Subject,
  'entries/:label/resources': Resources,
  'entries/:label/resources/*': Effects,
  'entries/:label/importable': Importable,
  'entries/:label/references': References,
  imports: Imports,
  'imports/:importedPolicyId': Import,
};

export const WhoAmI = Type.Object({ defaultSubject: Type.String(), subjects: Names });

export const PermissionChecks = Type.Record(
  Type.String(),
  Type.Object({ resource: Type.String(), entityId: Type.String(), hasPermissions: Names }),
);
