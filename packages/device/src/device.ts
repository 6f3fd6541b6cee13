import { EventEmitter } from 'node:events';
import {
  type Bundle,
  type Command,
  DeviceEnd,
  type DeviceHost,
  type DeviceOptions,
  Diagnostics,
  type GroupState,
  hearLeftOut,
  identityOf,
  type Json,
  type JsonObject,
  parseBundle,
  refuseAll,
  Updater,
  type VersionedKey,
} from '@twinseal/envelope';
import { BrokerConnection, type ClientCertificate } from './broker.ts';
import { type Passphrase, readBundle } from './bundle-file.ts';
import { CrashFile } from './crashes.ts';
import { ClockWatch, nodeEnvironment } from './environment.ts';
import { type KeyStore, keysInFile } from './key-store.ts';
import { logInFile } from './log-file.ts';
import { type ReceivedUpdate, UpdateFiles, type UpdateOptions } from './updates.ts';
import { Waiters } from './waiters.ts';

export type CommandResult = { status?: number; payload?: Json } | undefined;

export interface ConnectOptions extends Omit<DeviceOptions, 'sleeps'> {
  /** Returning nothing answers 200, and a throw answers 500. Without it, every command gets 404. */
  onCommand?(command: Command): CommandResult | Promise<CommandResult>;
  /** Gets all desired properties, perhaps more than once. Returns a reason for each value that it refuses. */
  onDesired?(properties: JsonObject): JsonObject | undefined;
  /** Gets the reason for each reading that the server acknowledges and does not store. */
  onLeftOut?(reason: string): void;
  /** Where rotated keys go. The default for a bundle file is `BUNDLE.state`; with no store, no rotation. */
  readonly keyStore?: KeyStore;
  readonly passphrase?: Passphrase;
  /** Keeps readings through an outage and a restart. The default for a bundle file is `BUNDLE.readings`. */
  readonly readingsFile?: string | false;
  /** Turns on restart reports and `log`, and notes a crash. The default for a bundle file is `BUNDLE.crash`. */
  readonly crashFile?: string | false;
  /** Takes signed updates. Without it, the device is offered none. */
  readonly updates?: UpdateOptions;
  /** For a broker that asks its clients for one. */
  readonly clientCertificate?: ClientCertificate;
}

interface DeviceEvents {
  /** A session with the server stands, or no longer does. */
  online: [];
  offline: [];
  /** Something that the device will keep retrying, in a sentence for people. */
  problem: [message: string];
  /** Another member published to one of the device's groups. */
  group: [state: GroupState];
  /** A verified image has appeared in the folder for updates. */
  update: [update: ReceivedUpdate];
}

/** Starts a device from a bundle or its file. It connects in the background, and reconnects for ever. */
export async function connectDevice(source: string | Bundle, options: ConnectOptions = {}): Promise<Device> {
  if (typeof source !== 'string') return new Device(parseBundle(source), options);
  const bundle = await readBundle(source, options.passphrase);
  return new Device(bundle, {
    ...options,
    keyStore: options.keyStore ?? keysInFile(`${source}.state`, bundle),
    readingsFile: options.readingsFile ?? `${source}.readings`,
    crashFile: options.crashFile ?? `${source}.crash`,
    updates: options.updates && { stateFile: `${source}.update`, ...options.updates },
  });
}

export class Device extends EventEmitter<DeviceEvents> {
  readonly thingId: string;
  readonly #end: DeviceEnd;
  readonly #broker: BrokerConnection;
  readonly #clock = new ClockWatch();
  readonly #reporters = new Waiters(() => !this.#end.full);
  readonly #flushers = new Waiters(() => this.#end.online && this.#end.held === 0 && this.#reporters.isEmpty);
  readonly #updater: Updater | undefined;
  readonly #crashFile: CrashFile | undefined;
  readonly #diagnostics: Diagnostics | undefined;
  readonly #updateWaiters = new Waiters(() => this.#updater?.isSettled !== false);
  /** By group, the latest state that waits for the server's word on the seeds. */
  readonly #heldStates = new Map<string, JsonObject>();
  #timer: NodeJS.Timeout | undefined;
  #timerDueAt = Number.POSITIVE_INFINITY;
  #wasOnline = false;
  #isClosed = false;

  constructor(bundle: Bundle, options: ConnectOptions = {}) {
    super();
    this.thingId = bundle.thingId;
    const identity = identityOf(bundle);
    const [newest, ...older] = options.keyStore?.load() ?? [];
    this.#updater =
      options.updates &&
      new Updater(
        new UpdateFiles(options.updates, {
          received: (update) => queueMicrotask(() => this.emit('update', update)),
          problem: (message) => this.emit('problem', message),
        }),
      );
    const crashFile = options.crashFile ? new CrashFile(options.crashFile) : undefined;
    this.#crashFile = crashFile;
    this.#diagnostics =
      crashFile &&
      new Diagnostics({
        monotonic: nodeEnvironment.monotonic,
        restart: crashFile.watch(options.updates?.version ?? null),
        restartDelivered: () => crashFile.forget(),
      });
    this.#end = new DeviceEnd(
      newest ? { ...identity, keys: [newest, ...older] } : identity,
      this.#host(options),
      options,
    );
    this.#broker = new BrokerConnection(
      bundle,
      {
        connected: () => this.#drive(() => this.#end.connected()),
        disconnected: () => this.#drive(() => this.#end.disconnected()),
        frame: (frame) => this.#drive(() => this.#end.receive(frame)),
        groupFrame: (groupId, frame) => {
          const state = this.#end.groups.open(groupId, frame);
          if (state) this.emit('group', state);
        },
        problem: (message) => this.emit('problem', message),
      },
      options.clientCertificate,
    );
  }

  get online(): boolean {
    return this.#wasOnline;
  }

  get closed(): boolean {
    return this.#isClosed;
  }

  /** Readings that the server has not acknowledged yet. */
  get held(): number {
    return this.#end.held;
  }

  get keyVersion(): number {
    return this.#end.keyVersion;
  }

  /** The names of the groups whose seeds the device holds. */
  get groups(): string[] {
    return this.#end.groups.memberships.map(({ name }) => name);
  }

  /** Queues a reading, after waiting for room if the queue is full. Rejects if it is too large or not JSON. */
  async report(patch: JsonObject): Promise<void> {
    if (this.#end.full && !this.#isClosed) await this.#reporters.add(() => this.#end.report(patch));
    else this.sample(patch);
  }

  /** Queues a reading at once. With no log, a full queue drops its oldest, which the server counts as lost. */
  sample(patch: JsonObject): void {
    if (this.#isClosed) throw new Error('The device is closed.');
    this.#drive(() => this.#end.report(patch));
  }

  /** Writes the unacknowledged readings to `readingsFile` now. Returns whether all would outlive a power cut. */
  keep(): boolean {
    return this.#end.keep();
  }

  /** Sends a line to the dashboard, if a user has switched the device's log on. */
  log(line: string): void {
    if (this.#diagnostics?.isLogging) this.#drive(() => this.#diagnostics?.log(line));
  }

  /** Resolves once the device is online and the server has every reading on disk. */
  flush(): Promise<void> {
    if (this.#isClosed) return Promise.reject(new Error('The device is closed.'));
    const flushed = this.#flushers.add();
    this.#drive(() => this.#end.held > 0 && this.#end.flush());
    return flushed;
  }

  /** Resolves once the server has no update for the device, or has been told how the one it had ended. */
  finishUpdate(): Promise<void> {
    if (this.#isClosed) return Promise.reject(new Error('The device is closed.'));
    const finished = this.#updateWaiters.add();
    this.#drive(() => undefined);
    return finished;
  }

  /**
   * Publishes state straight to a group's members. False without a live seed for it, or a connection.
   * Just after a reconnect the latest state waits a moment, in case the server has a new seed.
   */
  publishToGroup(name: string, state: JsonObject): boolean {
    const { groups } = this.#end;
    const sealed = groups.seal(name, state);
    this.#heldStates.delete(name);
    if (sealed) return this.#broker.publishToGroup(sealed.groupId, sealed.frame);
    if (groups.heldUntil === undefined || !this.#broker.connected || !this.groups.includes(name))
      return false;
    this.#heldStates.set(name, structuredClone(state));
    return true;
  }

  /** Stops at once. What is not acknowledged goes to `readingsFile`; without one, `flush` first. */
  async close(): Promise<void> {
    if (this.#isClosed) return;
    this.#isClosed = true;
    this.#wasOnline = false;
    clearTimeout(this.#timer);
    this.#crashFile?.stop();
    const kept = this.held > 0 && this.keep() ? ' They are kept, and go out when it next runs.' : '';
    const error = new Error(`The device was closed with ${this.held} readings unacknowledged.${kept}`);
    this.#reporters.abandon(error);
    this.#flushers.abandon(error);
    this.#updateWaiters.abandon(error);
    await this.#broker.close();
  }

  /** Every call into the device end goes through here, since any may change what is due and who may go on. */
  #drive(act: () => unknown): void {
    if (this.#isClosed) return;
    if (this.#clock.hasJumped()) this.#end.clockJumped();
    const held = this.#end.held;
    act();
    this.#reporters.wake();
    this.#flushers.wake();
    this.#updateWaiters.wake();
    // Someone waits for the last readings, so there is no point in waiting to ask about them.
    if (!this.#flushers.isEmpty && this.#end.held > 0 && this.#end.held < held) this.#end.flush();
    if (this.#end.groups.heldUntil === undefined)
      for (const [name, state] of [...this.#heldStates]) this.publishToGroup(name, state);
    this.#schedule();
    if (this.#end.online === this.#wasOnline) return;
    this.#wasOnline = this.#end.online;
    this.emit(this.#wasOnline ? 'online' : 'offline');
  }

  #schedule(): void {
    const { dueAt } = this.#end;
    if (dueAt >= this.#timerDueAt) return;
    clearTimeout(this.#timer);
    this.#timerDueAt = dueAt;
    const wake = (): void => {
      this.#timerDueAt = Number.POSITIVE_INFINITY;
      this.#drive(() => this.#end.tick());
    };
    this.#timer = setTimeout(wake, Math.max(1, Math.ceil(dueAt - nodeEnvironment.monotonic())));
  }

  #host({ onCommand, onDesired, onLeftOut, keyStore, readingsFile }: ConnectOptions): DeviceHost {
    const storeKeys = (keys: readonly VersionedKey[]): boolean => {
      try {
        keyStore?.save(keys);
        return true;
      } catch (error) {
        this.emit('problem', `Cannot store the rotated key: ${messageOf(error)}`);
        return false;
      }
    };
    return {
      ...nodeEnvironment,
      publish: (frame) => this.#broker.publish(frame),
      groupsChanged: () =>
        this.#broker.followGroups(this.#end.groups.memberships.map(({ groupId }) => groupId)),
      extensions: [this.#updater, this.#diagnostics, onLeftOut && hearLeftOut(onLeftOut)].filter(
        (extension) => extension !== undefined,
      ),
      log: readingsFile ? logInFile(readingsFile, (message) => this.emit('problem', message)) : undefined,
      storeKeys: keyStore && storeKeys,
      command:
        onCommand &&
        (async (command) => {
          const result = await onCommand(command);
          return { status: result?.status ?? 200, payload: result?.payload ?? null };
        }),
      desired:
        onDesired &&
        ((properties) => {
          try {
            return onDesired(properties) ?? {};
          } catch (error) {
            return refuseAll(properties, messageOf(error).slice(0, 200));
          }
        }),
    };
  }
}

function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
