import { FAILURE_TEXTS } from '@twinseal/envelope';

/** Why a device's update failed or was skipped: what devices report, and what the server concludes. */
export const REASON_TEXTS = {
  ...FAILURE_TEXTS,
  crashed: 'The device crashed while it ran the new image.',
  silent: 'The device restarted into the new image, and has not been heard since.',
  'cannot-update': "The device's firmware takes no updates.",
  'no-device': 'The thing has no device, or its device is revoked.',
  'not-allowed': "The rollout's author may no longer change the device.",
  superseded: 'A later rollout took the device over.',
} as const;

export type Reason = keyof typeof REASON_TEXTS;
