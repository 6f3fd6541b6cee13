import type { FirmwareReport } from './messages.ts';

type Failure = Exclude<FirmwareReport['state'], 'idle' | 'loading' | 'on-trial' | 'installed'>;

/** Why an attempt came to nothing, for people. */
export const FAILURE_TEXTS: Record<Failure, string> = {
  'rolled-back': 'The new image did not reach the server, so the device went back to the one before.',
  'no-key': 'The device has no release key pinned.',
  'bad-signature': 'The signature is not by the release key that the device has pinned.',
  'bad-manifest': 'The device cannot read the manifest.',
  'wrong-board': 'The release is for another board.',
  'older-security': 'The release has an older security version than the device has installed.',
  'too-large': "The image is larger than the device's slot.",
  'wrong-hash': 'The image that the device stored does not match the signed hash.',
  'storage-failed': 'The device could not write or read its storage.',
  'cannot-start': 'The image is not one that the board can start.',
  unknown: 'The device gave a reason that needs a newer Twinseal to read.',
};
