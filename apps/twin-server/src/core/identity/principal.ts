import { ApiError } from '../../base/errors.ts';

/** Least to most powerful. */
export const ROLES = ['viewer', 'operator', 'admin'] as const;
export type Role = (typeof ROLES)[number];

/** Who is asking. The object stays the same while the user is unchanged, so it can key a WeakMap. */
export interface Principal {
  readonly name: string;
  /** `local:NAME` */
  readonly subject: string;
  readonly role: Role;
  /** A vendor has the role viewer, and yet writes where a policy says so. */
  readonly isVendor?: boolean;
  /** What policies are matched against: `subject`, and `role:ROLE` for a user of the whole fleet. */
  readonly subjects: readonly string[];
}

export function makePrincipal(name: string, role: Role, wholeFleet = true): Principal {
  const subject = `local:${name}`;
  return { name, subject, role, subjects: wholeFleet ? [subject, `role:${role}`] : [subject] };
}

export function hasRole(principal: Principal, least: Role): boolean {
  return ROLES.indexOf(principal.role) >= ROLES.indexOf(least);
}

export function requireRole(principal: Principal, least: Role): void {
  if (hasRole(principal, least)) return;
  throw new ApiError(
    403,
    'access:role.insufficient',
    `This needs the role ${least}, and you have the role ${principal.role}.`,
    'Ask an admin to do it, or to change your role.',
  );
}
