import type { Json } from '../../base/json/json.ts';
import { packed } from '../../base/json/packed.ts';
import {
  type Index,
  type LargeCollection,
  largeRecords,
  type Transaction,
} from '../../storage/contract/collection.ts';
import type { CommandView } from './schemas.ts';

export interface DeviceCommand extends Readonly<CommandView> {
  /** The device that it was made for, so that it cannot reach a later one with the same thing id. */
  readonly handle: string;
  readonly payload: Json;
  readonly reply?: Json;
}

export type Ending = Pick<DeviceCommand, 'status' | 'reply' | 'reason'> & {
  readonly state: 'acknowledged' | 'failed' | 'expired' | 'unknown';
};

type CommandChange = { readonly made: DeviceCommand } | Partial<DeviceCommand> | null;

const compact = (command: DeviceCommand, changes: Partial<DeviceCommand> = {}): DeviceCommand =>
  packed(command, changes, ['payload', 'reply']);

export const openByHandle: Index<DeviceCommand> = {
  name: 'open',
  terms: (command) => (isOpen(command) ? [command.handle] : []),
};

/** In `data`, by command id. */
export const commandRecords: LargeCollection<DeviceCommand, CommandChange> = {
  name: 'commands',
  large: true,
  indexes: [openByHandle],
  revive: compact,
  apply(current, change) {
    if (change === null) return undefined;
    return 'made' in change ? compact(change.made) : current && compact(current, change);
  },
};

/** In `data`, by thing id: the ids of its commands, oldest first. */
export const commandLogs = largeRecords<readonly string[]>('command-logs');

export function isOpen(command: DeviceCommand | undefined): boolean {
  return command?.state === 'queued' || command?.state === 'sent';
}

/** An ending is final, except that a late reply may still settle an `unknown` command. */
export function endCommand(transaction: Transaction, id: string, ending: Ending): void {
  const command = transaction.get(commandRecords, id);
  if (isOpen(command) || (command?.state === 'unknown' && ending.state !== 'unknown')) {
    transaction.write(commandRecords, id, { ...ending, finishedAt: transaction.now });
  }
}

/** The policy resource of a command, as in Ditto. */
export function messageResource({ subject, feature }: Pick<DeviceCommand, 'subject' | 'feature'>): string {
  return `message:${feature === undefined ? '' : `/features/${feature}`}/inbox/messages/${subject}`;
}
