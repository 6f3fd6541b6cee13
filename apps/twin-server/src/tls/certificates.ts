/** PEM texts, in the shape that `tls.createServer` takes. */
export interface Certificates {
  readonly cert: string;
  readonly key: string;
  /** The CA for bundles to pin. Undefined for a user's own certificate that came without one. */
  readonly authority: string | undefined;
}
