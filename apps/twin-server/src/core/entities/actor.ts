/** Whoever acts, such as a user's `Principal`. For a device, see `deviceRights`. */
export interface Actor {
  readonly subject: string;
  /** All that policies are matched against, `subject` included. */
  readonly subjects: readonly string[];
  readonly role?: string;
  readonly isVendor?: boolean;
}

/** A viewer never writes, whatever a policy grants, unless they are a vendor. */
export function isReadOnly({ role, isVendor }: Actor): boolean {
  return role === 'viewer' && !isVendor;
}
