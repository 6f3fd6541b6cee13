/** Whoever acts, such as a user's `Principal`. For a device, see `deviceRights`. */
export interface Actor {
  readonly subject: string;
  /** All that policies are matched against, `subject` included. */
  readonly subjects: readonly string[];
  /** A viewer never writes, whatever a policy grants. */
  readonly role?: string;
}
