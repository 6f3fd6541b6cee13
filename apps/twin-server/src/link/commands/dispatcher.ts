import { type CommandOutcome, type OutgoingCommand, partitionOf } from '@twinseal/envelope';
import { inGroups } from '../../base/pacing.ts';
import { clock } from '../../base/time/clock.ts';
import type { ChangeFeed } from '../../core/changes/feed.ts';
import { changesOf } from '../../core/changes/kind.ts';
import type { Restores } from '../../core/restores/restores.ts';
import type { Reader } from '../../storage/contract/collection.ts';
import type { Foundation } from '../../storage/foundation.ts';
import { OpenCommands } from './open-commands.ts';
import {
  commandRecords,
  type DeviceCommand,
  type Ending,
  endCommand,
  isOpen,
  openByHandle,
} from './record.ts';

export interface Outgoing extends OutgoingCommand {
  readonly id: string;
  readonly handle: string;
}

const EXPIRED: Ending = { state: 'expired', reason: 'Its deadline passed before the device could run it.' };
const NO_REPLY: Ending = { state: 'unknown', reason: 'It was sent, and no reply came. It may have run.' };
const NO_DEVICE: Ending = { state: 'failed', reason: 'The device was revoked before it could be sent.' };
const RESTORED: Ending = {
  state: 'unknown',
  reason: 'The data was restored from a copy, which cannot show whether it ran, so it is not sent.',
};
const NOT_RUN = {
  expired: EXPIRED,
  'too-large': { state: 'failed', reason: 'It is larger, or nested more deeply, than the device can take.' },
  'session-ended': { state: 'failed', reason: "The device's session ended just before it could be sent." },
} satisfies Record<string, Ending>;

interface Parts extends Pick<Foundation, 'data' | 'cluster'> {
  readonly changes: ChangeFeed;
  readonly restores: Restores;
  /** Whether the device that the command was made for still has a working key. */
  canReach(reader: Reader, command: DeviceCommand): boolean;
  failed(error: unknown): void;
}

/** Hands out the commands of this server's devices, each at most once, and records how they end. */
export class Dispatcher {
  readonly #parts: Parts;
  readonly #open: OpenCommands;
  /** Taken by this process, and not yet ended on disk. The value is the ending, once it is known. */
  readonly #taken = new Map<string, Ending | undefined>();
  /** Never sent, though a commit that failed may have marked them so. The value is the time of that mark. */
  readonly #unsent = new Map<string, number | undefined>();
  /** Handles whose device may have lost its key since the last sweep. */
  readonly #unchecked = new Set<string>();
  readonly #listeners: ((handle: string) => void)[] = [];

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#open = new OpenCommands(parts);
    parts.changes.follow(changesOf(commandRecords), 'all', ({ before, after }) => {
      const command = after ?? before;
      if (command) this.#open.update(command, after);
      if (after?.state === 'queued' && before?.state !== 'queued') this.#announce(after.handle);
    });
    parts.restores.onRestore(() => this.#endRestored());
  }

  /** Calls `listener` when one of this server's devices has commands that it did not have before. */
  onQueued(listener: (handle: string) => void): void {
    this.#listeners.push(listener);
  }

  /** Call when a device's key has changed. If it no longer works, the next sweep ends its commands. */
  recheck(handle: string): void {
    if (this.#open.byHandle.has(handle)) this.#unchecked.add(handle);
  }

  next(handle: string): Outgoing | undefined {
    for (const command of this.#open.of(handle)) {
      const { id, state, subject, feature = null, deadline, createdAt } = command;
      if (state !== 'queued' || this.#taken.has(id)) continue;
      const left = clock.until(deadline, createdAt);
      if (left > 0)
        return { id, handle, subject, feature, payload: command.payload, deadline: clock.now() + left };
    }
    return undefined;
  }

  /** The command may leave only after this resolves true, so that no crash can lead to a second try. */
  async markSent(outgoing: Outgoing): Promise<boolean> {
    const { data, cluster, restores } = this.#parts;
    const { id, handle } = outgoing;
    this.#taken.set(id, undefined);
    let marked = false;
    let sentAt: number | undefined;
    try {
      const found = await data.transact((transaction) => {
        cluster.fence(transaction, partitionOf(handle));
        const command = transaction.get(commandRecords, id);
        sentAt = transaction.now;
        if (command?.state === 'queued') transaction.write(commandRecords, id, { state: 'sent', sentAt });
        return command;
      });
      const isQueued = found?.state === 'queued';
      if (isQueued) await restores.storeMilestone();
      else this.#open.update(outgoing, found);
      marked = isQueued;
      return marked;
    } catch (error) {
      this.#unsent.set(id, sentAt);
      throw error;
    } finally {
      if (!marked && !this.#unsent.has(id)) this.#taken.delete(id);
    }
  }

  ended({ id }: Outgoing, outcome: CommandOutcome): void {
    this.end(id, endingOf(outcome));
  }

  end(id: string, ending: Ending): void {
    this.#taken.set(id, ending);
    this.#parts.data
      .transact((transaction) => endCommand(transaction, id, ending))
      .then(() => this.#taken.get(id) === ending && this.#taken.delete(id), this.#parts.failed);
  }

  /** Ends the commands that nobody will send or hear of again, and stores endings that failed to commit. */
  async sweep(): Promise<void> {
    for (const [id, ending] of this.#taken) if (ending) this.end(id, ending);
    await inGroups([...this.#unsent], ([id, sentAt]) => this.#queueAgain(id, sentAt));
    for (const handle of await this.#open.readGained()) this.#announce(handle);
    const unchecked = new Set(this.#unchecked);
    this.#unchecked.clear();
    const doubtful: DeviceCommand[] = [];
    for (const [handle, commands] of this.#open.byHandle) {
      for (const command of commands.values())
        if (!this.#taken.has(command.id) && (unchecked.has(handle) || fateOf(command)))
          doubtful.push(command);
    }
    try {
      await inGroups(doubtful, (command) => this.#endIfDue(command));
    } catch (error) {
      for (const handle of unchecked) this.recheck(handle);
      throw error;
    }
  }

  /** Going by the time leaves alone a mark that another server has made since. */
  async #queueAgain(id: string, markedAt: number | undefined): Promise<void> {
    const handle = await this.#parts.data.transact((transaction) => {
      const command = transaction.get(commandRecords, id);
      if (command?.state !== 'sent') return command?.handle;
      const { sentAt, ...unsent } = command;
      if (sentAt === markedAt)
        transaction.write(commandRecords, id, { made: { ...unsent, state: 'queued' } });
      return command.handle;
    });
    this.#unsent.delete(id);
    this.#taken.delete(id);
    if (handle !== undefined) this.#announce(handle);
  }

  async #endIfDue(known: DeviceCommand): Promise<void> {
    const { data, cluster, canReach } = this.#parts;
    const found = await data.transact((transaction) => {
      cluster.fence(transaction, partitionOf(known.handle));
      const command = transaction.get(commandRecords, known.id);
      if (!command || !isOpen(command) || this.#taken.has(command.id)) return command;
      const isCutOff = command.state === 'queued' && !canReach(transaction, command);
      const ending = isCutOff ? NO_DEVICE : fateOf(command);
      if (ending) endCommand(transaction, command.id, ending);
      return command;
    });
    if (!isOpen(found)) this.#open.update(known, undefined);
  }

  async #endRestored(): Promise<void> {
    const { data } = this.#parts;
    for await (const page of data.scan(commandRecords, { index: openByHandle })) {
      await data.transact((transaction) => {
        for (const { key, value } of page)
          if (value.state === 'queued') endCommand(transaction, key, RESTORED);
      });
    }
  }

  #announce(handle: string): void {
    if (!this.#open.byHandle.has(handle)) return;
    this.#unchecked.add(handle);
    for (const listener of this.#listeners) listener(handle);
  }
}

/** For an open command that this process is not sending. */
function fateOf({ state, deadline, createdAt }: DeviceCommand): Ending | undefined {
  if (state === 'sent') return NO_REPLY;
  return clock.until(deadline, createdAt) <= 0 ? EXPIRED : undefined;
}

function endingOf(outcome: CommandOutcome): Ending {
  if (outcome.state === 'unknown') return NO_REPLY;
  if (outcome.state === 'not-run') return NOT_RUN[outcome.reason];
  const { status, payload: reply } = outcome;
  return { state: status >= 200 && status < 300 ? 'acknowledged' : 'failed', status, reply };
}
