import { silenceLimit } from '@twinseal/envelope';
import { shared } from '../../base/pool.ts';
import { clock } from '../../base/time/clock.ts';
import type { LargeCollection } from '../../storage/contract/collection.ts';
import type { DeclaredCommand, DeclaredProperty, DesiredRefusal, Presence } from './link-schemas.ts';

/** What a device has said about itself over its link. */
export interface LinkStatus {
  readonly sessionAt?: number;
  readonly heartbeat?: number;
  readonly sleeps?: boolean;
  readonly canRotate?: boolean;
  readonly canJoinGroups?: boolean;
  /** The version of its firmware. Empty or absent when it is not known. */
  readonly firmware?: string;
  readonly refusedFrames?: number;
  /** Names the declarations below, in hex. */
  readonly digest?: string;
  readonly properties?: readonly DeclaredProperty[];
  readonly commands?: readonly DeclaredCommand[];
  /** The digest of the desired values that the refusals are about. */
  readonly desiredAnswered?: string;
  readonly desiredRefusals?: readonly DesiredRefusal[];
}

/** In `data`, by thing id. A change holds the fields that it replaces; null removes the record. */
export const linkStatuses: LargeCollection<LinkStatus, LinkStatus | null> = {
  name: 'link-status',
  large: true,
  apply: (current, change) => (change === null ? undefined : { ...current, ...withSharedLists(change) }),
  revive: withSharedLists,
};

/** Devices of one kind declare the same. */
function withSharedLists(status: LinkStatus): LinkStatus {
  const { properties, commands, desiredRefusals } = status;
  return {
    ...status,
    ...(properties && { properties: shared(properties) }),
    ...(commands && { commands: shared(commands) }),
    ...(desiredRefusals && { desiredRefusals: shared(desiredRefusals) }),
  };
}

/** For a device that states no heartbeat, as a legacy one. */
const ASSUMED_HEARTBEAT_MS = 5 * 60_000;
const SLEEPER_AWAKE_MS = 3000;

export function allowedSilence(status: LinkStatus | undefined): number {
  return silenceLimit(status?.heartbeat ?? ASSUMED_HEARTBEAT_MS);
}

/** Rests on sealed messages alone, since an MQTT connection or a last will proves nothing. */
export function presence(
  status: LinkStatus | undefined,
  lastSeen: number | null | undefined,
  now: number,
  issuedAt = 0,
): Presence {
  if (lastSeen === undefined || lastSeen === null) return 'never-seen';
  // It was re-issued, and is locked out until it gets its new bundle.
  // A key from the future was issued before the clock was set back.
  if (lastSeen < issuedAt && issuedAt <= now) return 'offline';
  const silence = clock.since(lastSeen, now);
  if (silence > allowedSilence(status)) return 'offline';
  return status?.sleeps && silence > SLEEPER_AWAKE_MS ? 'asleep' : 'online';
}
