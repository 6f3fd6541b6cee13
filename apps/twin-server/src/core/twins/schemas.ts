/** `user` is whatever came through Ditto's API, and so was not sealed: from a connection's source too. */
export type Origin =
  { kind: 'sealed' } | { kind: 'legacy' } | { kind: 'user'; subject: string; connection?: string };

/** When a value was taken, and who vouches for it. It is an alias, so that it counts as JSON. */
export type Provenance = {
  /** Unix time in ms. */
  readonly takenAt: number;
  /**
   * `device`: by the device's clock, as its session ties that to the server's. `arrival`: when the server
   * got it, since the sender gave no time. `estimated`: up to `uncertaintyMs` earlier or later.
   */
  readonly timing: 'device' | 'arrival' | 'estimated';
  readonly uncertaintyMs?: number;
  readonly origin: Origin;
};
