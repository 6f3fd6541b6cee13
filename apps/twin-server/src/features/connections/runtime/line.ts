import { EventEmitter, once } from 'node:events';
import type { Logger } from 'pino';
import { messageOf } from '../../../base/errors.ts';
import { clock } from '../../../base/time/clock.ts';
import type { Connection } from '../schemas.ts';
import type { Session, SessionOptions } from '../transports/transport.ts';
import { TRANSPORTS } from '../transports/transports.ts';
import { backOff } from './backoff.ts';
import type { Monitor } from './monitor.ts';

/** A session that ends sooner counts as a failed attempt. */
const STEADY_MS = 10_000;

export interface LineState {
  readonly state: 'connecting' | 'open' | 'failed';
  /** Unix time in ms. */
  readonly since: number;
  readonly problem?: string;
}

/** Keeps one server connected: it opens a new session whenever the last has ended. */
export class Line {
  state: LineState = { state: 'connecting', since: clock.now() };
  /** Undefined while it is down. */
  session: Session | undefined;
  /** Resolves after `signal` has aborted. */
  readonly finished: Promise<void>;
  readonly #monitor: Monitor;
  readonly #log: Logger;
  readonly #signal: AbortSignal;
  readonly #events = new EventEmitter<{ open: []; tried: [] }>().setMaxListeners(0);
  #pause = new AbortController();
  #isOpening = false;

  constructor(connection: Connection, options: SessionOptions, monitor: Monitor, log: Logger) {
    this.#monitor = monitor;
    this.#log = log;
    this.#signal = options.signal;
    options.signal.addEventListener('abort', () => this.#pause.abort());
    this.finished = this.#run(connection, options);
  }

  /** Waits until it is up. Undefined if it was closed for good. */
  async ready(): Promise<Session | undefined> {
    while (!this.session && !this.#signal.aborted) await this.#next('open');
    return this.#signal.aborted ? undefined : this.session;
  }

  /** If it is down, tries at once, and resolves when that attempt has ended. */
  async tryNow(): Promise<void> {
    if (this.session) return;
    this.#pause.abort();
    await this.#next('tried');
  }

  /** Resolves when no attempt to connect is under way. */
  async settled(): Promise<void> {
    if (this.#isOpening) await this.#next('tried');
  }

  onConnect(listener: () => void): void {
    this.#events.on('open', listener);
  }

  #next(event: 'open' | 'tried'): Promise<unknown> {
    return once(this.#events, event, { signal: this.#signal }).catch(() => undefined);
  }

  async #run(connection: Connection, options: SessionOptions): Promise<void> {
    for (let failures = 0; !this.#signal.aborted; failures++) {
      const began = performance.now();
      this.#isOpening = true;
      const problem = await TRANSPORTS[connection.connectionType]
        .open(connection, options)
        .then((session) => this.#use(session), messageOf);
      this.session = undefined;
      if (this.#signal.aborted) return;
      if (this.state.state === 'open' && performance.now() - began > STEADY_MS) failures = 0;
      this.#fail(problem);
      this.#pause = new AbortController();
      await backOff(failures, this.#pause.signal);
    }
  }

  #use(session: Session): Promise<string> {
    if (this.state.state === 'failed') this.#log.info('A connection is up again.');
    this.session = session;
    this.#isOpening = false;
    this.state = { state: 'open', since: clock.now() };
    this.#monitor.tell('success', 'Connected.');
    this.#events.emit('open');
    this.#events.emit('tried');
    return session.ended;
  }

  #fail(reason: string): void {
    const problem = `Not connected: ${reason}`;
    const { state, since } = this.state;
    this.#isOpening = false;
    if (problem !== this.state.problem) {
      this.#monitor.tell('failure', problem);
      this.#log.warn({ reason }, 'A connection is down. Trying again.');
    }
    this.state = { state: 'failed', since: state === 'failed' ? since : clock.now(), problem };
    this.#events.emit('tried');
  }
}
