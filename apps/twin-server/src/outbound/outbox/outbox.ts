import { randomUUID } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { clock } from '../../base/time/clock.ts';
import { changesOf } from '../../core/changes/kind.ts';
import type { Core } from '../../core/core.ts';
import type { Reader, Transaction } from '../../storage/contract/collection.ts';
import { partitionOfKey } from '../../storage/contract/partitions.ts';
import type { Foundation } from '../../storage/foundation.ts';
import {
  type Address,
  attemptLog,
  deadLetters,
  discardQueue,
  endPause,
  enqueue,
  loggedAttempt,
  MAX_WAITING,
  noteAttempt,
  type Queue,
  queueOf,
  queues,
  readRange,
  sizeOf,
  takeDeadLetters,
  waitingLetters,
} from './queue.ts';
import type { Attempt, Backlog, Deliveries } from './schemas.ts';
import type { Letter, Sender, SendResult } from './sender.ts';

const CHECK_MS = 500;
const SEND_LIMIT_MS = 10_000;

type Parts = Pick<Foundation, 'data' | 'cluster' | 'lifecycle' | 'log'> & Pick<Core, 'changes'>;

/**
 * All that leaves the server is committed here with its cause, and sent in order and at least once.
 * Each destination is served by the owner of its partition, and a slow one holds up no other.
 */
export class Outbox {
  readonly #parts: Parts;
  readonly #senders = new Map<string, Sender>();
  readonly #draining = new Map<string, Promise<void>>();
  readonly #stopping = new AbortController();

  constructor(parts: Parts) {
    this.#parts = parts;
    const { data, lifecycle, changes } = parts;
    setMaxListeners(0, this.#stopping.signal);
    changes.follow(changesOf(queues), 'owned', ({ key }) => this.#serve(key));
    lifecycle.add({ stop: () => this.#stop() });
    lifecycle.every(CHECK_MS, () => {
      for (const destination of data.all(queues).keys()) this.#serve(destination);
    });
  }

  register(sender: Sender): void {
    this.#senders.set(sender.kind, sender);
  }

  add(transaction: Transaction, address: Address, letter: Omit<Letter, 'id'>): void {
    enqueue(transaction, address, { id: randomUUID(), ...letter });
  }

  /** One logged attempt that goes ahead of the queue and is not repeated. */
  async test(address: Address, content: Omit<Letter, 'id'>): Promise<Attempt> {
    const letter = { id: randomUUID(), ...content };
    const result = await this.#attempt(address, letter);
    return this.#parts.data.transact((transaction) => noteAttempt(transaction, address, letter, result));
  }

  backlog(reader: Reader, address: Address): Backlog {
    const { waiting, dead, dropped, lastAttempt = null, pause } = queueOf(reader, address);
    const nextAttemptAt = pause ? clock.now() + Math.max(0, clock.until(pause.until, pause.from)) : null;
    return { waiting: sizeOf(waiting), deadLetters: sizeOf(dead), dropped, lastAttempt, nextAttemptAt };
  }

  deliveries(reader: Reader, address: Address): Deliveries {
    const { logged, dead } = queueOf(reader, address);
    return {
      attempts: readRange(reader, attemptLog, address.destination, logged).reverse(),
      deadLetters: readRange(reader, deadLetters, address.destination, dead)
        .map(({ letter, attempt }) => loggedAttempt(letter, attempt))
        .reverse(),
    };
  }

  /** Ends a pause, and puts the dead letters behind those that wait, if there is room. Returns how many. */
  retry(transaction: Transaction, address: Address): number {
    const { waiting, dead } = queueOf(transaction, address);
    endPause(transaction, address.destination);
    if (sizeOf(waiting) + sizeOf(dead) > MAX_WAITING) return 0;
    const letters = takeDeadLetters(transaction, address.destination);
    for (const letter of letters) enqueue(transaction, address, letter);
    return letters.length;
  }

  discardDeadLetters(transaction: Transaction, { destination }: Address): number {
    return takeDeadLetters(transaction, destination).length;
  }

  /** For a destination that is deleted. */
  discard(transaction: Transaction, { destination }: Address): void {
    discardQueue(transaction, destination);
  }

  #serve(destination: string): void {
    if (this.#draining.has(destination) || !this.#due(destination)) return;
    const draining = this.#drain(destination)
      .catch(this.#parts.lifecycle.onError)
      .finally(() => this.#draining.delete(destination));
    this.#draining.set(destination, draining);
  }

  /** The queue, if this server is to send its first letter now. */
  #due(destination: string): Queue | undefined {
    const { data, cluster } = this.#parts;
    const queue = data.all(queues).get(destination);
    if (!queue || sizeOf(queue.waiting) === 0 || this.#stopping.signal.aborted) return undefined;
    if (queue.pause && clock.until(queue.pause.until, queue.pause.from) > 0) return undefined;
    return this.#senders.has(queue.kind) && cluster.partitions.has(partitionOfKey(destination))
      ? queue
      : undefined;
  }

  async #drain(destination: string): Promise<void> {
    const { data } = this.#parts;
    for (let queue = this.#due(destination); queue; queue = this.#due(destination)) {
      const { kind, waiting } = queue;
      const address = { kind, destination };
      if (!(await this.#sender(kind).has(destination))) {
        return data.transact((transaction) => discardQueue(transaction, destination));
      }
      const letter = await data.read((reader) => reader.get(waitingLetters, `${destination}/${waiting[0]}`));
      if (!letter) return;
      const result = await this.#attempt(address, letter);
      if (this.#stopping.signal.aborted && result.state !== 'delivered') return;
      await data.transact((transaction) => {
        if (transaction.get(queues, destination)) noteAttempt(transaction, address, letter, result);
      });
    }
  }

  async #attempt({ kind, destination }: Address, letter: Letter): Promise<SendResult> {
    const cancel = new AbortController();
    const giveUp = (): void => cancel.abort();
    const timer = setTimeout(giveUp, SEND_LIMIT_MS);
    const stopping = this.#stopping.signal;
    stopping.addEventListener('abort', giveUp);
    const cancelled = new Promise<SendResult>((resolve) => {
      cancel.signal.onabort = () =>
        resolve({ state: 'failed', outcome: `No answer within ${SEND_LIMIT_MS / 1000} s` });
    });
    try {
      return await Promise.race([cancelled, this.#sender(kind).send(destination, letter, cancel.signal)]);
    } catch (error) {
      // The name alone, because a message may quote an address with its token.
      const name = error instanceof Error ? error.name : 'Error';
      this.#parts.log.warn({ kind, destination, name }, 'A message could not be sent');
      return { state: 'failed', outcome: `It could not be sent: ${name}` };
    } finally {
      clearTimeout(timer);
      stopping.removeEventListener('abort', giveUp);
    }
  }

  #sender(kind: string): Sender {
    const sender = this.#senders.get(kind);
    if (!sender) throw new Error(`The outbox has no sender of the kind ${kind}.`);
    return sender;
  }

  async #stop(): Promise<void> {
    this.#stopping.abort();
    await Promise.all(this.#draining.values());
  }
}
