import type { EventKind } from './schemas.ts';

export interface KindFacts {
  /** Quiet kinds are part of ordinary life: they are counted, and ask for no attention. */
  readonly loud: boolean;
  readonly title: string;
  readonly likelyCause: string;
  readonly nextStep: string;
}

export const KINDS: Record<EventKind, KindFacts> = {
  duplicate: {
    loud: false,
    title: 'Duplicate delivery',
    likelyCause: 'The broker delivered a frame twice, as MQTT may after a reconnect.',
    nextStep: 'Nothing to do. The copy was dropped.',
  },
  'stale-session': {
    loud: false,
    title: 'Frame of an ended session',
    likelyCause: 'The server restarted while the device still held its session.',
    nextStep: 'Nothing to do. The device opens a new session and sends its readings again.',
  },
  replay: {
    loud: true,
    title: 'Replayed frame',
    likelyCause: 'Someone recorded a frame and published it again, or a broker or bridge retained it.',
    nextStep: 'The twin is unchanged. Check who can publish on the broker, and clear retained messages.',
  },
  'auth-failure': {
    loud: true,
    title: 'Authentication failure',
    likelyCause: 'A frame was altered or forged, or the device holds a wrong key or broker password.',
    nextStep:
      'If the device is online, check who else can reach the broker. If it is not, load its current bundle again, or after a restore a re-issued one.',
  },
  malformed: {
    loud: true,
    title: 'Malformed frame',
    likelyCause:
      'Another program publishes on this topic, or the firmware sends something the link does not allow.',
    nextStep: 'Look at the detail, then at the firmware and at the other clients of the broker.',
  },
  'unknown-device': {
    loud: true,
    title: 'Unknown device',
    likelyCause: 'A device holds a bundle from another server, or someone is probing the broker.',
    nextStep: 'If the device is yours, register it here and load the new bundle.',
  },
  revoked: {
    loud: true,
    title: 'Revoked bundle in use',
    likelyCause: 'A device still runs with a bundle that was revoked or replaced.',
    nextStep: 'If the device is yours, load a re-issued bundle. Otherwise nothing: it stays locked out.',
  },
  'outdated-key': {
    loud: true,
    title: 'Outdated key',
    likelyCause: 'The device was loaded with a bundle from before a key rotation.',
    nextStep: 'Download the current bundle and load it onto the device.',
  },
  clone: {
    loud: true,
    title: 'Cloned device',
    likelyCause: 'Two devices run from one bundle, by mistake or because its key was copied.',
    nextStep: 'Re-issue the bundle and load it onto one device. Register the other as a device of its own.',
  },
  denied: {
    loud: true,
    title: 'Not allowed',
    likelyCause:
      "The thing's policy does not let the device write a reading, or its login published on another's topic.",
    nextStep:
      "For a reading, grant the device's subject WRITE on thing:/features. For a topic, check the firmware, or re-issue the bundle.",
  },
  lost: {
    loud: false,
    title: 'Readings lost',
    likelyCause:
      "The device's queue or log overflowed while it could not reach the server, or a power cut tore a record.",
    nextStep: 'If the gaps matter, give the device a longer queue or a longer interval.',
  },
};
