export * from './backlog/index.ts';
export {
  type Bundle,
  BundleError,
  MAX_BUNDLE_BYTES,
  parseBundle,
  SUITE_NAMES,
  type SuiteName,
} from './bundle.ts';
export { asconCxof, asconOpen, asconSeal } from './cipher/ascon.ts';
export { enrolledKey } from './cipher/enrolment.ts';
export { keyPairFrom } from './cipher/rotation.ts';
export { DeviceEnd } from './device/device-end.ts';
export type * from './device/extensions.ts';
export type { GroupState } from './device/groups.ts';
export * from './device/host.ts';
export * from './diagnostics/index.ts';
export * from './ledger.ts';
export * from './left-out.ts';
export type * from './model.ts';
export type * from './server/extensions.ts';
export type * from './server/host.ts';
export { ServerEnd } from './server/server-end.ts';
export { silenceLimit } from './server/session.ts';
export * from './topics.ts';
export * from './update/index.ts';
export type { Json, JsonObject } from './values.ts';
export { refuseAll } from './values.ts';
export { type Downlink, MAX_GROUPS, MAX_PLAINTEXT_BYTES } from './wire/downlinks.ts';
export type { ExtensionDownlink, ExtensionMessage } from './wire/extensions.ts';
export { frameName, MAX_FRAME_BYTES } from './wire/frames.ts';
export { decodePatch, MAX_PATCH_BYTES, type Uplink } from './wire/uplinks.ts';
