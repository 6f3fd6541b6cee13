export {
  type Bundle,
  BundleError,
  type Command,
  type Declaration,
  type GroupState,
  type Json,
  type JsonObject,
} from '@twinseal/envelope';
export { type Passphrase, readBundle } from './bundle-file.ts';
export { type CommandResult, type ConnectOptions, connectDevice, Device } from './device.ts';
export { type KeyStore, keysInFile, keysInMemory } from './key-store.ts';
export { isLockedBundle, type LockedBundle, lockBundle, unlockBundle } from './locked-bundle.ts';
export { type Enrolment, makeOwnKey } from './own-key.ts';
export type { ReceivedUpdate, UpdateOptions } from './updates.ts';
