import type { Fields } from '../../lib/form.ts';

export interface Rule {
  grant: string[];
  revoke: string[];
}

/** The parts of a Ditto policy that the editor knows. It keeps all others as they are. */
export interface Entry {
  subjects?: Record<string, { type?: string; expiry?: string }>;
  resources?: Record<string, Rule>;
}

export interface Policy {
  entries?: Record<string, Entry>;
}

export const PERMISSIONS = ['READ', 'WRITE'];

export function effectOf(rule: Rule | undefined, permission: string): 'grant' | 'revoke' | '' {
  if (rule?.revoke.includes(permission)) return 'revoke';
  return rule?.grant.includes(permission) ? 'grant' : '';
}

/** The entry that `EntryFields` describes. Expiries and permissions that it does not show are kept. */
export function entryOf(fields: Fields, old: Entry): Entry {
  const oldSubjects = new Map(Object.entries(old.subjects ?? {}));
  const oldRules = new Map(Object.entries(old.resources ?? {}));
  const subjects = fields.lines('subjects');
  const rules = fields.all('resource').map((typed, index): [string, Rule] => {
    const resource = typed.trim();
    const listed = (effect: keyof Rule): string[] => [
      ...PERMISSIONS.filter((permission) => fields.all(permission)[index] === effect),
      ...(oldRules.get(resource)?.[effect] ?? []).filter((permission) => !PERMISSIONS.includes(permission)),
    ];
    return [resource, { grant: listed('grant'), revoke: listed('revoke') }];
  });
  return {
    ...old,
    subjects: Object.fromEntries(
      subjects.map((subject) => [subject, oldSubjects.get(subject) ?? { type: 'user' }]),
    ),
    resources: Object.fromEntries(rules.filter(([resource]) => resource)),
  };
}
