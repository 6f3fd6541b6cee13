import {
  type LargeCollection,
  largeRecords,
  type Reader,
  records,
  type Transaction,
} from '../../storage/contract/collection.ts';
import type { Attempt, LoggedAttempt } from './schemas.ts';
import type { Letter, SendResult } from './sender.ts';

export const MAX_WAITING = 1000;
/** With the waits below, a letter is tried for about three hours. */
export const MAX_ATTEMPTS = 28;
const MAX_DEAD_LETTERS = 1000;
const LOGGED_ATTEMPTS = 100;
const FIRST_WAIT_MS = 1000;
const LONGEST_WAIT_MS = 10 * 60_000;
const LONGEST_RETRY_AFTER_MS = 6 * 3_600_000;

/** The records numbered from `head` up to, but not including, `tail`. */
type Range = readonly [head: number, tail: number];

/** What the outbox holds for one destination. Its letters go in order. */
export interface Queue {
  readonly kind: string;
  readonly waiting: Range;
  readonly dead: Range;
  readonly logged: Range;
  /** Failed attempts at the first waiting letter, and the pause after the last of them. */
  readonly attempts: number;
  readonly pause?: { readonly from: number; readonly until: number } | undefined;
  readonly dropped: number;
  readonly lastAttempt?: Attempt | undefined;
}

export interface Address {
  /** Names the sender. */
  readonly kind: string;
  /** Unique among all kinds, and without a slash. */
  readonly destination: string;
}

/** By destination. The others are by `destination/number`. */
export const queues = records<Queue>('outbox-queues');
export const waitingLetters = largeRecords<Letter>('outbox-letters');
export const deadLetters = largeRecords<{ letter: Letter; attempt: Attempt }>('outbox-dead-letters');
export const attemptLog = largeRecords<LoggedAttempt>('outbox-attempts');

export const outboxCollections = [waitingLetters, deadLetters, attemptLog];

type Numbered<Value> = LargeCollection<Value, Value | null>;

export function sizeOf([head, tail]: Range): number {
  return tail - head;
}

export function queueOf(reader: Reader, { kind, destination }: Address): Queue {
  const none: Range = [0, 0];
  const empty = { kind, waiting: none, dead: none, logged: none, attempts: 0, dropped: 0 };
  return reader.get(queues, destination) ?? empty;
}

/** Oldest first. */
export function readRange<Value>(
  reader: Reader,
  collection: Numbered<Value>,
  destination: string,
  range: Range,
): Value[] {
  return keysOf(destination, range).flatMap((key) => reader.get(collection, key) ?? []);
}

export function loggedAttempt({ id, summary }: Letter, attempt: Attempt): LoggedAttempt {
  return { ...attempt, messageId: id, summary };
}

/** In a full queue, the oldest letter becomes a dead one. */
export function enqueue(transaction: Transaction, address: Address, letter: Letter): void {
  const { destination } = address;
  let queue = queueOf(transaction, address);
  if (sizeOf(queue.waiting) >= MAX_WAITING) {
    const attempt = { at: transaction.now, delivered: false, outcome: 'Too many messages were waiting' };
    queue = giveUpFirst(transaction, destination, queue, attempt);
  }
  const waiting = append(transaction, waitingLetters, destination, queue.waiting, letter, MAX_WAITING);
  transaction.write(queues, destination, { ...queue, waiting });
}

/** Logs an attempt, and moves the queue on if it was at the first waiting letter. */
export function noteAttempt(
  transaction: Transaction,
  address: Address,
  letter: Letter,
  result: SendResult,
): Attempt {
  const { destination } = address;
  const before = queueOf(transaction, address);
  const attempt = { at: transaction.now, delivered: result.state === 'delivered', outcome: result.outcome };
  const entry = loggedAttempt(letter, attempt);
  const logged = append(transaction, attemptLog, destination, before.logged, entry, LOGGED_ATTEMPTS);
  let queue: Queue = { ...before, logged, lastAttempt: attempt };
  if (transaction.get(waitingLetters, `${destination}/${queue.waiting[0]}`)?.id === letter.id) {
    const attempts = queue.attempts + 1;
    if (result.state === 'failed' && attempts < MAX_ATTEMPTS) {
      const backoff = Math.min(FIRST_WAIT_MS * 2 ** queue.attempts, LONGEST_WAIT_MS);
      const wait = Math.max(backoff, Math.min(result.retryAfterMs ?? 0, LONGEST_RETRY_AFTER_MS));
      queue = { ...queue, attempts, pause: { from: attempt.at, until: attempt.at + wait } };
    } else {
      const next = attempt.delivered
        ? removeFirst(transaction, destination, queue)
        : giveUpFirst(transaction, destination, queue, attempt);
      queue = { ...next, pause: undefined };
    }
  }
  transaction.write(queues, destination, queue);
  return attempt;
}

/** Removes the dead letters, and returns them oldest first. */
export function takeDeadLetters(transaction: Transaction, destination: string): Letter[] {
  const queue = transaction.get(queues, destination);
  if (!queue) return [];
  const letters = readRange(transaction, deadLetters, destination, queue.dead).map(({ letter }) => letter);
  clear(transaction, deadLetters, destination, queue.dead);
  transaction.write(queues, destination, { ...queue, dead: [0, 0] });
  return letters;
}

export function endPause(transaction: Transaction, destination: string): void {
  const queue = transaction.get(queues, destination);
  if (queue?.pause) transaction.write(queues, destination, { ...queue, attempts: 0, pause: undefined });
}

export function discardQueue(transaction: Transaction, destination: string): void {
  const queue = transaction.get(queues, destination);
  if (!queue) return;
  clear(transaction, waitingLetters, destination, queue.waiting);
  clear(transaction, deadLetters, destination, queue.dead);
  clear(transaction, attemptLog, destination, queue.logged);
  transaction.write(queues, destination, null);
}

function removeFirst(transaction: Transaction, destination: string, queue: Queue): Queue {
  const [head, tail] = queue.waiting;
  transaction.write(waitingLetters, `${destination}/${head}`, null);
  return { ...queue, waiting: [head + 1, tail], attempts: 0 };
}

function giveUpFirst(transaction: Transaction, destination: string, queue: Queue, attempt: Attempt): Queue {
  const letter = transaction.get(waitingLetters, `${destination}/${queue.waiting[0]}`);
  const dead = letter
    ? append(transaction, deadLetters, destination, queue.dead, { letter, attempt }, MAX_DEAD_LETTERS)
    : queue.dead;
  return { ...removeFirst(transaction, destination, queue), dead, dropped: queue.dropped + 1 };
}

/** Past `limit`, the oldest record goes. */
function append<Value>(
  transaction: Transaction,
  collection: Numbered<Value>,
  destination: string,
  [head, tail]: Range,
  value: Value,
  limit: number,
): Range {
  transaction.write(collection, `${destination}/${tail}`, value);
  if (tail - head < limit) return [head, tail + 1];
  transaction.write(collection, `${destination}/${head}`, null);
  return [head + 1, tail + 1];
}

function clear<Value>(
  transaction: Transaction,
  collection: Numbered<Value>,
  destination: string,
  range: Range,
): void {
  for (const key of keysOf(destination, range)) transaction.write(collection, key, null);
}

function keysOf(destination: string, [head, tail]: Range): string[] {
  return Array.from({ length: tail - head }, (_, index) => `${destination}/${head + index}`);
}
