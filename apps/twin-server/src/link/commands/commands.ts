import { randomUUID } from 'node:crypto';
import { ApiError } from '../../base/errors.ts';
import { checkHeap } from '../../base/heap-room.ts';
import type { Json } from '../../base/json/json.ts';
import { checkJson, checkKey } from '../../base/json/keys.ts';
import { stringifyJson } from '../../base/json/text.ts';
import { record as audit } from '../../core/audit/audit.ts';
import type { ChangeFeed } from '../../core/changes/feed.ts';
import { changesOf } from '../../core/changes/kind.ts';
import type { Principal } from '../../core/identity/principal.ts';
import { Guard } from '../../core/twins/guard.ts';
import { things } from '../../core/twins/record.ts';
import type { Reader, Store, Transaction } from '../../storage/contract/collection.ts';
import { commandLogs, commandRecords, type DeviceCommand, isOpen, messageResource } from './record.ts';
import { type CommandView, DEFAULT_TIMEOUT_MS, MAX_TIMEOUT_MS, type NewCommand } from './schemas.ts';

export const MAX_OPEN_PER_DEVICE = 32;
export const KEPT_PER_DEVICE = 50;
const MAX_COMMAND_BYTES = 4000;
const MAX_SUBJECT_LENGTH = 128;

export interface Addressee {
  readonly handle: string;
  /** Set when the device cannot take commands, to say why. */
  readonly refusal?: string | undefined;
}

export type FindAddressee = (reader: Reader, thingId: string) => Addressee | undefined;

/** Makes and reads commands, on any server. The `Dispatcher` of the device's owner sends them. */
export class Commands {
  readonly #data: Store;
  readonly #addressee: FindAddressee;
  /** A job queues one request for many devices. */
  readonly #checked = new WeakSet<NewCommand>();
  readonly #waiters = new Map<string, Set<() => void>>();

  constructor(data: Store, changes: ChangeFeed, addressee: FindAddressee) {
    this.#data = data;
    this.#addressee = addressee;
    changes.follow(changesOf(commandRecords), 'all', ({ key, after }) => {
      if (!isOpen(after)) for (const wake of this.#waiters.get(key) ?? []) wake();
    });
  }

  /** Whether the thing has a device, as opposed to being a twin alone. */
  reaches(reader: Reader, thingId: string): boolean {
    return this.#addressee(reader, thingId) !== undefined;
  }

  /** Resolves once the command is queued on disk. */
  send(principal: Principal, thingId: string, request: NewCommand): Promise<DeviceCommand> {
    return this.#data.transact((transaction) => this.queue(transaction, principal, thingId, request));
  }

  /** Throws before it writes anything, so a caller may go on with the transaction. */
  queue(transaction: Transaction, principal: Principal, thingId: string, request: NewCommand): DeviceCommand {
    const { subject, feature, timeoutMs = DEFAULT_TIMEOUT_MS } = request;
    const payload = (request.payload ?? null) as Json;
    transaction.prefetch(commandLogs, [thingId]);
    const addressee = this.#addressee(transaction, thingId);
    new Guard(transaction).require(principal, thingId, 'WRITE', messageResource(request));
    if (!this.#checked.has(request)) checkContent(subject, feature, payload);
    this.#checked.add(request);
    if (!addressee || addressee.refusal) {
      throw new ApiError(
        409,
        'commands:device.unreachable',
        addressee?.refusal ?? 'This thing has no device.',
      );
    }
    checkHeap();
    const kept = makeRoom(transaction, transaction.get(commandLogs, thingId) ?? []);
    const command: DeviceCommand = {
      id: randomUUID(),
      thingId,
      handle: addressee.handle,
      subject,
      feature,
      payload,
      by: principal.subject,
      state: 'queued',
      createdAt: transaction.now,
      deadline: transaction.now + Math.min(timeoutMs, MAX_TIMEOUT_MS),
    };
    transaction.write(commandRecords, command.id, { made: command });
    transaction.write(commandLogs, thingId, [...kept, command.id]);
    audit(transaction, {
      actor: principal.subject,
      action: 'command.send',
      thingId,
      target: subject,
      detail: { id: command.id, feature },
    });
    return command;
  }

  /** Resolves with the command once it has ended, or as it stands when `signal` aborts. */
  async outcome(id: string, signal?: AbortSignal): Promise<DeviceCommand> {
    const waiters = this.#waiters.get(id) ?? new Set();
    let wake = (): void => {};
    const woken = new Promise<void>((resolve) => {
      wake = resolve;
    });
    // Listening comes before reading, so that an ending in between is not missed.
    this.#waiters.set(id, waiters.add(wake));
    signal?.addEventListener('abort', wake);
    try {
      const command = await this.#find(id);
      if (!isOpen(command) || signal?.aborted) return command;
      await woken;
      return await this.#find(id);
    } finally {
      signal?.removeEventListener('abort', wake);
      waiters.delete(wake);
      if (waiters.size === 0) this.#waiters.delete(id);
    }
  }

  /** Newest first. */
  log(reader: Reader, principal: Principal, thingId: string): CommandView[] {
    return (reader.get(commandLogs, thingId) ?? []).toReversed().flatMap((id) => {
      const command = reader.get(commandRecords, id);
      return (command && this.view(reader, principal, command)) ?? [];
    });
  }

  /** A command shows to those who may read its message, and to its sender while they may still send it. */
  view(reader: Reader, principal: Principal, command: DeviceCommand): CommandView | undefined {
    const { handle: _handle, ...view } = command;
    const rights = new Guard(reader).rights(principal, reader.get(things, command.thingId));
    const resource = messageResource(command);
    const own = command.by === principal.subject && rights.on('WRITE', resource).all;
    return own || rights.on('READ', resource).all ? view : undefined;
  }

  async #find(id: string): Promise<DeviceCommand> {
    const command = await this.#data.read((reader) => reader.get(commandRecords, id));
    if (!command) throw commandNotFound();
    return command;
  }
}

export function forgetCommands(transaction: Transaction, thingId: string): void {
  const ids = transaction.get(commandLogs, thingId);
  if (ids === undefined) return;
  for (const id of ids) transaction.write(commandRecords, id, null);
  transaction.write(commandLogs, thingId, null);
}

export function commandNotFound(): ApiError {
  return new ApiError(
    404,
    'commands:command.notfound',
    'That command is not in the log, or you may not read it.',
  );
}

function checkContent(subject: string, feature: string | undefined, payload: Json): void {
  if (subject === '' || subject.length > MAX_SUBJECT_LENGTH || /\p{Cc}/u.test(subject)) {
    const rule = `A subject has 1 to ${MAX_SUBJECT_LENGTH} characters, and no control character.`;
    throw new ApiError(400, 'commands:subject.invalid', rule);
  }
  if (feature !== undefined) checkKey(feature);
  checkJson([payload]);
  const size = Buffer.byteLength(stringifyJson([subject, feature, payload]));
  if (size > MAX_COMMAND_BYTES) {
    const message = `The command takes ${size} bytes; a frame carries at most ${MAX_COMMAND_BYTES}.`;
    throw new ApiError(413, 'commands:command.toolarge', message);
  }
}

/** Returns the ids that stay, having removed the oldest ended command from a full log. */
function makeRoom(transaction: Transaction, ids: readonly string[]): readonly string[] {
  const ended = ids.filter((id) => !isOpen(transaction.get(commandRecords, id)));
  if (ids.length - ended.length >= MAX_OPEN_PER_DEVICE) {
    throw new ApiError(
      429,
      'commands:queue.full',
      `${MAX_OPEN_PER_DEVICE} commands are already waiting for this device.`,
      'Wait until they end. For a value that should outlast sleep, set a desired property.',
    );
  }
  const [oldest] = ended;
  if (ids.length < KEPT_PER_DEVICE || oldest === undefined) return ids;
  transaction.write(commandRecords, oldest, null);
  return ids.filter((id) => id !== oldest);
}
