export {
  type Bundle,
  BundleError,
  MAX_BUNDLE_BYTES,
  parseBundle,
  SUITE_NAMES,
  type SuiteName,
} from './bundle.ts';
export * from './ledger.ts';
export type * from './model.ts';
export type * from './server/host.ts';
export * from './topics.ts';
export type { Json, JsonObject } from './values.ts';
