import type { CommandView, NewCommand } from '@twinseal/server/api/commands';
import type { DeviceDetail } from '@twinseal/server/api/fleet';
import { send } from './api.ts';
import { stringifyJson } from './exact-json.ts';
import { DAY, MINUTE } from './format.ts';

export const COMMANDS = '/api/fleet/devices/{thingId}/commands';

export function sendCommand({ thingId, link }: DeviceDetail, command: NewCommand): Promise<CommandView> {
  // A sleeper hears nothing until it wakes, so the command has to outlast one sleep.
  const timeoutMs = link.sleeps ? Math.min(DAY, (link.heartbeat ?? 0) + MINUTE) : undefined;
  return send('POST', COMMANDS, { path: { thingId }, body: { timeoutMs, ...command } });
}

/** What became of a command, in a few words. */
export function outcomeOf({ state, reason, status, reply, sentAt, finishedAt }: CommandView): string {
  if (state === 'queued') return 'Waiting for the device';
  if (state === 'sent') return 'Waiting for its reply';
  if (state === 'acknowledged' && sentAt && finishedAt)
    return `by the device in ${Math.round(finishedAt - sentAt)} ms`;
  if (reason) return reason;
  if (status === 404 && (reply ?? null) === null) return 'The device does not know this command';
  return `The device answered ${status}${reply === null || reply === undefined ? '' : `: ${stringifyJson(reply)}`}`;
}
