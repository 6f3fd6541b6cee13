import type { Principal } from '../../../core/identity/principal.ts';

/** Policies alone say what a connection may do: it gets nothing from its role, nor from a user of that name. */
export function principalOf(connectionId: string, subjects: readonly string[]): Principal {
  return { name: `connection ${connectionId}`, subject: subjects[0] ?? '', subjects, role: 'operator' };
}
