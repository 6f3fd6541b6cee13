import type { EventKind } from '@twinseal/server/api/events';

export const LOUD_KINDS: EventKind[] = [
  'replay',
  'auth-failure',
  'malformed',
  'unknown-device',
  'revoked',
  'outdated-key',
  'clone',
  'denied',
];

export const EVENT_KINDS: EventKind[] = [...LOUD_KINDS, 'duplicate', 'stale-session', 'lost'];
