import { type CommandOutcome, type OutgoingCommand, partitionOf } from '@twinseal/envelope';
import type { ChangeFeed } from '../../core/changes/feed.ts';
import { changesOf } from '../../core/changes/kind.ts';
import type { Foundation } from '../../storage/foundation.ts';
import { commandRecords, type DeviceCommand, type Ending, endCommand, isOpen } from './record.ts';

export interface Outgoing extends OutgoingCommand {
  readonly id: string;
  readonly handle: string;
}

const EXPIRED: Ending = { state: 'expired', reason: 'Its deadline passed before the device could run it.' };
const NO_REPLY: Ending = { state: 'unknown', reason: 'It was sent, and no reply came. It may have run.' };
const NO_DEVICE: Ending = { state: 'failed', reason: 'The device was revoked before it could be sent.' };
const INHERITED: Ending = {
  state: 'unknown',
  reason:
    'It was queued before the server started. A restored copy cannot show whether it ran, so it is not sent.',
};
const NOT_RUN = {
  expired: EXPIRED,
  'too-large': { state: 'failed', reason: 'It is larger, or nested more deeply, than the device can take.' },
  'session-ended': { state: 'failed', reason: "The device's session ended just before it could be sent." },
} satisfies Record<string, Ending>;

/** Hands out the commands of this server's devices, each at most once, and records how they end. */
export class Dispatcher {
  readonly #parts: Pick<Foundation, 'data' | 'cluster'>;
  /** By handle, then by id, oldest first. */
  readonly #open = new Map<string, Map<string, DeviceCommand>>();
  /** Found queued at the start. The data may be an old copy, taken before they ran. */
  readonly #inherited = new Set<string>();
  /** Taken by this process, and not yet ended on disk. The value is the ending, once it is known. */
  readonly #taken = new Map<string, Ending | undefined>();
  readonly #changes: ChangeFeed;
  readonly #onFailure: (error: unknown) => void;

  constructor(
    parts: Pick<Foundation, 'data' | 'cluster'>,
    changes: ChangeFeed,
    onFailure: (error: unknown) => void,
  ) {
    this.#changes = changes;
    this.#parts = parts;
    this.#onFailure = onFailure;
    for (const command of parts.data.all(commandRecords).values()) {
      if (command.state === 'queued') this.#inherited.add(command.id);
      this.#index(command, isOpen(command));
    }
    changes.follow(changesOf(commandRecords), 'all', ({ before, after }) => {
      const command = after ?? before;
      if (command) this.#index(command, isOpen(after));
    });
  }

  onQueued(listener: (handle: string) => void): void {
    this.#changes.follow(changesOf(commandRecords), 'all', ({ before, after }) => {
      if (after && !before) listener(after.handle);
    });
  }

  next(handle: string): Outgoing | undefined {
    const now = Date.now();
    for (const { id, state, subject, feature, payload, deadline } of this.#open.get(handle)?.values() ?? []) {
      if (state !== 'queued' || deadline <= now || this.#inherited.has(id) || this.#taken.has(id)) continue;
      return { id, handle, subject, feature: feature ?? null, payload, deadline };
    }
    return undefined;
  }

  /** The command may leave only after this resolves true, so that no crash can lead to a second try. */
  async markSent({ id, handle }: Outgoing): Promise<boolean> {
    const { data, cluster } = this.#parts;
    this.#taken.set(id, undefined);
    let marked = false;
    try {
      marked = await data.transact((transaction) => {
        cluster.fence(transaction, partitionOf(handle));
        if (transaction.get(commandRecords, id)?.state !== 'queued') return false;
        transaction.write(commandRecords, id, { state: 'sent', sentAt: transaction.now });
        return true;
      });
      return marked;
    } finally {
      if (!marked) this.#taken.delete(id);
    }
  }

  ended({ id }: Outgoing, outcome: CommandOutcome): void {
    this.end(id, endingOf(outcome));
  }

  end(id: string, ending: Ending): void {
    this.#taken.set(id, ending);
    this.#parts.data
      .transact((transaction) => endCommand(transaction, id, ending))
      .then(() => this.#taken.get(id) === ending && this.#taken.delete(id), this.#onFailure);
  }

  /** Ends the commands that nobody will send or hear of again, and stores endings that failed to commit. */
  async sweep(isActive: (handle: string) => boolean): Promise<void> {
    const { data, cluster } = this.#parts;
    for (const [id, ending] of this.#taken) if (ending) this.end(id, ending);
    const due: [DeviceCommand, Ending][] = [];
    for (const [handle, commands] of this.#open) {
      if (!cluster.partitions.has(partitionOf(handle))) continue;
      for (const command of commands.values()) {
        const ending = this.#taken.has(command.id) ? undefined : this.#fateOf(command, isActive(handle));
        if (ending) due.push([command, ending]);
      }
    }
    if (due.length === 0) return;
    await data.transact((transaction) => {
      for (const [{ id, state }, ending] of due) {
        if (transaction.get(commandRecords, id)?.state === state) endCommand(transaction, id, ending);
      }
    });
  }

  #fateOf({ id, state, deadline }: DeviceCommand, active: boolean): Ending | undefined {
    if (state === 'sent') return NO_REPLY;
    if (this.#inherited.has(id)) return INHERITED;
    if (!active) return NO_DEVICE;
    return deadline <= Date.now() ? EXPIRED : undefined;
  }

  #index(command: DeviceCommand, open: boolean): void {
    const commands = this.#open.get(command.handle) ?? new Map<string, DeviceCommand>();
    if (open) commands.set(command.id, command);
    else commands.delete(command.id);
    if (!open) this.#inherited.delete(command.id);
    if (commands.size > 0) this.#open.set(command.handle, commands);
    else this.#open.delete(command.handle);
  }
}

function endingOf(outcome: CommandOutcome): Ending {
  if (outcome.state === 'unknown') return NO_REPLY;
  if (outcome.state === 'not-run') return NOT_RUN[outcome.reason];
  const { status, payload: reply } = outcome;
  return { state: status >= 200 && status < 300 ? 'acknowledged' : 'failed', status, reply };
}
