// The package's own types cannot be reached through its `exports`.
declare module 'cephes' {
  export const compiled: Promise<void>;
  /** The regularised incomplete beta function. */
  export function incbet(a: number, b: number, x: number): number;
  /** The quantile of Student's t. */
  export function stdtri(degreesOfFreedom: number, probability: number): number;
}
