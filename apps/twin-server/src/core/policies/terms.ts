import type { Index } from '../../storage/contract/collection.ts';

/** A role is named by nearly every policy, and a device never searches. */
export function isIndexedSubject(subject: string): boolean {
  return !subject.startsWith('role:') && !subject.startsWith('device:');
}

export function importTerm(policyId: string): string {
  return `import ${policyId}`;
}

interface Naming {
  readonly imports: object;
  readonly entries: Record<string, { readonly subjects: object }>;
}

/** Policies by the subjects that they name, and by the policies that they import. */
export const policyTerms: Index<{ readonly policy: Naming | null }> = {
  name: 'readers',
  terms({ policy }) {
    if (policy === null) return [];
    const subjects = Object.values(policy.entries).flatMap((entry) => Object.keys(entry.subjects));
    return [...subjects.filter(isIndexedSubject), ...Object.keys(policy.imports).map(importTerm)];
  },
};
