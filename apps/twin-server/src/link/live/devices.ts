import { ApiError } from '../../base/errors.ts';
import type { Commands } from '../commands/commands.ts';
import type { DeviceCommand } from '../commands/record.ts';
import type { Reply } from './exchanges.ts';
import { timedOut } from './headers.ts';

/** Leads to the command in the device's log, which tells how it ended. */
export const COMMAND_ID_HEADER = 'twinseal-command-id';

export function accepted({ id }: DeviceCommand): Reply {
  return { status: 202, headers: { [COMMAND_ID_HEADER]: id }, unanswered: true };
}

/** What the device answers to a sealed command. Throws the reason if it does not. */
export async function awaitReply(
  commands: Commands,
  { id }: DeviceCommand,
  timeoutMs: number,
  gone: AbortSignal,
): Promise<Reply> {
  // Not AbortSignal.any: on Node 20 it loses a timeout signal to the garbage collector.
  const patience = new AbortController();
  const giveUp = (): void => patience.abort();
  const timer = setTimeout(giveUp, gone.aborted ? 0 : timeoutMs);
  gone.addEventListener('abort', giveUp);
  try {
    return replyOf(await commands.outcome(id, patience.signal), timeoutMs);
  } finally {
    clearTimeout(timer);
    gone.removeEventListener('abort', giveUp);
  }
}

function replyOf(command: DeviceCommand, timeoutMs: number): Reply {
  const { id, state, status, reply, reason } = command;
  if (status !== undefined) {
    const headers = { [COMMAND_ID_HEADER]: id, 'content-type': 'application/json' };
    return { status: status >= 200 && status <= 599 ? status : 502, headers, value: reply ?? undefined };
  }
  const error =
    state === 'failed'
      ? new ApiError(
          502,
          'messages:device.unreachable',
          'The command could not be sent to the device.',
          reason,
        )
      : timedOut(timeoutMs, reason ?? fateOf(command));
  throw error.withHeader(COMMAND_ID_HEADER, id);
}

function fateOf({ state }: DeviceCommand): string {
  return state === 'queued' || state === 'expired'
    ? 'The device was not reached, and will not run the command later.'
    : 'The command was sent, and may have run. It will not be sent again.';
}
