import { stringifyJson } from '../../../base/json/text.ts';
import { clock } from '../../../base/time/clock.ts';
import type { ChangeKind } from '../../../core/changes/kind.ts';
import { findThing } from '../../../core/twins/record.ts';
import {
  commandRecords,
  type DeviceCommand,
  endCommand,
  messageResource,
} from '../../../link/commands/record.ts';
import { DEFAULT_TIMEOUT_MS, type NewCommand } from '../../../link/commands/schemas.ts';
import type { Reader } from '../../../storage/contract/collection.ts';
import type { Needs } from '../../feature.ts';
import type { Item, JobRecord } from '../record.ts';
import { DELETED, type Task } from './task.ts';

const MAX_REPLY_LENGTH = 200;
/** Each device's command holds the payload, so a large one goes to fewer in one transaction. */
const LARGE_REQUEST_LENGTH = 500;
const LARGE_AT_ONCE = 40;
/** A job's turn may come later than a short timeout without any interruption. */
const LEAST_PATIENCE_MS = 60_000;

const commandChanges: ChangeKind<string, DeviceCommand> = {
  collection: commandRecords,
  describe: ({ before }) => before?.thingId,
};

export function commandTask({ commands }: Needs<'commands'>, job: JobRecord, request: NewCommand): Task {
  const patience = Math.max(request.timeoutMs ?? DEFAULT_TIMEOUT_MS, LEAST_PATIENCE_MS);
  return {
    follows: [commandChanges],
    perTransaction: stringifyJson(request).length > LARGE_REQUEST_LENGTH ? LARGE_AT_ONCE : undefined,
    resource: messageResource(request),
    start:
      async (actor, { thingId }) =>
      (transaction) => {
        if (clock.since(job.run.at) > patience)
          return { thingId, state: 'expired', reason: 'Its deadline passed before the job came to it.' };
        return {
          thingId,
          state: 'queued',
          commandId: commands.queue(transaction, actor, thingId, request).id,
        };
      },
    check,
    withdraw: async (_actor, item) => (transaction) => {
      const command = commandOf(transaction, item);
      if (command?.state === 'queued')
        endCommand(transaction, command.id, { state: 'expired', reason: 'Cancelled before it was sent.' });
      return check(transaction, item);
    },
  };
}

function commandOf(reader: Reader, { commandId = '' }: Item): DeviceCommand | undefined {
  return reader.get(commandRecords, commandId);
}

function check(reader: Reader, item: Item): Item {
  const { thingId, commandId } = item;
  const command = commandOf(reader, item);
  if (!command) return item.state === 'unknown' ? item : lost(reader, item);
  const { state, reason, status, reply = null } = command;
  if (state === item.state) return item;
  if (state === 'queued' || state === 'sent' || state === 'unknown')
    return { thingId, state, reason, commandId };
  return {
    thingId,
    state,
    reason: reason ?? (state === 'failed' ? failureOf(status) : undefined),
    reply: reply === null ? undefined : stringifyJson(reply).slice(0, MAX_REPLY_LENGTH),
  };
}

function failureOf(status: number | undefined): string {
  return status === 404
    ? 'The device does not know this command.'
    : `The device answered with status ${status}.`;
}

function lost(reader: Reader, { thingId }: Item): Item {
  const reason = findThing(reader, thingId) ? "Newer commands pushed it out of the device's log." : DELETED;
  return { thingId, state: 'unknown', reason };
}
