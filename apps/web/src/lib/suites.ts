import type { Suite } from '@twinseal/server/api/devices';

export const SUITES: [Suite, ...Suite[]] = ['ascon-aead128', 'aes-128-gcm'];

export const SUITE_NAMES: Record<Suite, string> = {
  'ascon-aead128': 'Ascon-AEAD128',
  'aes-128-gcm': 'AES-128-GCM',
};
