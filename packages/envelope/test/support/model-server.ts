import { admit, ServerEnd, settle, withCursor } from '../../src/index.ts';
import { diagnosticsExtension } from './model-diagnostics.ts';
import { backlogExtension } from './model-log.ts';
import { updateExtension } from './model-updates.ts';

export const EPOCH = 1_800_000_000_000;

export function merged(target, patch) {
  if (typeof patch !== 'object' || patch === null || Array.isArray(patch)) return patch;
  const result = typeof target === 'object' && target !== null ? { ...target } : {};
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) delete result[key];
    else result[key] = merged(result[key], value);
  }
  return result;
}

/** The real server end, on a model of the disk whose writes take time, fail, and are cut off by a crash. */
export class ModelServer {
  /** By handle: `vault` holds keys, and `data` what a restore rolls back. */
  vault = new Map();
  data = new Map();
  groups = new Map();
  commands = [];
  events = [];
  lines = [];
  updateStates = new Set();
  /** The version in each restart report that was ever on disk. */
  restartsStored = new Set();
  /** Counts whatever a frame made the server do, so that a test can see that it did nothing. */
  effects = 0;
  opened = 0;
  writeFailures = 0;
  /** Called before and after each write, with its name. */
  onWrite = () => {};
  end;
  #world;
  #diskFreeAt = 0;

  constructor(world) {
    this.#world = world;
  }

  get now() {
    return EPOCH + this.#world.time.now;
  }

  register(handle, suite, bytes) {
    this.vault.set(handle, { handle, suite, revoked: false, key: { version: 1, bytes } });
    this.data.set(handle, { ledger: undefined, twin: {}, history: [], lost: 0, desired: {}, restarts: {} });
  }

  change(handle, changes) {
    this.vault.set(handle, { ...this.vault.get(handle), ...changes });
  }

  /** Whatever else a record holds is replaced, not changed. */
  copyOfData() {
    const copy = ({ history, restarts, rollout, ...rest }) => ({
      ...rest,
      history: [...history],
      restarts: { ...restarts },
      rollout: rollout && { ...rollout },
    });
    return new Map([...this.data].map(([handle, record]) => [handle, copy(record)]));
  }

  crash() {
    this.end = undefined;
    for (const command of this.commands) command.isWaiting = false;
  }

  start() {
    this.crash();
    const { time } = this.#world;
    const startedAt = time.now;
    const end = new ServerEnd(
      this.#host(
        () => this.end === end,
        () => time.now - startedAt,
      ),
    );
    const write = this.#writer(() => this.end === end);
    if (this.#world.takesBacklog) end.extend(backlogExtension(this, write, this.#world));
    end.extend(updateExtension(this, write));
    end.extend(diagnosticsExtension(this, write));
    this.end = end;
    const tick = () => {
      if (this.end !== end) return;
      end.tick();
      time.after(500, tick);
    };
    tick();
  }

  command(handle, subject, timeout, payload = null) {
    const deadline = this.now + timeout;
    const command = { handle, subject, feature: null, payload, deadline, isWaiting: true, outcomes: [] };
    this.commands.push(command);
    this.end?.refresh(handle);
    return command;
  }

  desire(handle, properties) {
    this.data.get(handle).desired = properties;
    this.end?.desiredChanged(handle);
  }

  rotate(handle) {
    this.change(handle, { wantsRotation: true });
    this.end?.refresh(handle);
  }

  #writer(isAlive) {
    const { time } = this.#world;
    return (name, work) =>
      new Promise((resolve, reject) => {
        this.effects++;
        this.#diskFreeAt = Math.max(this.#diskFreeAt, time.now + time.below(40));
        time.after(this.#diskFreeAt - time.now, () => {
          if (isAlive()) this.onWrite(`before ${name}`);
          if (!isAlive()) return false;
          if (time.chance() < this.writeFailures) {
            reject(new Error('The disk is full.'));
            return true;
          }
          const result = work();
          this.onWrite(`after ${name}`);
          if (isAlive()) resolve(result);
          return true;
        });
      });
  }

  #host(isAlive, monotonic) {
    const { time, broker } = this.#world;
    const write = this.#writer(isAlive);
    const note = ({ handle }, changes) => {
      this.effects++;
      Object.assign(this.data.get(handle), changes);
    };
    return {
      monotonic,
      now: () => this.now,
      random: time.random,
      device: (handle) => this.vault.get(handle),
      publish: (handle, frame, message) => broker.publish({ handle, way: 'down', frame, message }),
      refused: (kind, device, detail) => this.events.push({ kind, handle: device?.handle, detail }),
      failed: (error) => error.message === 'The disk is full.' || this.#world.violations.push(error.stack),
      opened: (device, profile) => note(device, { profile, session: ++this.opened }),
      status: (device, status) => note(device, { status, lastSeen: this.now }),
      reading: ({ handle }, reading) =>
        void write('reading', () => this.#apply(handle, reading)).catch(() => {}),
      settle: ({ handle }, boot, floor) =>
        write('settle', () => {
          const record = this.data.get(handle);
          const { cursor, lost } = settle(record.ledger, boot, floor);
          if (lost > 0)
            Object.assign(record, { ledger: withCursor(record.ledger, cursor), lost: record.lost + lost });
          return cursor.next;
        }),
      knownDigest: ({ handle }) => this.data.get(handle).digest,
      declared: (device, digest, declarations) => note(device, { digest, declarations }),
      desired: ({ handle }) => this.data.get(handle).desired,
      desiredAnswered: (device, refusals) => note(device, { refusals }),
      nextCommand: ({ handle }) =>
        this.commands.find((command) => command.handle === handle && command.isWaiting),
      markSent: (_device, command) =>
        write('markSent', () => {
          const { isWaiting } = command;
          command.isWaiting = false;
          return isWaiting;
        }),
      commandEnded: (command, outcome) => command.outcomes.push(outcome),
      wantsRotation: (device) => device.wantsRotation === true,
      storePendingKey: ({ handle }, pendingKey, basis) =>
        write('storePendingKey', () => {
          const held = this.vault.get(handle);
          const isCurrent =
            held.key.version === basis && pendingKey.version > (held.pendingKey?.version ?? 0);
          if (isCurrent) this.change(handle, { pendingKey });
          return isCurrent;
        }),
      promote: ({ handle }, version) =>
        write('promote', () => {
          const { pendingKey } = this.vault.get(handle);
          if (pendingKey?.version === version) {
            this.change(handle, { key: pendingKey, pendingKey: undefined, wantsRotation: false });
          }
          return this.vault.get(handle).key.version === version;
        }),
      memberships: ({ handle }) => this.groups.get(handle) ?? [],
    };
  }

  #apply(handle, reading) {
    const record = this.data.get(handle);
    const admission = admit(record.ledger, reading);
    if (admission === undefined) return;
    record.ledger = withCursor(record.ledger, admission.cursor);
    record.twin = merged(record.twin, admission.current);
    record.lost += admission.lost;
    record.history.push(reading);
    record.lastSeen = this.now;
    this.#world.committed(handle, reading);
  }
}
