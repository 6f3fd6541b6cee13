import type { CommandState } from '@twinseal/server/api/commands';
import type { Job } from '@twinseal/server/api/jobs';
import { COMMAND_LOOKS } from '../../ui/command-looks.ts';
import type { Look } from '../../ui/Tag.tsx';

type Kind = Job['action']['type'];

/** In the order of the progress bar. */
export const STATES = ['acknowledged', 'failed', 'expired', 'unknown', 'sent', 'queued'] as const;

const DONE: Record<Kind, string> = {
  command: 'Acknowledged',
  desired: 'Accepted',
  rotate: 'Rotated',
  revoke: 'Revoked',
  place: 'Moved',
  type: 'Changed',
  import: 'Registered',
};

const WAITING: Partial<Record<CommandState, string>> = {
  queued: 'Waiting for the device to be in touch.',
  sent: "Waiting for the device's answer.",
};

export function titleOf({
  action: { type, subject, feature, property, siteId, typeId },
  stages,
}: Job): string {
  const titles: Record<Kind, string> = {
    command: `Command ${subject}`,
    desired: `Set ${feature}/${property}`,
    rotate: stages ? 'Rotate keys in stages' : 'Rotate keys',
    revoke: 'Revoke',
    place: siteId ? `Move to ${siteId}` : 'Take out of their sites',
    type: typeId ? `Give the type ${typeId}` : 'Take their types away',
    import: 'Import',
  };
  return titles[type];
}

export function stateLook({ action }: Job, state: CommandState): Look {
  const labels: Partial<Record<CommandState, string>> = {
    acknowledged: DONE[action.type],
    ...(action.type !== 'command' && { queued: 'Waiting', sent: 'Under way', expired: 'Not done' }),
  };
  return { ...COMMAND_LOOKS[state], label: labels[state] ?? COMMAND_LOOKS[state].label };
}

export function waitingReason(state: CommandState): string | undefined {
  return WAITING[state];
}

/** A job that has ended is named for how it did. Only success on every device is green. */
export function jobLook({ state, counts, total }: Job): Look {
  if (state === 'running') return { label: 'Running', tone: 'calm' };
  if (state === 'halted') return { label: 'Halted', tone: 'warn' };
  if (total === 0) return { label: 'No devices', tone: 'quiet' };
  if (counts.acknowledged === total) return { label: 'Succeeded', tone: 'good' };
  if (state === 'cancelled') return { label: 'Cancelled', tone: 'quiet' };
  if (counts.acknowledged > 0) return { label: 'Partly succeeded', tone: 'warn' };
  return counts.unknown > 0 ? { label: 'Not confirmed', tone: 'warn' } : { label: 'Failed', tone: 'bad' };
}
